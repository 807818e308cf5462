// Divides a plan into parts for workers, by locale and group of files.
import { groupBy, sum } from '../collections.js'
import { localeKey } from '../contracts/index.js'
import { DEFAULT_BATCH } from '../translator/work.js'

/** What division needs to know of a task. */
export interface Divisible {
  job: { locale: string; policy: { brief: { batch?: { strings: number } } } }
  requests: readonly { message: { forms: readonly { text: string }[] } }[]
}

export interface Group<Task> {
  tasks: Task[]
  /** Its work, in requests of the usual length. */
  size: number
}

/** Each part costs a fetch, a plan and a push. Larger ones would leave some workers idle at the end. */
const REQUESTS_A_PART = 24
const USUAL_CHARACTERS = 200
const MOST_PARTS_A_LOCALE = 32
/** A file with nothing to ask still has to be written. */
const FILE_SIZE = 0.1
/** The share of the work that is handed out last, in parts of half the size, so that workers end together. */
const TAIL = 1 / 6

/** Largest first, so that no long part starts last. Neighbouring files stay together. */
export function divide<Task extends Divisible>(tasks: readonly Task[]): Group<Task>[] {
  const byLocale = groupBy(tasks, ({ job }) => localeKey(job.locale))
  const groups = [...byLocale.values()].flatMap(fill).sort((a, b) => a.size - b.size)
  let room = TAIL * sum(groups, ({ size }) => size)

  return groups
    .flatMap((group) => {
      room -= group.size
      return room >= 0 ? halve(group) : [group]
    })
    .sort((a, b) => b.size - a.size)
}

/** Leaves a group whole if either half would be a remnant. */
function halve<Task extends Divisible>(group: Group<Task>): Group<Task>[] {
  const halves: [Group<Task>, Group<Task>] = [
    { tasks: [], size: 0 },
    { tasks: [], size: 0 },
  ]

  for (const task of group.tasks.toSorted((a, b) => sizeOf(b) - sizeOf(a))) {
    const half = halves[0].size <= halves[1].size ? halves[0] : halves[1]
    half.tasks.push(task)
    half.size += sizeOf(task)
  }
  return halves.every(({ size }) => size >= REQUESTS_A_PART / 4) ? halves : [group]
}

function fill<Task extends Divisible>(tasks: readonly Task[]): Group<Task>[] {
  const limit = Math.max(REQUESTS_A_PART, sum(tasks, sizeOf) / MOST_PARTS_A_LOCALE)
  const groups: Group<Task>[] = []

  for (const task of tasks) {
    const size = sizeOf(task)
    const group = groups.find((candidate) => candidate.size + size <= limit)

    if (group) {
      group.tasks.push(task)
      group.size += size
    } else {
      groups.push({ tasks: [task], size })
    }
  }

  // A remnant is not worth a push of its own.
  const [smallest, next, ...others] = groups.toSorted((a, b) => a.size - b.size)
  if (!smallest || !next || smallest.size >= limit / 2) return groups
  return [...others, { tasks: [...next.tasks, ...smallest.tasks], size: next.size + smallest.size }]
}

/** A reply's time is about half a fixed wait, and half the writing of its text. */
function sizeOf({ job, requests }: Divisible): number {
  const forms = requests.flatMap(({ message }) => message.forms)
  const batches = forms.length / (job.policy.brief.batch ?? DEFAULT_BATCH).strings
  const lengths = sum(forms, ({ text }) => text.length) / USUAL_CHARACTERS

  return Math.max(FILE_SIZE, (batches + lengths) / 2)
}
