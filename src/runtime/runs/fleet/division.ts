// Divides a plan into parts for workers, by locale and group of files.

import { localeKey } from '../../contracts/index.js'
import { groupBy, sum } from '../../core/collections.js'
import { DEFAULT_BATCH } from '../../core/config/brief.js'
import { coverOfShared, joinedByText } from './shared-text.js'

/** What division needs to know of a task. */
export interface Divisible {
  target: { locale: string; policy: { brief: { batch?: { strings: number } } } }
  messages: readonly { identity: { input: string; note: string }; forms: readonly { text: string }[] }[]
}

export interface Group<Task> {
  tasks: Task[]
  /** Its work, in requests of the usual length. */
  size: number
  /** The part that translates the text which this one shares with others. This one finds that on the branch. */
  after?: Group<Task>
}

/** Files that must stay in one part. */
type Bundle<Task> = Pick<Group<Task>, 'tasks' | 'size'>

/** Each part costs a fetch, a plan and a push. Larger ones would leave some workers idle at the end. */
const REQUESTS_A_PART = 24
const USUAL_CHARACTERS = 200
const MOST_PARTS_A_LOCALE = 32
/** A file with nothing to ask still has to be written. */
const FILE_SIZE = 0.1
/** The share of the work that is handed out last, in parts of half the size, so that workers end together. */
const TAIL = 1 / 6

/** In the order in which they should start: those that others wait for, and then the largest. */
export function divide<Task extends Divisible>(tasks: readonly Task[]): Group<Task>[] {
  const locales = [...groupBy(tasks, ({ target }) => localeKey(target.locale)).values()].map(divideLocale)
  const filled = locales.flatMap(({ parts }) => parts).sort((a, b) => sizeOfAll(a.bundles) - sizeOfAll(b.bundles))
  let room = TAIL * sum(tasks, sizeOf)

  const rest = filled.flatMap(({ bundles, after }) => {
    room -= sizeOfAll(bundles)
    return (room >= 0 ? halve(bundles) : [bundles]).map((own) => ({
      ...bundleOf(own.flatMap((one) => one.tasks)),
      after,
    }))
  })
  return [locales.flatMap(({ leader }) => leader ?? []), rest].flatMap((own) => own.toSorted((a, b) => b.size - a.size))
}

/**
 * Files with equal text stay together, so that it is paid for once. Where that would make a part too large, a few of
 * them that hold all the shared text go ahead as the leader.
 */
function divideLocale<Task extends Divisible>(
  tasks: readonly Task[],
): { leader?: Group<Task>; parts: { bundles: Bundle<Task>[]; after?: Group<Task> }[] } {
  const limit = Math.max(REQUESTS_A_PART, sum(tasks, sizeOf) / MOST_PARTS_A_LOCALE)
  const whole: Bundle<Task>[] = []
  const leading: Task[][] = []
  const following: Task[][] = []

  for (const joined of joinedByText(tasks, textsOf)) {
    const cover = coverOfShared(joined, textsOf)
    const others = joined.filter((task) => !cover.has(task))

    if (joined.length > 1 && sum(others, sizeOf) > limit) {
      leading.push([...cover])
      following.push(others)
    } else {
      whole.push(bundleOf(joined))
    }
  }

  const leader = leading.length > 0 ? bundleOf(leading.flat()) : undefined
  const waiting = fill(
    following.flat().map((task) => bundleOf([task])),
    limit,
  )
  return {
    leader,
    parts: [
      ...fill(whole, limit).map((bundles) => ({ bundles })),
      ...waiting.map((bundles) => ({ bundles, after: leader })),
    ],
  }
}

/** Neighbouring files stay together. */
function fill<Task>(bundles: readonly Bundle<Task>[], limit: number): Bundle<Task>[][] {
  const parts: { bundles: Bundle<Task>[]; size: number }[] = []

  for (const bundle of bundles) {
    const part = parts.find(({ size }) => size + bundle.size <= limit)

    if (part) {
      part.bundles.push(bundle)
      part.size += bundle.size
    } else {
      parts.push({ bundles: [bundle], size: bundle.size })
    }
  }

  // A remnant is not worth a push of its own.
  const [smallest, next, ...others] = parts.toSorted((a, b) => a.size - b.size)
  if (!smallest || !next || smallest.size >= limit / 2) return parts.map((part) => part.bundles)
  return [...others.map((part) => part.bundles), [...next.bundles, ...smallest.bundles]]
}

/** Leaves a part whole if either half would be a remnant. */
function halve<Task>(bundles: Bundle<Task>[]): Bundle<Task>[][] {
  const halves: [Bundle<Task>[], Bundle<Task>[]] = [[], []]
  let lead = 0

  for (const bundle of bundles.toSorted((a, b) => b.size - a.size)) {
    halves[lead <= 0 ? 0 : 1].push(bundle)
    lead += lead <= 0 ? bundle.size : -bundle.size
  }
  return halves.every((half) => sizeOfAll(half) >= REQUESTS_A_PART / 4) ? halves : [bundles]
}

function bundleOf<Task extends Divisible>(tasks: Task[]): Bundle<Task> {
  return { tasks, size: sum(tasks, sizeOf) }
}

function sizeOfAll(bundles: readonly Bundle<unknown>[]): number {
  return sum(bundles, ({ size }) => size)
}

function textsOf({ messages }: Divisible): Set<string> {
  return new Set(messages.map(({ identity }) => identity.input + identity.note))
}

/** A reply's time is about half a fixed wait, and half the writing of its text. */
function sizeOf({ target, messages }: Divisible): number {
  const forms = messages.flatMap((message) => message.forms)
  const batches = forms.length / (target.policy.brief.batch ?? DEFAULT_BATCH).strings
  const lengths = sum(forms, ({ text }) => text.length) / USUAL_CHARACTERS

  return Math.max(FILE_SIZE, (batches + lengths) / 2)
}
