import type { ProviderEntry } from '../../runtime/contracts/index.js'

export const providers: ProviderEntry[] = []
