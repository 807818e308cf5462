import { expect, it, onTestFinished, vi } from 'vitest'
import { DragomanError, ExitCode } from '../../../src/runtime/contracts/index.js'
import { StopRequest } from '../../../src/runtime/core/process/stop-request.js'
import { deadlineAfter } from '../../../src/runtime/publishing/git.js'
import { collectingReplies } from '../../../src/runtime/translator/providers/collect-replies.js'
import type { Sender } from '../../../src/runtime/translator/providers/sender.js'

/** A request that is never answered, and git's deadline, under one signal and fake timers. */
function hanging() {
  vi.useFakeTimers({ toFake: ['setTimeout'] })
  onTestFinished(() => void vi.useRealTimers())

  const stop = new AbortController()
  const git = deadlineAfter(stop.signal)
  const direct: Partial<Sender> = { send: (_, call) => call(stop.signal) }
  let request: AbortSignal

  void collectingReplies(direct as Sender, stop.signal).send({ inputTokens: 1, outputTokens: 1, rank: 0 }, (signal) => {
    request = signal
    return new Promise(() => {})
  })

  async function abortedAfter(ms: number) {
    await vi.advanceTimersByTimeAsync(ms)
    return { request: request.aborted, git: git.aborted }
  }
  return { stop, abortedAfter }
}

const stopRequest = () => new StopRequest('Stopped.', { exit: ExitCode.interrupted })

it('a reply gets five seconds, and git its own time after that', async () => {
  const { stop, abortedAfter } = hanging()
  stop.abort(stopRequest())

  expect(await abortedAfter(4999)).toEqual({ request: false, git: false })
  expect(await abortedAfter(1)).toEqual({ request: true, git: false })
  expect(await abortedAfter(1400)).toEqual({ request: true, git: true })
})

it('a second request to stop ends both waits', async () => {
  const { stop, abortedAfter } = hanging()
  stop.abort(stopRequest())
  stop.signal.reason.hurry()

  expect(await abortedAfter(0)).toEqual({ request: true, git: true })
})

it('a cancellation waits for no reply', async () => {
  const { stop, abortedAfter } = hanging()
  stop.abort(new DragomanError('RUN_CANCELLED', 'Cancelled.'))

  expect(await abortedAfter(0)).toMatchObject({ request: true })
})
