// `review redo`. The model is asked with no lease held, so that a reviewer can go on meanwhile. Its answers are then
// written as an edit is: only where the unit is still as it was.
import { DragomanError, UsageError } from '../../contracts/index.js'
import { toProblem } from '../../core/problems.js'
import type { Holdup } from '../../core/reporter.js'
import type { Workspace } from '../../core/workspace.js'
import { askingByChannel, type Channel, channelsOf } from '../../project/channels.js'
import { resultsOf } from '../../project/delivery/deliver.js'
import { isPersons } from '../../project/locks/lockfile.js'
import type { Text } from '../../project/planning/decide.js'
import { FindingsCache } from '../../project/planning/findings-cache.js'
import type { InspectedUnit, Inspection } from '../../project/planning/inspect.js'
import { distinct } from '../../project/planning/plan.js'
import { withContext } from '../../project/planning/redo-context.js'
import { messageFor, type Task, type UnitMessage } from '../../project/planning/tasks.js'
import { openTranslator } from '../../translator/open-translator.js'
import type { UnitTranslator } from '../../translator/unit-translator.js'
import { findAccessFault } from '../access.js'
import { applyAction, inspectChosen, type ReviewAction, type ReviewOutcome, withRefusals } from './apply.js'
import { type ChosenUnit, chooseUnits, MOVED_ON, type Objection, refusalOf } from './choose.js'
import { openReview, type ReviewedProject } from './open-review.js'
import type { RedoInput, ReviewResult, UnitPlace, UnitView } from './schemas.js'

interface RedoTask extends Task {
  /** One for each message. */
  chosen: ChosenUnit[]
}

/** For a reviewer who does not wait: enough to get over one dropped connection or a short pause. */
const BRIEF_ATTEMPTS = 2
const BRIEF_WAIT_MS = 10_000

const PSEUDO: Objection = {
  code: 'PSEUDO_MODEL',
  message: 'The model only pseudo-localises, which is no reason to give up real text.',
  hint: 'Set a real `model` in L10N.md.',
}

export async function redo(workspace: Workspace, input: RedoInput): Promise<ReviewResult> {
  assertNarrowed(input)

  const project = await openReview(workspace, input, { readOnly: true })
  const outcome: ReviewOutcome = { units: [], refused: [], problems: [] }
  const planning = { ...project, findings: new FindingsCache(workspace, project), signal: workspace.signal }
  const tasks = await withContext(planning, await tasksFor(project, input, outcome))
  const channels = channelsOf(
    tasks.map(({ target }) => target),
    (await workspace.registry()).providers,
  )
  const byChannel = askingByChannel(tasks, channels)
  const accessFault = await findAccessFault(workspace, byChannel.keys())
  if (accessFault) throw accessFault

  const translators = new Map<UnitTranslator, RedoTask[]>()
  const answers = new Map<string, { current: UnitView; text: Text }>()

  try {
    for (const [channel, own] of byChannel) {
      const translator = await openForRedo(workspace, channel, input)
      translators.set(translator, own as RedoTask[])

      for (const answer of await ask(translator, project, own as RedoTask[], outcome))
        answers.set(nameOf(answer.current), answer)
    }
    workspace.signal.throwIfAborted()

    const write: ReviewAction = (_, inspected, { current }) => {
      const answer = answers.get(nameOf(current))
      // An approval leaves the version as it is.
      const isApprovedMeanwhile = current.state === 'approved' && answer?.current.state !== 'approved'
      return isApprovedMeanwhile ? MOVED_ON : replacing(inspected, answer?.text)
    }
    const units = Array.from(answers.values(), ({ current: { file, locale, key, version } }) => ({
      file,
      locale,
      key,
      version,
    }))
    const result =
      units.length > 0
        ? await applyAction(workspace, { ...input, units }, write)
        : { units: [], refused: [], problems: [] }

    // Until here the checkpoints spare a second payment. From here they would answer a second redo with the same text.
    for (const [translator, own] of translators) for (const task of own) await translator.forget(task)
    return withRefusals({ ...result, problems: distinct([...outcome.problems, ...result.problems]) }, outcome.refused)
  } finally {
    for (const translator of translators.keys()) await translator.close()
  }
}

async function openForRedo(workspace: Workspace, channel: Channel, { wait }: RedoInput): Promise<UnitTranslator> {
  const { signal, reporter, clock } = workspace
  const options = { ...channel, signal, download: true }
  if (wait) return openTranslator(workspace, options)

  function giveUpIfLong(_: string, holdup: Holdup | undefined): void {
    const waitMs = (holdup?.until ?? 0) - clock.now()
    if (!holdup || holdup.code === 'REPLY_AWAITED' || waitMs <= BRIEF_WAIT_MS) return

    const hint = `Ask again in ${Math.ceil(waitMs / 1000)} seconds.`
    translator.halt(new DragomanError(holdup.code, holdup.message, { hint }))
  }

  const watched = workspace.withSignal(signal, {
    info: (message) => reporter.info(message),
    warn: (message) => reporter.warn(message),
    progress: (progress) => reporter.progress(progress),
    heldUp: giveUpIfLong,
  })
  const translator = await openTranslator(watched, { ...options, attempts: BRIEF_ATTEMPTS })
  return translator
}

function assertNarrowed({ units, paths, locales, keys, states, search }: RedoInput): void {
  if (units || search || [paths, locales, keys, states].some(({ length }) => length > 0)) return

  throw new UsageError('INPUT_INVALID', 'This would have the whole project translated again.', {
    hint: 'Choose units with a path, --locale, --key or --state.',
  })
}

async function tasksFor(project: ReviewedProject, input: RedoInput, outcome: ReviewOutcome): Promise<RedoTask[]> {
  const tasks: RedoTask[] = []

  for await (const found of chooseUnits(project, input, outcome)) {
    const { target } = found
    const messages: UnitMessage[] = []
    const chosen: ChosenUnit[] = []

    for (const { inspection, inspected, unit } of await inspectChosen(project, found, outcome)) {
      const { origin } = inspected.decision
      // A person's text is given up only when it is asked for. A pattern may take it in unnoticed.
      const isAskedFor = unit.isNamed || input.states.length > 0
      if (inspected.unit.verbatim || (origin && isPersons(origin) && !isAskedFor)) continue

      if (project.inspector.isPseudo(target) && holdsRealText(inspected)) {
        outcome.refused.push(refusalOf(unit, PSEUDO))
      } else {
        messages.push(rejectionOf(inspection, inspected, input.note))
        chosen.push(unit)
      }
    }

    const needsNothingElse = { outputExists: true, reused: new Map(), displaces: [], waitsFor: [] }
    if (messages.length > 0)
      tasks.push({ target, document: target.lock, brief: target.policy.brief, messages, chosen, ...needsNothingElse })
  }
  return tasks
}

function holdsRealText({ decision: { origin } }: InspectedUnit): boolean {
  return origin !== undefined && (isPersons(origin) || origin.author.kind === 'model')
}

/** Every form is asked for, whatever a run would keep. */
function rejectionOf(inspection: Inspection, inspected: InspectedUnit, note: string | undefined): UnitMessage {
  const previous = holdsRealText(inspected) ? inspected.unit.translation?.forms : undefined
  const decision = { ...inspected.decision, partial: undefined, flag: undefined, previous: undefined }
  const message = messageFor(inspection, { ...inspected, decision }, { previous })

  const verdict = previous && 'A reviewer rejected the earlier translation. Write a different one.'
  const advice = note?.trim() && `The reviewer says: ${note.trim()}`
  return { ...message, note: [message.note, verdict, advice].filter(Boolean).join('\n') || undefined }
}

async function ask(
  translator: UnitTranslator,
  { inspector }: ReviewedProject,
  tasks: readonly RedoTask[],
  { refused }: ReviewOutcome,
): Promise<{ current: UnitView; text: Text }[]> {
  const outcomes = await translator.translate(tasks)

  return tasks.flatMap((task, at) => {
    const results = resultsOf(inspector, task, outcomes[at] ?? [])

    return task.chosen.flatMap((unit, index) => {
      const text = results.get(unit.current.key)
      if (text) return { current: unit.current, text }

      const outcome = outcomes[at]?.[index]
      const objection = outcome?.status === 'rejected' ? unusable(outcome.reason) : toProblem(translator.failure)
      refused.push(refusalOf(unit, objection))
      return []
    })
  })
}

function unusable(reason: string): Objection {
  return { code: 'TRANSLATION_REJECTED', message: `The model's new text cannot be used: ${reason}.` }
}

/** Words that a person wrote stay theirs, though the model has now written the same. */
function replacing({ unit, decision }: InspectedUnit, text: Text | undefined): Text | Objection | undefined {
  const isSame = text?.forms.every((form, index) => form === unit.translation?.forms[index])
  if (!isSame || decision.origin?.author.kind !== 'person') return text

  return { code: 'TRANSLATION_REJECTED', message: 'The model gave the same text.', hint: 'Tell it more in a note.' }
}

function nameOf({ file, locale, key }: UnitPlace): string {
  return JSON.stringify([file, locale, key])
}
