import type { FormatEntry } from '../../runtime/contracts/index.js'

export const dataFormats: FormatEntry[] = []
