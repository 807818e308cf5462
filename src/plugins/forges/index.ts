import type { ForgeEntry } from '../../runtime/contracts/index.js'

export const forges: ForgeEntry[] = []
