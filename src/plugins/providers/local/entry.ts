import type { ProviderEntry } from '../../../runtime/contracts/index.js'

export const localEntry: ProviderEntry = {
  name: 'local',
  example: 'local',
  keyless: true,
  load: async () => (await import('./index.js')).local,
}
