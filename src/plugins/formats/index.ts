import type { FormatEntry } from '../../runtime/contracts/index.js'
import { appFormats } from './app-formats.js'
import { dataFormats } from './data-formats.js'
import { documentFormats } from './document-formats.js'

const gettext: FormatEntry = {
  name: 'gettext',
  extensions: ['.po', '.pot'],
  outputExtensions: { '.pot': '.po' },
  load: async () => (await import('./gettext/index.js')).gettext,
}

export const formats: FormatEntry[] = [gettext, ...dataFormats, ...appFormats, ...documentFormats]
