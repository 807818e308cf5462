import type { FormatEntry } from '../../runtime/contracts/index.js'

export const dataFormats: FormatEntry[] = [
  { name: 'json', extensions: ['.json', '.jsonc'], load: async () => (await import('./json/index.js')).json },
  { name: 'arb', extensions: ['.arb'], load: async () => (await import('./json/index.js')).arb },
  { name: 'yaml', extensions: ['.yml', '.yaml'], load: async () => (await import('./yaml/index.js')).yaml },
  {
    name: 'properties',
    extensions: ['.properties'],
    load: async () => (await import('./properties/index.js')).properties,
  },
  { name: 'fluent', extensions: ['.ftl'], load: async () => (await import('./fluent/index.js')).fluent },
]
