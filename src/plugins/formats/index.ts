import type { FormatEntry } from '../../runtime/contracts/index.js'
import { appFormats } from './app-formats.js'
import { dataFormats } from './data-formats.js'
import { documentFormats } from './document-formats.js'

export const formats: FormatEntry[] = [...dataFormats, ...appFormats, ...documentFormats]
