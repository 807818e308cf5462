// Keeps a list of locales, such as `po/LINGUAS`, up to date.
import { isUtf8 } from 'node:buffer'
import type { LocaleList } from '../../contracts/index.js'
import type { Destination } from '../delivery/destination.js'
import type { Target } from '../targets/target.js'
import { firstWith } from './ecosystem-finder.js'

export function localeListOf({ output, spelling, ecosystems }: Target): LocaleList | undefined {
  return firstWith(ecosystems, 'localeList')?.ecosystem.localeList?.({ output, spelling })
}

/** Ask only for a new output: a project may keep an unfinished translation out of its list on purpose. */
export function updatedLocaleList(
  target: Target,
  files: Pick<Destination, 'read'>,
): { path: string; bytes: Buffer } | undefined {
  const list = localeListOf(target)
  const before = list && files.read(list.path)
  if (!list || !before) return undefined

  const bytes = withLocales(before, [list])
  return bytes.equals(before) ? undefined : { path: list.path, bytes }
}

/**
 * Two locales that were added in one place conflict as lines. Where one side has done nothing but add targets, they are
 * added to the other. `lists` are the file's, one for each target.
 */
export function mergeLocaleLists(
  lists: readonly LocaleList[],
  { ancestor, ours, theirs }: Record<'ancestor' | 'ours' | 'theirs', Buffer>,
): Buffer | undefined {
  const names = (bytes: Buffer, list: LocaleList): boolean => withLocales(bytes, [list]).equals(bytes)

  const carry = (from: Buffer, to: Buffer): Buffer | undefined => {
    const added = lists.filter((list) => names(from, list) && !names(ancestor, list))
    return withLocales(ancestor, added).equals(from) ? withLocales(to, added) : undefined
  }
  return carry(ours, theirs) ?? carry(theirs, ours)
}

function withLocales(bytes: Buffer, lists: readonly LocaleList[]): Buffer {
  // Latin-1 gives back every byte, whatever the file's encoding is.
  const encoding = isUtf8(bytes) ? 'utf8' : 'latin1'
  const text = lists.reduce((before, list) => list.add(before), bytes.toString(encoding))

  return Buffer.from(text, encoding)
}
