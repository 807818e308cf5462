import type { Pair } from '../../contracts/index.js'
import { cueLimitsOf } from '../../core/config/subtitles.js'
import type { Destination } from '../delivery/destination.js'
import { salvageLock } from '../locks/lockfile.js'
import { lockPath, type Target } from '../targets/target.js'
import { wasTranscribed } from '../transcript-state.js'

/** Unless `recut` is set, only subtitles that Dragoman made are cut anew. Anyone else's keep their times. */
export function subtitleOptions(
  { policy, recording, wasExported }: Target,
  source: Buffer,
  files: Pick<Destination, 'read'>,
): Pair<unknown>['subtitles'] {
  function isDragomans(): boolean {
    const lock = recording && files.read(lockPath(recording, policy.brief.sourceLocale))
    return salvageLock(lock?.toString() ?? '').some(wasTranscribed) || Boolean(wasExported?.(source.toString()))
  }

  return { limits: cueLimitsOf(policy.subtitles), isRecut: () => policy.subtitles.recut ?? isDragomans() }
}
