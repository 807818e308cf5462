import type { ProviderEntry } from '../../runtime/contracts/index.js'
import { localEntry } from './local/entry.js'
import { type HostedProvider, SERVICES } from './services.js'

type Load = ProviderEntry['load']

const openaiCompatible: Load = async () => (await import('./openai/index.js')).openaiCompatible

const OWN_APIS: Record<string, Load> = {
  anthropic: async () => (await import('./anthropic.js')).anthropic,
  deepl: async () => (await import('./deepl/index.js')).deepl,
}

const hosted = Object.entries<HostedProvider>(SERVICES).map(
  ([name, { example, keyVariable, fallbackKeyVariable, deterministic }]): ProviderEntry => ({
    name,
    example,
    keyVariable,
    fallbackKeyVariable,
    deterministic,
    load: OWN_APIS[name] ?? openaiCompatible,
  }),
)

/** `init` takes the first whose key is set. */
export const providers: ProviderEntry[] = [
  ...hosted,
  localEntry,
  { name: 'pseudo', example: 'pseudo', pseudo: true, load: async () => (await import('./pseudo.js')).pseudo },
  { name: 'custom', example: 'custom/model', custom: true, load: openaiCompatible },
]
