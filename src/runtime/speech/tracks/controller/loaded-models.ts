// An embedded model takes seconds to load and much memory to hold, so passes share one, and it outlasts them.
import Bottleneck from 'bottleneck'
import type { Clock, Provider, ProviderEntry } from '../../../contracts/index.js'
import { getOrCreate } from '../../../core/collections.js'
import { fingerprint } from '../../../core/digest.js'

const KEPT_MS = 5 * 60_000

interface Loaded {
  provider: Provider
  /** The requests of all passes take turns. */
  turns: Bottleneck
  users: number
  usedAt: number
}

export class LoadedModels {
  readonly #loaded = new Map<string, Loaded>()

  constructor(private readonly clock: Clock) {}

  /** The same provider, except that closing an embedded one leaves it loaded. */
  keeping(entry: ProviderEntry): ProviderEntry {
    const load: ProviderEntry['load'] = async () => {
      const plugin = await entry.load()

      return {
        connect: async (options) => {
          const fresh = await plugin.connect(options)
          return fresh.endpoint ? fresh : this.#share(fingerprint(options.name, options.model, options.settings), fresh)
        },
      }
    }
    return { ...entry, load }
  }

  /** Closes those that no pass has used for so long. */
  async closeIdle(forMs = KEPT_MS): Promise<void> {
    for (const [key, { provider, users, usedAt }] of this.#loaded) {
      if (users > 0 || Math.abs(this.clock.now() - usedAt) < forMs) continue

      this.#loaded.delete(key)
      await provider.close?.()
    }
  }

  async #share(key: string, fresh: Provider): Promise<Provider> {
    const loaded = getOrCreate(this.#loaded, key, () => ({
      provider: fresh,
      turns: new Bottleneck({ maxConcurrent: 1 }),
      users: 0,
      usedAt: 0,
    }))
    const { provider, turns } = loaded
    const isKept = (): boolean => this.#loaded.get(key) === loaded

    loaded.users++
    if (provider !== fresh) await fresh.close?.()

    return {
      secret: provider.secret,
      translate: (request, signal) =>
        turns
          .schedule(() => provider.translate(request, signal))
          .catch((error) => {
            // It may remember its failure, such as of a download, so the next pass gets a new one.
            if (isKept()) this.#loaded.delete(key)
            throw error
          }),
      close: async () => {
        loaded.usedAt = this.clock.now()
        if (--loaded.users === 0 && !isKept()) await provider.close?.()
      },
    }
  }
}
