import type { FormatEntry } from '../../runtime/contracts/index.js'

export const appFormats: FormatEntry[] = []
