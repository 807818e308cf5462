import type { ProviderEntry } from '../../../runtime/contracts/index.js'
import { LANGUAGES } from './languages.js'

export const localEntry: ProviderEntry = {
  name: 'local',
  example: 'local',
  keyless: true,
  deterministic: true,
  languages: { from: ['en'], into: LANGUAGES.map(({ code }) => code) },
  load: async () => (await import('./index.js')).local,
}
