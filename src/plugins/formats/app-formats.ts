import type { FormatEntry } from '../../runtime/contracts/index.js'

export const appFormats: FormatEntry[] = [
  { name: 'android', extensions: ['.xml'], load: async () => (await import('./android/index.js')).android },
  { name: 'strings', extensions: ['.strings'], load: async () => (await import('./apple/strings.js')).strings },
  {
    name: 'stringsdict',
    extensions: ['.stringsdict'],
    load: async () => (await import('./apple/stringsdict.js')).stringsdict,
  },
  {
    name: 'xcstrings',
    extensions: ['.xcstrings'],
    holdsAllLocales: true,
    load: async () => (await import('./apple/xcstrings.js')).xcstrings,
  },
  { name: 'xliff', extensions: ['.xlf', '.xliff'], load: async () => (await import('./xliff/index.js')).xliff },
]
