import { afterEach, beforeEach, expect, it, vi } from 'vitest'
import { ProviderError } from '../../../../src/runtime/contracts/index.js'
import { silentReporter } from '../../../../src/runtime/core/reporter.js'
import { systemClock } from '../../../../src/runtime/core/system-clock.js'
import { explainingWaits } from '../../../../src/runtime/translator/providers/wait-notices.js'

const REQUEST = { inputTokens: 1, outputTokens: 1, rank: 0 }
const sleep = (seconds: number) => new Promise((resolve) => setTimeout(resolve, seconds * 1000))

beforeEach(() => void vi.useFakeTimers())
afterEach(() => void vi.useRealTimers())

/** Sends one request, which waits for `admissionSeconds` and is retried every 20 seconds. */
async function noticesOf(call: () => Promise<object>, admissionSeconds = 0) {
  const notices: string[] = []
  const retrying = {
    async send(_: unknown, attempt: () => Promise<unknown>): Promise<never> {
      await sleep(admissionSeconds)
      for (;;) {
        const reply = await attempt().catch(() => undefined)
        if (reply) return reply as never
        await sleep(20)
      }
    },
    halt() {},
    heldBackBy: () => undefined,
    nextTryAt: () => undefined,
    async close() {},
  }
  const reporter = { ...silentReporter, info: (text: string) => notices.push(text) }
  const sender = explainingWaits(retrying, { modelId: 'openai/m', settings: {} }, { reporter, clock: systemClock })

  await Promise.all([sender.send(REQUEST, call), vi.advanceTimersByTimeAsync(600_000)])
  await sender.close()
  return notices
}

it('names the failure twice a minute during an outage, and no longer', async () => {
  let failures = 0
  const notices = await noticesOf(async () => {
    if (failures++ < 3) throw new ProviderError('PROVIDER_UNAVAILABLE', 'openai answered 503.')
    return {}
  })

  expect(notices).toEqual(Array(2).fill('Waiting to try openai/m again. openai answered 503.'))
})

it('explains a pause that another run began', async () => {
  expect(await noticesOf(async () => ({}), 20)).toEqual([expect.stringContaining('the rate limit of openai/m')])
})

it('says nothing of a slow reply', async () => {
  expect(await noticesOf(() => sleep(120).then(() => ({})))).toEqual([])
})
