// The pull request's description. A comment at its end carries the tokens and the reviews of earlier runs.
import * as z from 'zod'
import type { Problem } from '../contracts/index.js'
import { problemSchema } from '../problems.js'
import type { Coverage, Summary } from '../runs/run.js'
import { distinct } from '../translation/plan.js'
import { coverageTable, inert, listOf, problemItem } from './markdown.js'

export interface FileChange {
  path: string
  kind: 'added' | 'updated' | 'deleted'
}

export interface BranchReport extends Pick<Summary, 'usage' | 'reviews' | 'problems'> {
  coverage: readonly Coverage[]
  changes: readonly FileChange[]
  /** The branch's tip. */
  commit?: string
}

const ledgerSchema = z.object({
  requests: z.number(),
  inputTokens: z.number(),
  outputTokens: z.number(),
  cost: z.number().optional(),
  reviews: z.array(problemSchema),
  /** Reviews that did not fit. */
  omitted: z.number(),
  /** The tip that the description is true of. */
  commit: z.string().optional(),
})

type Ledger = z.output<typeof ledgerSchema>

const LEDGER = /<!-- dragoman:([\w-]+) -->\s*$/
const EMPTY: Ledger = { requests: 0, inputTokens: 0, outputTokens: 0, reviews: [], omitted: 0 }
/** Together these keep the text under the 65,536 characters of the strictest forge. */
const ROOM = { changes: 10_000, problems: 8000, reviews: 14_000, reviewBytes: 14_000 }

export function pullRequestBody(report: BranchReport, previous: string | undefined): string {
  const ledger = addRun(ledgerIn(previous), report)
  const { requests, inputTokens, outputTokens, cost } = ledger
  const attention = [
    listOf(report.problems.map(problemItem), ROOM.problems),
    listOf(ledger.reviews.map(problemItem), ROOM.reviews, ledger.omitted),
  ].filter(Boolean)
  const number = (count: number): string => count.toLocaleString('en')
  const price = cost === undefined ? '' : `, at a cost of ${cost.toFixed(4)}`

  return [
    'Dragoman keeps this branch up to date. Correct a translation by committing to the branch: your text is kept.',
    '### Coverage',
    coverageTable(report.coverage),
    '### What changed',
    listOf(
      report.changes.map(({ path, kind }) => `${inert(path)} ${kind}`),
      ROOM.changes,
    ) || 'Only lockfiles.',
    "### Needs a person's eye",
    attention.join('\n\n') || 'Nothing.',
    '### Tokens',
    `${number(inputTokens)} in and ${number(outputTokens)} out, in ${number(requests)} ${requests === 1 ? 'request' : 'requests'}${price}.`,
    `<!-- dragoman:${Buffer.from(JSON.stringify(ledger)).toString('base64url')} -->`,
  ].join('\n\n')
}

export function describesCommit(body: string, commit: string): boolean {
  return ledgerIn(body).commit === commit
}

/** Anyone with access may have edited the description. */
function ledgerIn(body: string | undefined): Ledger {
  try {
    return ledgerSchema.parse(JSON.parse(Buffer.from(LEDGER.exec(body ?? '')?.[1] ?? '', 'base64url').toString()))
  } catch {
    return EMPTY
  }
}

function addRun(before: Ledger, { usage, reviews, commit }: BranchReport): Ledger {
  const all = distinct([...reviews, ...before.reviews].map((review): Problem => problemSchema.parse(review)))
  let bytes = 0
  const kept = all.filter((review) => {
    bytes += Buffer.byteLength(JSON.stringify(review))
    return bytes <= ROOM.reviewBytes
  })

  return {
    requests: before.requests + usage.requests,
    inputTokens: before.inputTokens + usage.inputTokens,
    outputTokens: before.outputTokens + usage.outputTokens,
    cost: usage.cost === undefined ? before.cost : usage.cost + (before.cost ?? 0),
    reviews: kept,
    omitted: before.omitted + all.length - kept.length,
    commit,
  }
}
