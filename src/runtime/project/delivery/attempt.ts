// One try at a target's files: assemble them from the translations in hand, have them judged, and save them.
import pLimit, { type LimitFunction } from 'p-limit'
import type { Problem } from '../../contracts/index.js'
import { getOrCreate } from '../../core/collections.js'
import { letOthersRun } from '../../core/event-loop.js'
import type { FileOutcome, RunProblem } from '../../core/run/run.js'
import type { Workspace } from '../../core/workspace.js'
import { updatedLocaleList } from '../ecosystems/locale-list.js'
import { problemsOf } from '../planning/findings.js'
import type { FindingsCache } from '../planning/findings-cache.js'
import type { InspectedUnit, Inspection, InspectOptions } from '../planning/inspect.js'
import { doubtAbout } from '../planning/plan.js'
import type { Counts } from '../planning/tally.js'
import type { Results } from '../planning/tasks.js'
import type { Prepared } from '../prepare.js'
import { loadSyntax } from '../syntax/faults.js'
import type { Target } from '../targets/target.js'
import type { Refusal } from '../validation/validate.js'
import { assembleTogether } from './all-locales.js'
import { assemble, type Candidate, StructureError } from './assemble.js'
import { type Delivery, saveOver } from './destination.js'
import { reviewsOf } from './reviews.js'

export interface AttemptContext extends Pick<Prepared, 'destination' | 'commandFolder' | 'inspector' | 'selected'> {
  workspace: Workspace
  findings: FindingsCache
  signal: AbortSignal
  /** Also caches the faults of what is saved, so that `status` need not parse a whole run's files again. */
  findsFaults?: boolean
  /** Runs `work` while no other process may write the targets' one output. `confirm` throws if that right has been lost. */
  exclusively<Done>(targets: readonly Target[], work: (confirm: () => Promise<void>) => Promise<Done>): Promise<Done>
}

export interface FileReport {
  outcome: FileOutcome['outcome']
  /** Undefined when the output stays as it was. */
  counts?: Counts
  translated: number
  adopted: number
  repairs: number
  problems: RunProblem[]
  reviews: Problem[]
}

/** A file that only has to be saved. It holds no parsed file, so that many can wait for the disk. */
export interface Ready extends Pick<Candidate, 'delivery' | 'evidence' | 'findings'> {
  target: Target
  /** The output that the candidate was built on. */
  seen: Buffer | undefined
  report: FileReport
}

/** A candidate that was turned down, in a way that other translations might cure. */
export interface RejectedFile {
  problem: Problem
  /** For the model. */
  failure: string
  inspection: Inspection
  units: readonly InspectedUnit[]
  results: Results
  /** Set when a project's command turned it down, and not its own format. */
  byCommand?: Refusal & { ready: Ready; onTrial: Required<Delivery> }
}

type Verdict = Ready | FileReport | RejectedFile

/** Files that wait for the disk together share its flushes. */
const FILES_IN_HAND = 32
const UNITS_CHECKED_ANYWAY = 200

export function unchanged(outcome: 'failed' | 'pending', ...problems: RunProblem[]): FileReport {
  return { outcome, problems, translated: 0, adopted: 0, repairs: 0, reviews: [] }
}

export class Attempts {
  readonly #context: AttemptContext
  readonly #inHand: LimitFunction
  readonly #judgingTurn: LimitFunction
  readonly #turnsByOutput = new Map<string, LimitFunction>()

  constructor(context: AttemptContext) {
    const judgedAtOnce = context.workspace.settings().validation_concurrency ?? 1
    // A project's commands must not see other files change under them.
    const runsCommands = context.selected.some(({ policy }) => policy.validation)

    this.#context = context
    this.#inHand = pLimit(runsCommands ? judgedAtOnce : FILES_IN_HAND)
    this.#judgingTurn = pLimit(judgedAtOnce)
  }

  /** Reads the files afresh in its turn, so that it builds on whatever has been written or edited since planning. */
  make(target: Target, results: Results, options?: { prunes: boolean }): Promise<FileReport | RejectedFile> {
    const work = (): Promise<FileReport | RejectedFile> =>
      this.#context.exclusively([target], async (confirm) => {
        const verdict = await this.#judgingTurn(() => this.#judge(target, results, { ...options, allowsExcerpt: true }))
        if (!('report' in verdict)) return verdict

        await confirm()
        return this.save(verdict)
      })

    return this.#inTurn(target, work)
  }

  /** Writes a file that holds all locales once for these targets. One that gets no report has not been written. */
  async makeTogether(results: ReadonlyMap<Target, Results>): Promise<Map<Target, FileReport>> {
    const { inspector, signal } = this.#context
    const targets = [...results.keys()]
    const ready: Ready[] = []

    const work = async (confirm: () => Promise<void>): Promise<void> => {
      signal.throwIfAborted()
      for (const [inspection, candidate] of await assembleTogether(inspector, results)) {
        await this.#addFaults(candidate)
        ready.push(readyOf(inspection, candidate))
      }

      await confirm()
      const [first, ...others] = ready
      if (first) await this.save(first, others)
    }

    if (targets[0]) await this.#inTurn(targets[0], () => this.#context.exclusively(targets, work))
    return new Map(ready.map(({ target, report }) => [target, report]))
  }

  /** The caller has confirmed its right to the output. `others` are further locales in that same output. */
  async save(ready: Ready, others: readonly Ready[] = []): Promise<FileReport> {
    const { target, delivery, seen, report } = ready
    const { destination } = this.#context
    const otherLocales = others.flatMap((other) => other.delivery ?? [])
    // Other locales add to the same list, so nothing may be awaited between reading it and saving it.
    const localeList = delivery?.output && !seen ? updatedLocaleList(target, destination) : undefined
    await saveOver(
      destination,
      { path: target.output, bytes: seen },
      delivery && { localeList, otherLocales, ...delivery },
    )

    // Other findings rest on decisions that the next command may make differently.
    for (const { target: own, evidence, findings } of [ready, ...others])
      if (findings.isSettled) this.#context.findings.set(own, evidence, findings)
    return report
  }

  #inTurn<Done>({ format, output }: Target, work: () => Promise<Done>): Promise<Done> {
    if (!format.holdsAllLocales) return this.#inHand(work)

    const outputTurn = getOrCreate(this.#turnsByOutput, output, () => pLimit(1))
    return outputTurn(() => this.#inHand(work))
  }

  async #addFaults(candidate: Candidate): Promise<void> {
    if (!this.#context.findsFaults || !isWorthChecking(candidate)) return

    await loadSyntax(candidate.saved)
    candidate.findings.problems = problemsOf(candidate.saved)
    await letOthersRun()
  }

  async #judge(target: Target, results: Results, options: InspectOptions): Promise<Verdict> {
    const { inspector, signal } = this.#context
    await letOthersRun()
    signal.throwIfAborted()

    const inspection = await inspector.inspect(target, options)
    const verdict = await this.#verdictOn(inspection, results)

    // Only the whole file can say what is wrong, and what to repair.
    const isInDoubt = inspection.rest && !('report' in verdict)
    return isInDoubt ? this.#judge(target, results, { ...options, allowsExcerpt: false }) : verdict
  }

  async #verdictOn(inspection: Inspection, results: Results): Promise<Verdict> {
    const { inspector } = this.#context
    if (inspection.reading.doubt) return unchanged('failed', doubtAbout(inspection))

    const candidate = await assemble(inspector, inspection, results).catch(keepStructureError)
    if (!candidate) return unchanged('failed')
    if (candidate instanceof StructureError) {
      return {
        problem: candidate.toProblem(),
        failure: candidate.message,
        inspection,
        units: inspection.units,
        results,
      }
    }

    await this.#addFaults(candidate)
    return this.#validate(inspection, candidate, results)
  }

  async #validate(inspection: Inspection, candidate: Candidate, results: Results): Promise<Verdict> {
    const { workspace } = this.#context
    const { target, output: existing } = inspection
    const { delivery, units } = candidate
    const ready = readyOf(inspection, candidate)

    // A run that died may have left text that no command has accepted.
    const wasCutShort = inspection.lock.entries.some(({ pending }) => pending)
    const output =
      delivery?.output ?? (wasCutShort && existing ? { path: target.output, bytes: existing.bytes } : undefined)
    if (!delivery || !output || !target.policy.validation) return ready

    const { describeFailure, validateCandidate } = await import('../validation/validate.js')
    const onTrial = { ...delivery, output }
    const verdict = await validateCandidate(this.#context, { target, onTrial }, existing?.bytes)
    if (verdict.accepted) return asFormatted(ready, onTrial, verdict.bytes)

    const { outcome, output: said, exitCode } = verdict.failure.result
    const problem = describeFailure(target, verdict.failure, verdict.blame === 'command')
    if (outcome !== 'failed') return unchanged('failed', problem)

    // The same failure in another clone must find the same checkpoints.
    const failure = said.replaceAll(`${workspace.root}/`, '') || `exit code ${exitCode}`
    return { problem, failure, inspection, units, results, byCommand: { ...verdict, ready, onTrial } }
  }
}

/** `bytes` are what the commands left of the file on trial. */
export function asFormatted(ready: Ready, onTrial: Required<Delivery>, bytes: Buffer): Ready {
  const { output } = onTrial
  return bytes.equals(output.bytes) ? ready : { ...ready, delivery: { ...onTrial, output: { ...output, bytes } } }
}

function readyOf(inspection: Inspection, candidate: Candidate): Ready {
  const { changed, delivery, evidence, findings } = candidate
  const counts = findings.tally
  const isWhole = counts.translated === counts.units
  const report: FileReport = {
    outcome: delivery?.output ? (isWhole ? 'written' : 'partial') : 'recorded',
    counts,
    translated: changed.size,
    adopted: inspection.units.filter(({ unit, decision }) => decision.adopted && !unit.verbatim).length,
    repairs: 0,
    problems: [],
    reviews: reviewsOf(inspection, candidate),
  }

  return { target: inspection.target, delivery, evidence, findings, seen: inspection.output?.bytes, report }
}

/** After a small edit of a large file, checking all the rest would take longer than the edit. It waits until it is asked for. */
function isWorthChecking({ findings, units, changed, saved }: Candidate): boolean {
  const others = units.length - changed.size
  return findings.isSettled && !saved.rest && others <= Math.max(UNITS_CHECKED_ANYWAY, changed.size)
}

function keepStructureError(error: unknown): StructureError {
  if (error instanceof StructureError) return error
  throw error
}
