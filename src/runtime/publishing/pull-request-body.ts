// The pull request's description. A comment at its end carries what earlier runs have reported.
import * as z from 'zod'
import type { Problem } from '../contracts/index.js'
import { sum } from '../core/collections.js'
import { problemSchema } from '../core/problems.js'
import { type Coverage, coverageSchema, type Summary, summarySchema } from '../core/run/run.js'
import { totalUsage } from '../core/run/usage.js'
import { announcesFlag } from '../project/delivery/reviews.js'
import { distinct } from '../project/planning/plan.js'
import { type FlaggedUnit, flaggedItem } from './flagged-units.js'
import { coverageTable, inert, listOf, problemItem, shortened } from './markdown.js'
import { failureSchema, type OpenFailure } from './open-failures.js'

export interface FileChange {
  path: string
  kind: 'added' | 'updated' | 'deleted'
}

export interface BranchReport extends Pick<Summary, 'usage' | 'reviews'> {
  /** All that are still open, of whichever run. */
  problems: readonly OpenFailure[]
  coverage: readonly Coverage[]
  /** The first of those that `coverage` counts. */
  flagged: readonly FlaggedUnit[]
  changes: readonly FileChange[]
  /** The branch's tip. */
  commit?: string
}

const ledgerSchema = z.object({
  usage: summarySchema.shape.usage,
  reviews: z.array(problemSchema),
  /** Reviews that did not fit. */
  omitted: z.number(),
  problems: z.array(failureSchema),
  coverage: z.array(coverageSchema),
  /** The tip that the description is true of. */
  commit: z.hex().optional(),
})

export type Ledger = z.output<typeof ledgerSchema>

const LEDGER = /<!-- dragoman:([\w-]+) -->\s*$/
const EMPTY: Ledger = { usage: totalUsage([]), reviews: [], omitted: 0, problems: [], coverage: [] }
/** The strictest forge takes 65,536 characters. Flagged units get what the other parts leave. */
const LONGEST_BODY = 64_000
const ROOM = { changes: 8000, problems: 7000, reviews: 5000 }
const LEDGER_BYTES = { problems: 7000, reviews: 5000, coverage: 5000 }

export function pullRequestBody(report: BranchReport, previous: string | undefined): string {
  const ledger = addRun(ledgerIn(previous), report)
  const attention = [
    listOf([...new Set(report.problems.map(problemItem))], ROOM.problems),
    listOf(ledger.reviews.map(problemItem), ROOM.reviews, ledger.omitted),
  ].filter(Boolean)
  const flaggedCount = sum(report.coverage, ({ flagged }) => flagged)

  const opening = [
    'Dragoman keeps this branch up to date. Correct a translation by committing to the branch: your text is kept.',
    '### Coverage',
    coverageTable(report.coverage),
    '### What changed',
    listOf(
      report.changes.map(({ path, kind }) => `${inert(path)} ${kind}`),
      ROOM.changes,
    ) || 'Only lockfiles.',
    "### Needs a person's eye",
    ...(attention.length + flaggedCount === 0 ? ['Nothing.'] : attention),
  ].join('\n\n')
  const closing = [
    '### Tokens',
    describeUsage(ledger.usage),
    `<!-- dragoman:${Buffer.from(JSON.stringify(ledger)).toString('base64url')} -->`,
  ].join('\n\n')

  const room = LONGEST_BODY - opening.length - closing.length
  return [opening, ...describeFlagged(report.flagged, flaggedCount, room), closing].join('\n\n')
}

function describeFlagged(units: readonly FlaggedUnit[], count: number, room: number): string[] {
  if (count === 0) return []

  const subject = count === 1 ? '1 translation is' : `${count.toLocaleString('en')} translations are`
  return [
    `${subject} flagged. Run the commands below in the project's folder of any clone: they commit to this branch.`,
    listOf(units.map(flaggedItem), room, count - units.length),
    '`dragoman review list --state flagged --publish` shows them in full.',
  ]
}

/** Anyone with access may have edited the description. */
export function ledgerIn(body: string | undefined): Ledger {
  try {
    return ledgerSchema.parse(JSON.parse(Buffer.from(LEDGER.exec(body ?? '')?.[1] ?? '', 'base64url').toString()))
  } catch {
    return EMPTY
  }
}

/** Whether the description has these problems, and no others. */
export function isListed(problems: readonly OpenFailure[], ledger: Ledger): boolean {
  const items = (own: readonly OpenFailure[]): string => own.map(problemItem).sort().join()
  return items(remembered(problems)) === items(ledger.problems)
}

function describeUsage({ requests, inputTokens, outputTokens, characters, cost }: Summary['usage']): string {
  const number = (count: number): string => count.toLocaleString('en')
  const amounts = [
    ...(inputTokens > 0 || !characters ? [`${number(inputTokens)} in and ${number(outputTokens)} out`] : []),
    ...(characters ? [`${number(characters)} characters`] : []),
    `in ${number(requests)} ${requests === 1 ? 'request' : 'requests'}`,
    ...(cost === undefined ? [] : [`at a cost of ${cost.toFixed(4)}`]),
  ]
  return `${amounts.join(', ')}.`
}

function addRun(before: Ledger, { usage, reviews, problems, coverage, commit }: BranchReport): Ledger {
  const reported = [...reviews, ...before.reviews].filter((review) => !announcesFlag(review))
  const all = distinct(reported.map((review): Problem => problemSchema.parse(review)))
  const kept = fitting(all, LEDGER_BYTES.reviews)

  return {
    usage: totalUsage([before.usage, usage]),
    reviews: kept,
    omitted: before.omitted + all.length - kept.length,
    problems: remembered(problems),
    coverage: fitting(coverage, LEDGER_BYTES.coverage),
    commit,
  }
}

/** A command's output may be long, and only the start of it is shown. */
function remembered(problems: readonly OpenFailure[]): OpenFailure[] {
  const short = problems.map((problem) => failureSchema.parse({ ...problem, message: shortened(problem.message) }))
  return fitting(
    [...new Map(short.map((problem) => [JSON.stringify(problem), problem])).values()],
    LEDGER_BYTES.problems,
  )
}

/** The first items, as far as their JSON fits. */
function fitting<Item>(items: readonly Item[], room: number): Item[] {
  let bytes = 0

  return items.filter((item) => {
    bytes += Buffer.byteLength(JSON.stringify(item)) + 1
    return bytes <= room
  })
}
