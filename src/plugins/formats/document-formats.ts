import type { FormatEntry } from '../../runtime/contracts/index.js'

export const documentFormats: FormatEntry[] = [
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
