// Keeps two live runs from paying for one unit, and runs and reviewers from writing one output at once.
import { localeKey } from '../contracts/index.js'
import { getOrCreate } from '../core/collections.js'
import { fingerprint } from '../core/digest.js'
import type { Lease } from '../core/lease.js'
import type { Run } from '../core/run/run.js'
import { waitFor } from '../core/wait.js'
import type { Workspace } from '../core/workspace.js'
import type { Target } from '../project/targets/target.js'
import { sharedWhileInUse } from '../project/validation/command-folder.js'
import type { RunHistory } from './history.js'

const POLL_MS = 250
/** No locale has such a name. */
const REVIEW = 'turn to review'

/**
 * A run's hold on its locales. Runs for different locales go side by side, and so do the parts of one distributed
 * run: a part holds its locale only until it has a share, which every other run then waits for.
 */
export class Claims {
  /** Whether another run held one of the locales first, and so may have done some of the work. */
  waited = false
  readonly #partId: string | undefined
  readonly #leases = new Map<string, Lease>()
  /** False on the branch, where a reviewer's commit is merged with a run's as anyone's is. */
  readonly #yieldsToReviewers: boolean
  readonly #whileWriting = new Map<string, ReturnType<typeof sharedWhileInUse<Lease>>>()

  constructor(
    private readonly workspace: Workspace,
    private readonly history: RunHistory,
    private readonly signal: AbortSignal,
    run?: Pick<Run, 'id' | 'selection'>,
  ) {
    this.#partId = run?.id
    this.#yieldsToReviewers = run !== undefined && !run.selection.publish
  }

  /** Always in the same order, so that two runs cannot wait for each other. */
  async take(targets: readonly Target[]): Promise<void> {
    const { reporter } = this.workspace

    for (const locale of localesOf(targets)) {
      const onWait = (): void => {
        this.waited = true
        const message = `Waiting for another run that is translating into ${locale}.`
        reporter.info(message)
        reporter.heldUp?.('locale', { code: 'LOCALE_BUSY', message })
      }
      const whole = await this.#acquire(['locale', locale], onWait)
      this.#leases.set(locale, whole)

      const isFree = async (): Promise<true | undefined> => ((await this.#isSharedOut(locale)) ? undefined : true)
      await waitFor(isFree, { clock: this.workspace.clock, signal: this.signal, pollMs: POLL_MS, onWait })
      reporter.heldUp?.('locale', undefined)

      if (this.history.parent) {
        this.#leases.set(locale, await this.#acquire(['share', locale, this.#partId]))
        await whole.release()
      }
    }
  }

  /** Reviewers go one at a time. While one has the turn in the working tree, no run begins to write a file there. */
  async takeTurnToReview({ publish }: { publish: boolean }): Promise<void> {
    this.#leases.set(REVIEW, await this.#acquire([REVIEW, publish ? undefined : this.workspace.root]))
  }

  /** For the reviewer who has the turn: waits for the files that runs are writing just now. */
  async takeOutputs(targets: readonly Target[]): Promise<void> {
    const onWait = (): void => this.workspace.reporter.info('Waiting for a run to finish a file.')

    for (const locale of localesOf(targets)) this.#leases.set(locale, await this.#acquireOutputs(locale, onWait))
  }

  async confirmTurn(): Promise<void> {
    await this.#leases.get(REVIEW)?.confirm()
  }

  holds(target: Target): boolean {
    return this.#leases.has(localeKey(target.locale))
  }

  /** Runs `work` as the only writer of the one output that these targets have. `confirm` throws if the hold has been lost. */
  async exclusively<Done>(
    targets: readonly Target[],
    work: (confirm: () => Promise<void>) => Promise<Done>,
  ): Promise<Done> {
    if (!this.#yieldsToReviewers) return this.#withSharedFile(targets, work, [])

    const { clock, root } = this.workspace
    const review = this.#nameOf([REVIEW, root])
    const isFree = async (): Promise<true | undefined> =>
      (await this.history.leases.isHeld(review)) ? undefined : true
    await waitFor(isFree, { clock, signal: this.signal })

    return this.#withOutputs(localesOf(targets), (outputs) => this.#withSharedFile(targets, work, outputs))
  }

  /** Takes the locales in the order that a reviewer does, so that the two cannot wait for each other. */
  #withOutputs<Done>([locale, ...rest]: readonly string[], work: (held: Lease[]) => Promise<Done>): Promise<Done> {
    if (locale === undefined) return work([])

    const whileWriting = getOrCreate(this.#whileWriting, locale, () =>
      sharedWhileInUse(() => this.#acquireOutputs(locale)),
    )
    return whileWriting(this.signal, (outputs) => this.#withOutputs(rest, (held) => work([outputs, ...held])))
  }

  async #withSharedFile<Done>(
    targets: readonly Target[],
    work: (confirm: () => Promise<void>) => Promise<Done>,
    outputs: readonly Lease[],
  ): Promise<Done> {
    const [target] = targets
    await using shared = target?.format.holdsAllLocales
      ? await this.#acquire(['file', this.workspace.root, target.output])
      : undefined

    return await work(async () => {
      for (const locale of localesOf(targets)) await this.#leases.get(locale)?.confirm()
      for (const lease of outputs) await lease.confirm()
      await shared?.confirm()
    })
  }

  /** Waits until no other part of the project is publishing. The caller releases it. */
  async turnToPublish(): Promise<Lease> {
    this.signal.throwIfAborted()
    return this.#acquire(['publishing'])
  }

  async release(): Promise<void> {
    for (const lease of this.#leases.values()) await lease.release()
  }

  /** Whether a part of another distributed run has a share of the locale. */
  async #isSharedOut(locale: string): Promise<boolean> {
    const { leases, parent } = this.history
    const project = parent?.history ?? this.history

    for (const { id } of await project.distributed()) {
      if (id === parent?.id) continue

      const parts = project.partsOf(id)
      await parts.markDeadRuns()
      for (const part of await parts.list({ statuses: ['running'] })) {
        if (await leases.isHeld(this.#nameOf(['share', locale, part.id]))) return true
      }
    }
    return false
  }

  /** The right to write a locale's files in this working tree. A run holds it only while it is writing some. */
  #acquireOutputs(locale: string, onWait?: () => void): Promise<Lease> {
    return this.#acquire(['outputs', this.workspace.root, locale], onWait)
  }

  #nameOf(subject: unknown[]): string {
    return fingerprint((this.history.parent?.history ?? this.history).scope, subject)
  }

  #acquire(subject: unknown[], onWait?: () => void): Promise<Lease> {
    return this.history.leases.acquire(this.#nameOf(subject), {
      clock: this.workspace.clock,
      signal: this.signal,
      onWait,
    })
  }
}

function localesOf(targets: readonly Target[]): string[] {
  return [...new Set(targets.map((target) => localeKey(target.locale)))].sort()
}
