// Gathers what one locale has been given so far, and makes the tasks of its unsettled targets.
import { languageName, UsageError } from '../../contracts/index.js'
import type { Destination } from '../delivery/destination.js'
import { archivesOf, lockOfArchive, parseArchive } from '../locks/archive.js'
import { inputOfLine, inputsIn } from '../locks/lockfile.js'
import { loadSyntax } from '../syntax/faults.js'
import type { Target } from '../targets/target.js'
import type { InspectedUnit, Inspection } from './inspect.js'
import { Memory } from './memory.js'
import { inspectAll, type PlanInput } from './plan.js'
import { seeksText } from './recall.js'
import { referencesFor } from './references.js'
import { type Task, tasksOf } from './tasks.js'

/** A run for a few paths reads at most this many others, of which nothing is cached, only for their examples. */
const UNCACHED_FILES = 100

/** `targets` are all of the locale's, of which `inspected` have been read already. */
export async function planLocale(
  input: PlanInput,
  busy: readonly Inspection[],
  inspected: readonly Inspection[],
  targets: readonly Target[],
): Promise<Task[]> {
  const { destination, selection } = input
  const memory = new Memory(inputsOf(busy, seeksText))
  const wanted = inputsOf(busy, ({ decision }) => decision.action === 'translate')

  if (wanted.size > 0) {
    const { donors, hasCached } = await readForMemory(input, memory, inspected, targets, wanted)
    if (!hasCached) assertKnownLocale(donors)

    const leftBehind = targets[0]?.neighbours.leftBehind().filter((own) => mayHoldAny(destination, own, wanted)) ?? []
    for (const donor of await inspectAll(input, leftBehind, [])) memory.learnOfMoved(donor)
  }

  const privateLocks = new Set(targets.flatMap(({ lock, policy }) => (policy.localOnly ? lock : [])))
  for (const path of archivesOf(destination, targets[0]?.locale)) {
    const lock = lockOfArchive(path)
    memory.learnArchive(lock, parseArchive(destination.read(path)), privateLocks.has(lock))
  }

  for (const inspection of busy) {
    await loadSyntax(inspection)
    input.inspector.keep(inspection)
  }
  return tasksOf(busy, memory, await referencesFor(input, busy), selection.refresh)
}

function inputsOf(inspections: readonly Inspection[], takes: (inspected: InspectedUnit) => boolean): Set<string> {
  return new Set(inspections.flatMap(({ units }) => units.filter(takes).map(({ identity }) => identity.input)))
}

/** Learns from all of a locale's `targets`. One that holds none of the `wanted` sources is taken from the cache. */
export async function readForMemory(
  input: PlanInput,
  memory: Memory,
  inspected: readonly Inspection[],
  targets: readonly Target[],
  wanted: ReadonlySet<string>,
): Promise<{ donors: Inspection[]; hasCached: boolean }> {
  // An excerpt will not do where one of the texts may be in the rest.
  const sufficient = inspected.filter(({ rest }) => !rest?.lockLines.some((line) => wanted.has(inputOfLine(line))))
  const read = new Set(sufficient.map(({ target }) => target))
  const others: Target[] = []
  let hasCached = false

  for (const target of targets.filter((own) => !read.has(own))) {
    const offer = input.findings.offerOf(target)
    const isRead = offer
      ? offer.inputs.some((own) => wanted.has(own))
      : others.length < UNCACHED_FILES || mayHoldAny(input.destination, target, wanted)

    if (isRead) others.push(target)
    else if (offer) memory.learnSamples(target, offer.samples)
    hasCached ||= Boolean(offer?.samples.length)
  }

  const donors = [...sufficient, ...(await inspectAll(input, others, []))]
  for (const donor of donors) if (!donor.reading.doubt) memory.learn(donor)

  return { donors, hasCached }
}

/** Looks at the lockfile alone, which is far cheaper than parsing the source and the output. */
function mayHoldAny(destination: Destination, target: Target, inputs: ReadonlySet<string>): boolean {
  const lockText = destination.read(target.lock)?.toString()
  return lockText === undefined || inputsIn(lockText).some((input) => inputs.has(input))
}

/** A locale that nobody has described or translated into is most likely a typing mistake. */
function assertKnownLocale(inspections: readonly Inspection[]): void {
  const target = inspections[0]?.target
  const isInUse = inspections.some(
    ({ target: own, source, output, lock }) =>
      own.hasOverlay || lock.entries.length > 0 || (output && (own.catalog || output !== source)),
  )
  if (!target || isInUse || languageName(target.locale) !== undefined) return

  throw new UsageError('LOCALE_UNKNOWN', `The locale "${target.locale}" is not a known language.`, {
    ...target.declaredAt,
    hint: `Correct it to a code such as de, pt_BR or zh-Hant. If it is right, describe the language in L10N/${target.locale}.md.`,
  })
}
