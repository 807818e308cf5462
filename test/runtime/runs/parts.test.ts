import { describe, expect, it } from 'vitest'
import type { FileOutcome, Run, RunStatus, Summary } from '../../../src/runtime/core/run/run.js'
import { summaryOf } from '../../../src/runtime/project/summary.js'
import { combineParts } from '../../../src/runtime/runs/parts.js'
import { runOf } from '../core/store/shared.js'

const coverage = (translated: number, units = 10) => ({
  locale: 'de',
  units,
  translated,
  missing: units - translated,
  stale: 0,
})

function file(output: string, translated: number): FileOutcome {
  const outcome = translated === 10 ? 'written' : 'pending'
  return { source: 'en', output, locale: 'de', outcome, translated, pending: 10 - translated, repairs: 0 }
}

function summary(more: Partial<Summary>, requests = 0): Summary {
  const empty = summaryOf()
  return { ...empty, usage: { ...empty.usage, requests }, ...more }
}

/** Its output is the first letter of its id. */
function part(id: string, status: RunStatus, more: Partial<Run> = {}): Run {
  const run = runOf(id, { status, ...more })
  return { ...run, selection: { ...run.selection, paths: [id[0]!] } }
}

/** Two files to translate, and five units that were done already. */
const WHOLE = runOf('whole', {
  parts: ['a', 'b'].map((id) => ({ id, before: coverage(0) })),
  summary: summary({ files: [file('a', 0), file('b', 0)], coverage: [coverage(5, 25)] }),
})
const DONE = part('a', 'completed', { summary: summary({ files: [file('a', 10)], coverage: [coverage(10)] }, 2) })

describe('a distributed run', () => {
  it('goes on while a part waits for its continuation', () => {
    const stored = [DONE, part('b', 'unavailable', { nextId: 'b2' }), part('b2', 'scheduled')]

    expect(combineParts(WHOLE, stored)).toMatchObject({
      status: 'running',
      summary: { files: [file('a', 10), file('b', 0)], coverage: [coverage(15, 25)] },
    })
  })

  it('adds how far a running part is to what the others have done, and says what it waits for', () => {
    const units = { total: 10, translated: 4, failed: 1 }
    const progress = { units, locales: [{ locale: 'de', ...units }], files: { total: 1, saved: 0, failed: 0 } }
    const waiting = { code: 'PROVIDER_UNAVAILABLE', message: 'Down' }

    expect(combineParts(WHOLE, [DONE, part('b', 'running', { progress, waiting })])).toMatchObject({
      progress: { units: { total: 20, translated: 14, failed: 1 }, files: { total: 2, saved: 1, failed: 0 } },
      waiting,
    })
  })

  it('counts what every try spent, and forgets the trouble that a continuation got past', () => {
    const reason = { code: 'PROVIDER_UNAVAILABLE', message: 'Down' }
    const stored = [
      DONE,
      part('b', 'unavailable', { nextId: 'b2', reason, summary: summary({ problems: [reason] }, 3) }),
      part('b2', 'interrupted', { nextId: 'b3' }),
      // The worker that died had already pushed the file.
      part('b3', 'completed', { summary: summary({ coverage: [coverage(10)] }) }),
    ]

    expect(combineParts(WHOLE, stored)).toMatchObject({
      status: 'completed',
      reason: undefined,
      summary: {
        files: [file('a', 10), file('b', 10)],
        coverage: [coverage(25, 25)],
        usage: { requests: 5 },
        problems: [],
      },
    })
  })

  it('ends like its worst part, and names every reason', () => {
    const [budget, key] = ['TOKEN_BUDGET_REACHED', 'PROVIDER_AUTH'].map((code) => ({ code, message: code }))
    const stored = [part('a', 'stopped', { reason: budget }), part('b', 'failed', { reason: key })]

    expect(combineParts(WHOLE, stored)).toMatchObject({
      status: 'failed',
      reason: key,
      summary: { problems: [budget] },
    })
  })
})
