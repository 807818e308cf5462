import type { ProviderEntry } from '../../runtime/contracts/index.js'
import { SERVICES, type Service } from './services.js'

type Load = ProviderEntry['load']

const openaiCompatible: Load = async () => (await import('./openai/index.js')).openaiCompatible

const hosted = Object.entries<Service>(SERVICES)
  .filter(([name]) => name !== 'anthropic' && name !== 'deepl')
  .map(([name, { example, keyVariable }]): ProviderEntry => ({ name, example, keyVariable, load: openaiCompatible }))

/** `init` takes the first whose key is set. */
export const providers: ProviderEntry[] = [
  ...hosted,
  { name: 'pseudo', example: 'pseudo', pseudo: true, load: async () => (await import('./pseudo.js')).pseudo },
  { name: 'custom', example: 'custom/model', custom: true, load: openaiCompatible },
]
