import { expect, onTestFinished, test, vi } from 'vitest'
import { Stopwatch } from '../../../../src/runtime/speech/transcription/engine/stopwatch.js'

test('work is counted, but neither suspension nor the waits between pieces of work', async () => {
  let suspendedMs = 0
  vi.useFakeTimers({ now: 0, toFake: ['setInterval', 'clearInterval', 'Date'] })
  const now = vi.spyOn(performance, 'now').mockImplementation(() => Date.now() + suspendedMs)
  onTestFinished(() => {
    now.mockRestore()
    vi.useRealTimers()
  })
  const stopwatch = new Stopwatch()

  await stopwatch.time(async () => vi.advanceTimersByTime(10_000))
  vi.advanceTimersByTime(60_000)
  await stopwatch.time(async () => {
    vi.advanceTimersByTime(2000)
    suspendedMs = 3_600_000
  })

  expect([stopwatch.take(), stopwatch.take()]).toEqual([12_000, 0])
})
