import type { FormatEntry } from '../../runtime/contracts/index.js'

export const formats: FormatEntry[] = [
  {
    name: 'gettext',
    extensions: ['.po', '.pot'],
    outputExtensions: { '.pot': '.po' },
    load: async () => (await import('./gettext/index.js')).gettext,
  },
  {
    name: 'json',
    extensions: ['.json', '.jsonc'],
    load: async () => (await import('./json/index.js')).json,
  },
  {
    name: 'arb',
    extensions: ['.arb'],
    load: async () => (await import('./json/index.js')).arb,
  },
  { name: 'yaml', extensions: ['.yml', '.yaml'], load: async () => (await import('./yaml/index.js')).yaml },
  {
    name: 'properties',
    extensions: ['.properties'],
    load: async () => (await import('./properties/index.js')).properties,
  },
  { name: 'fluent', extensions: ['.ftl'], load: async () => (await import('./fluent/index.js')).fluent },
  {
    name: 'android',
    extensions: ['.xml'],
    load: async () => (await import('./android/index.js')).android,
  },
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
  { name: 'resx', extensions: ['.resx', '.resw'], load: async () => (await import('./resx/index.js')).resx },
  {
    name: 'qt',
    extensions: ['.ts'],
    recognises: (text) => /^[\s\uFFFD]*</.test(text.slice(0, 100).replaceAll('\0', '')),
    load: async () => (await import('./qt/index.js')).qt,
  },
  {
    name: 'javascript',
    extensions: ['.js', '.mjs', '.cjs', '.ts', '.mts', '.cts'],
    load: async () => (await import('./javascript/index.js')).javascript,
  },
  { name: 'php', extensions: ['.php'], load: async () => (await import('./php/index.js')).php },
  { name: 'toml', extensions: ['.toml'], load: async () => (await import('./toml/index.js')).toml },
  {
    name: 'markdown',
    extensions: ['.md', '.markdown'],
    load: async () => (await import('./markdown/format.js')).markdown,
  },
  { name: 'mdx', extensions: ['.mdx'], load: async () => (await import('./markdown/mdx.js')).mdx },
  { name: 'srt', extensions: ['.srt'], load: async () => (await import('./subtitles/index.js')).srt },
  { name: 'vtt', extensions: ['.vtt'], load: async () => (await import('./subtitles/index.js')).vtt },
  { name: 'text', extensions: ['.txt'], load: async () => (await import('./text/index.js')).plainText },
]
