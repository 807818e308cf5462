// Reads the status of the working tree and of the translation branch, and chooses which to show.
import { sum } from '../../runtime/core/collections.js'
import type { ProjectStatus } from '../../runtime/runs/status.js'
import type { Activity } from '../runs/activity.js'
import { type Loaded, NEVER, useQuery } from '../service/live.js'
import { useAddress } from '../shell/address.js'

export interface ShownStatus {
  loaded: Loaded<ProjectStatus>
  isBranch: boolean
  /** Set when there is a translation branch to choose. */
  branchName: string | undefined
  /** A run has begun or ended since the figures were read. */
  isOutdated: boolean
  /** The status that a run's failures are compared with. */
  statusFor(publish: boolean): ProjectStatus | undefined
}

const translatedIn = (status: ProjectStatus | undefined): number =>
  sum(status?.coverage ?? [], ({ translated }) => translated)

export function useStatus({ runs, sparing }: Activity): ShownStatus {
  const { branch: chosen } = useAddress().parameters
  const tree = useQuery('project/status', runs && {}, sparing)
  const known = tree.value?.branch

  // Reading the branch costs more, and it only changes with its commit or with the sources.
  const version = JSON.stringify([known, tree.value?.coverage, tree.version])
  const branch = useQuery('project/status', known && { publish: true }, { version, follows: NEVER })

  // Unless the address says which, it is the one where the work is. That is not known until both are read.
  const isUnread = !branch.value && !branch.problem
  const hasTheWork = runs?.[0]?.selection.publish ?? (isUnread || translatedIn(branch.value) > translatedIn(tree.value))
  const isBranch = Boolean(known) && (chosen ? chosen === '1' : hasTheWork)

  return {
    loaded: isBranch ? branch : tree,
    isBranch,
    branchName: known?.name,
    isOutdated: tree.version !== sparing.version || (isBranch && branch.version !== version),
    statusFor: (publish) => (publish && known ? branch.value : tree.value),
  }
}
