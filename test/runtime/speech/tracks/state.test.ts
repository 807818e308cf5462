import fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import * as state from '../../../../src/runtime/speech/tracks/automation/state.js'

const basis = { settings: 'settings', account: 'account' }
const error = { code: 'PROVIDER_UNAVAILABLE', message: 'Down' }
const outage = (waitMs?: number) => ({ reason: 'TRANSLATION_PROVIDER_ERROR', error, cure: 'waiting' as const, waitMs })

const step = fc.record({
  name: fc.constantFrom(
    'mark',
    'begin',
    'begin',
    'fail',
    'fail',
    'block',
    'interrupt',
    'succeed',
    'edit',
    'cancel',
    'disable',
  ),
  waitMs: fc.option(fc.nat(1_000_000), { nil: undefined }),
})

function apply(before: state.Automation | undefined, name: string, waitMs: number | undefined) {
  if (name === 'mark') return state.marked(before)
  if (name === 'edit') return state.restarted(before)
  if (name === 'cancel') return state.cancelled(before)
  if (name === 'disable') return state.disabled(before)
  if (name === 'begin') return before && state.isUnfinished(before) ? state.begun(before, 'job') : before
  if (before?.state !== 'running') return before

  if (name === 'succeed') return state.completed(before)
  if (name === 'interrupt') return state.interrupted(before, basis)
  return state.failed(before, { ...outage(waitMs), cure: name === 'block' ? 'fix' : 'waiting' }, basis, 0)
}

describe('the transitions', () => {
  it('never begin a fifth pass in one chain, and keep a deadline exactly while waiting', () => {
    fc.assert(
      fc.property(fc.array(step, { maxLength: 60, size: 'max' }), (steps) => {
        let automation: state.Automation | undefined
        let passes = 0

        for (const { name, waitMs } of steps) {
          automation = apply(automation, name, waitMs)
          if (!automation) continue

          if (name === 'edit' || !state.isOwned(automation)) passes = 0
          if (name === 'begin' && automation.state === 'running') passes++

          expect(automation.attempts).toBe(passes)
          expect(passes).toBeLessThanOrEqual(4)
          expect(automation.nextRetryAt !== null).toBe(automation.state === 'retry_wait')
          expect(automation.nextRetryAt ?? 30_000).toBeGreaterThanOrEqual(30_000)
          expect(automation.nextRetryAt ?? 0).toBeLessThanOrEqual(300_000)
          if (automation.state === 'blocked') expect(automation.reason).not.toBeNull()
        }
      }),
    )
  })

  it.each([
    [undefined, 30_000],
    [5000, 30_000],
    [90_000, 90_000],
    [3_600_000, 300_000],
  ])('wait, after a hint of %s ms, for %s ms', (hint, wait) => {
    const running = state.begun(state.marked(undefined), 'job')
    expect(state.failed(running, outage(hint), basis, 1000).nextRetryAt).toBe(1000 + wait)
  })

  it('take a new key or new settings for a repair, but not a key that has gone missing', () => {
    expect(state.mayBeFixed(basis, basis)).toBe(false)
    expect(state.mayBeFixed(basis, { ...basis, account: null })).toBe(false)
    expect(state.mayBeFixed({ ...basis, account: null }, basis)).toBe(true)
    expect(state.mayBeFixed(basis, { settings: 'other', account: null })).toBe(true)
  })
})
