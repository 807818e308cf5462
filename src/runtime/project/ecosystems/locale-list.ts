import { isUtf8 } from 'node:buffer'
import type { Destination } from '../delivery/destination.js'
import type { Target } from '../targets/target.js'
import { firstWith } from './ecosystem-finder.js'

/**
 * The list of locales, such as `po/LINGUAS`, with a target's in it. Ask only for a new output: a project may keep an
 * unfinished translation out of its list on purpose.
 */
export function updatedLocaleList(
  { output, spelling, ecosystems }: Target,
  files: Pick<Destination, 'read'>,
): { path: string; bytes: Buffer } | undefined {
  const list = firstWith(ecosystems, 'localeList')?.ecosystem.localeList?.({ output, spelling })
  const before = list && files.read(list.path)
  if (!list || !before) return undefined

  // Latin-1 gives back every byte, whatever the file's encoding is.
  const encoding = isUtf8(before) ? 'utf8' : 'latin1'
  const bytes = Buffer.from(list.add(before.toString(encoding)), encoding)

  return bytes.equals(before) ? undefined : { path: list.path, bytes }
}
