import fc from 'fast-check'
import { expect, it } from 'vitest'
import { rateLimitsOf, waitHintOf } from '../../../src/plugins/http/rate-limits.js'

const date = 'Tue, 01 Dec 2026 12:00:00 GMT'
const later = (ms: number) => Date.parse(date) + ms

it.each([
  ['seconds', { 'retry-after': '2' }, 2000],
  ['fractional seconds', { 'retry-after': '0.25' }, 250],
  ["a date, by the server's clock", { date, 'retry-after': 'Tue, 01 Dec 2026 12:00:30 GMT' }, 30_000],
  ['a date that has passed', { date, 'retry-after': 'Tue, 01 Dec 2026 11:00:00 GMT' }, 0],
  ['milliseconds before seconds', { 'retry-after': '1', 'retry-after-ms': '120' }, 120],
  ["Together's reset", { 'x-ratelimit-reset': '3' }, 3000],
  ['epoch seconds', { date, 'x-ratelimit-reset': String(later(9000) / 1000) }, 9000],
  ['a repeated header', { 'retry-after': ['4', '4'] }, 4000],
  ['nonsense', { 'retry-after': 'soon' }, undefined],
  ['a negative number', { 'retry-after': '-1' }, undefined],
  ['nothing', {}, undefined],
])('reads a wait from %s', (_, headers, waitMs) => {
  expect(waitHintOf(headers)).toBe(waitMs)
})

it("reads a wait from Gemini's and OpenRouter's bodies", () => {
  expect(waitHintOf({}, { details: [{ violations: [] }, { retryDelay: '34.07s' }] })).toBe(34_070)
  expect(waitHintOf({ date }, { metadata: { headers: { 'X-RateLimit-Reset': String(later(1500)) } } })).toBe(1500)
})

it.each([
  ['12ms', 12],
  ['6m0s', 360_000],
  ['1m26.4s', 86_400],
  ['1h2m', 3_720_000],
  ['7', 7000],
])('reads the reset %s', (reset, resetMs) => {
  const headers = {
    'x-ratelimit-limit-tokens': '30000',
    'x-ratelimit-remaining-tokens': '0',
    'x-ratelimit-reset-tokens': reset,
  }

  expect(rateLimitsOf(headers)).toEqual({ tokens: { perMinute: 30_000, remaining: 0, resetMs } })
})

it("takes Azure's -1 for not known", () => {
  expect(rateLimitsOf({ 'x-ratelimit-limit-tokens': '-1', 'x-ratelimit-remaining-tokens': '-1' })).toBeUndefined()
})

it('never gives a wait that is negative or not a number', () => {
  fc.assert(
    fc.property(fc.oneof(fc.string(), fc.stringMatching(/^[\d.:smh -]{0,12}$/)), (value) => {
      expect(waitHintOf({ 'retry-after': value }) ?? 0).toBeGreaterThanOrEqual(0)
    }),
  )
})
