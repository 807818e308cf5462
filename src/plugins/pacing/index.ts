import type { PacingEntry } from '../../runtime/contracts/index.js'

export const pacing: PacingEntry[] = [{ name: 'adaptive', load: () => import('./plugin.js') }]
