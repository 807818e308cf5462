// An outage or a provider's hint can hold a run for minutes. In silence, that looks like a hang.
import { ProviderError } from '../../contracts/index.js'
import type { Reporter } from '../../core/reporter.js'
import type { Sender } from './sender.js'

const LOOK_EVERY_MS = 5000
const LOOKS_BETWEEN_NOTICES = 6

/** Says why requests are waiting, whenever none has got through for a while. */
export function explainingWaits(sender: Sender, modelId: string, reporter: Reporter): Sender {
  let open = 0
  let inFlight = 0
  let stalledLooks = 0
  let failure: ProviderError | undefined

  function look(): void {
    // Waiting for a slow reply does not count as being held up.
    const isStalled = open > 0 && (failure !== undefined || inFlight === 0)
    stalledLooks = isStalled ? stalledLooks + 1 : 0
    // The first look may come just after a success.
    if (stalledLooks % LOOKS_BETWEEN_NOTICES !== 2) return

    reporter.info(
      failure
        ? `Waiting to try ${modelId} again. ${failure.message}`
        : `Waiting for the rate limit of ${modelId}, which all runs with this key share.`,
    )
  }

  async function watched<Result>(call: () => Promise<Result>): Promise<Result> {
    inFlight++
    try {
      const result = await call()
      failure = undefined
      stalledLooks = 0
      return result
    } catch (error) {
      if (error instanceof ProviderError && error.retryable) failure = error
      throw error
    } finally {
      inFlight--
    }
  }

  const timer = setInterval(look, LOOK_EVERY_MS).unref()

  return {
    ...sender,

    send(request, call) {
      open++
      return sender.send(request, () => watched(call)).finally(() => open--)
    },

    close() {
      clearInterval(timer)
      return sender.close()
    },
  }
}
