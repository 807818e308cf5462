// How much of a limit the pacer uses once it has settled.
import type { Arrival, ProviderOptions } from './provider.js'
import { requestSizes, virtualWorld, type WorldOptions } from './world.js'

const MINUTE = 60_000
/** A limit that rises is only probed after a quiet minute, so settling takes up to three. */
const SETTLING_MINUTES = 3
const MEASURED_MINUTES = 4
/** Requests that each process keeps queued. */
const BACKLOG = 300

export interface Scenario extends WorldOptions {
  provider: Partial<ProviderOptions>
  processes?: number
  /** Applied once the pacer has settled on the first limits. */
  change?: Partial<ProviderOptions>
}

export function describeScenario({ provider, change, ...rest }: Scenario) {
  const list = (settings: object) =>
    Object.entries(settings).map(([name, value]) => `${name} ${JSON.stringify(value).replaceAll('"', '')}`)
  return [...list(provider), ...list(rest)].join(', ') + (change ? `, then ${list(change).join(', ')}` : '')
}

/** Of the tightest limit. */
function shareUsed(accepted: Arrival[], { rpm, tpm, slots }: ProviderOptions) {
  const perMinute = (amountOf: (arrival: Arrival) => number) =>
    accepted.reduce((total, arrival) => total + amountOf(arrival), 0) / MEASURED_MINUTES

  return Math.max(
    rpm && perMinute(() => 1) / rpm,
    tpm && perMinute(({ tokens }) => tokens) / tpm,
    slots && perMinute(({ busyMs }) => busyMs) / MINUTE / slots,
  )
}

export async function steadyState(scenario: Scenario) {
  const { time, provider, database, worker } = virtualWorld(scenario)
  const workers = Array.from({ length: scenario.processes ?? 1 }, () => worker())
  const sizes = requestSizes(5000, scenario.seed)
  let rank = 0

  async function keepSending(sender: (typeof workers)[number]) {
    for (;;) await sender.send(sizes[rank % sizes.length]!, rank++)
  }

  async function measure() {
    if (scenario.change) {
      await time.sleep(SETTLING_MINUTES * MINUTE)
      Object.assign(provider.options, scenario.change)
    }
    await time.sleep(SETTLING_MINUTES * MINUTE)
    const from = time.now()
    await time.sleep(MEASURED_MINUTES * MINUTE)
    return provider.arrivals.filter(({ at }) => at >= from)
  }

  const senders = workers.flatMap((sender) => Array.from({ length: BACKLOG }, () => keepSending(sender)))
  const arrivals = await time.run(Promise.race([measure(), ...senders]))
  await time.run(Promise.all(workers.map((sender) => sender.close())))

  const accepted = arrivals!.filter((arrival) => arrival.accepted)
  return {
    used: shareUsed(accepted, provider.options),
    rejected: 1 - accepted.length / arrivals!.length,
    updatesPerRequest: database.updates / provider.arrivals.length,
    heldBackBy: workers[0]!.heldBackBy(),
  }
}
