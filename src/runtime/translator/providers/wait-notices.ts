// An outage, a provider's hint or a reply that never comes can hold a run for minutes. In silence, that looks like a hang.
import { DEFAULT_TIMEOUT_SECONDS, ProviderError } from '../../contracts/index.js'
import type { Holdup } from '../../core/reporter.js'
import type { Workspace } from '../../core/workspace.js'
import type { Account, Sender } from './sender.js'

/** Each look is a second after the last. Shorter stops than these are part of ordinary pacing. */
const LOOK_EVERY_MS = 1000
const LOOKS_BEFORE_HOLDUP = 2
const LOOKS_BEFORE_SLOW_REPLY = 5
const LOOKS_BEFORE_NOTICE = 10
const LOOKS_BETWEEN_NOTICES = 30

/** Says why requests are waiting, and until when, whenever none has got through for a while. */
export function explainingWaits(
  sender: Sender,
  { modelId, settings }: Pick<Account, 'modelId' | 'settings'>,
  { reporter, clock }: Pick<Workspace, 'reporter' | 'clock'>,
): Sender {
  /** Oldest first. */
  const inFlight = new Set<{ sentAt: number }>()
  let open = 0
  let quietLooks = 0
  let stalledLooks = 0
  let failure: ProviderError | undefined

  function stall(): Holdup | undefined {
    const until = sender.nextTryAt()
    if (failure) return { code: failure.code, message: `Waiting to try ${modelId} again. ${failure.message}`, until }
    if (inFlight.size > 0) return undefined

    const message = `Waiting for the rate limit of ${modelId}, which all runs with this key share.`
    return { code: 'PROVIDER_RATE_LIMITED', message, until }
  }

  function slowReply(): Holdup | undefined {
    const [oldest] = inFlight
    if (!oldest || quietLooks < LOOKS_BEFORE_SLOW_REPLY) return undefined

    const until = oldest.sentAt + 1000 * (settings.timeout ?? DEFAULT_TIMEOUT_SECONDS)
    return { code: 'REPLY_AWAITED', message: `Waiting for a reply from ${modelId}.`, until }
  }

  function look(): void {
    const stalled = open > 0 ? stall() : undefined
    quietLooks = open > 0 ? quietLooks + 1 : 0
    stalledLooks = stalled ? stalledLooks + 1 : 0

    // A retry that hangs is tried again when its time is up.
    const holdup = stalled ? { ...stalled, until: stalled.until ?? slowReply()?.until } : slowReply()
    reporter.heldUp?.(modelId, quietLooks >= LOOKS_BEFORE_HOLDUP ? holdup : undefined)

    // A slow reply is not worth a line in a log.
    if (stalled && stalledLooks % LOOKS_BETWEEN_NOTICES === LOOKS_BEFORE_NOTICE) reporter.info(stalled.message)
  }

  async function watched<Result>(call: () => Promise<Result>): Promise<Result> {
    const request = { sentAt: clock.now() }
    inFlight.add(request)

    try {
      const result = await call()
      failure = undefined
      quietLooks = 0
      stalledLooks = 0
      return result
    } catch (error) {
      if (error instanceof ProviderError && error.retryable) failure = error
      throw error
    } finally {
      inFlight.delete(request)
    }
  }

  const timer = setInterval(look, LOOK_EVERY_MS).unref()

  return {
    ...sender,

    send(request, call) {
      open++
      return sender.send(request, (signal) => watched(() => call(signal))).finally(() => open--)
    },

    close() {
      clearInterval(timer)
      reporter.heldUp?.(modelId, undefined)
      return sender.close()
    },
  }
}
