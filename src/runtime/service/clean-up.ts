import * as z from 'zod'
import type { Workspace } from '../core/workspace.js'
import { applyRetention } from '../speech/sessions/retention.js'
import { CHECKPOINT_LIFETIME_MS } from '../translator/work.js'

export const cleanedSchema = z.object({
  checkpoints: z.number(),
  pacingRecords: z.number(),
  sessions: z.array(z.string()).describe('Deleted by their own retention setting'),
})

/** What was learned about a limit a week ago is no longer worth knowing. */
const PACING_LIFETIME_MS = 7 * 24 * 3600 * 1000
const LAPSED_LEASE_LIFETIME_MS = 24 * 3600 * 1000

export async function cleanUp(workspace: Workspace): Promise<z.output<typeof cleanedSchema>> {
  if (!workspace.hasStores()) return { checkpoints: 0, pacingRecords: 0, sessions: [] }

  const { checkpoints, pacing, leases } = await workspace.stores()
  await leases.deleteExpired(LAPSED_LEASE_LIFETIME_MS)

  return {
    checkpoints: await checkpoints.deleteOlderThan(CHECKPOINT_LIFETIME_MS),
    pacingRecords: await pacing.deleteUnusedFor(PACING_LIFETIME_MS),
    sessions: (await applyRetention(workspace)).deleted,
  }
}
