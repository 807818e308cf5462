// A command that names its keys need not parse every file: a settled target's lockfile has a line for each of its units.
import { digest } from '../../core/digest.js'
import { unlessUnreadable } from '../../core/problems.js'
import type { Workspace } from '../../core/workspace.js'
import { FindingsCache } from '../../project/planning/findings-cache.js'
import type { Prepared } from '../../project/prepare.js'
import { keysWrittenAs } from './written-key.js'

/** The selected targets that may have one of these keys. All of them, if some key is a pattern or in no lockfile. */
export function keyHolders(workspace: Workspace, prepared: Prepared, keys: readonly string[]): Prepared['selected'] {
  const { selected, destination } = prepared
  if (keys.length === 0 || keys.some((key) => key.includes('*'))) return selected

  const findings = new FindingsCache(workspace, prepared)
  const unseen = new Set(keys)
  // A key may also be given as its id.
  const idsByKey = keys.map((key) => [key, [key, ...keysWrittenAs(key).map(digest)]] as const)

  const holders = selected.filter((target) => {
    const lock = unlessUnreadable(() => destination.read(target.lock))
    const held = idsByKey.filter(([, ids]) => ids.some((id) => lock?.includes(`\n${id} `)))
    for (const [key] of held) unseen.delete(key)

    return held.length > 0 || target.recording || !findings.get(target)?.isSettled
  })
  return unseen.size === 0 ? holders : selected
}
