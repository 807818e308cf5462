// Rails and some others keep a file's messages under one key, the locale.
import { languageOf, localeKey } from '../../../runtime/contracts/index.js'
import { isKnownLocale } from '../paths.js'
import type { Edit } from '../splice.js'
import { type Entry, type Outline, withChildren } from './outline.js'
import type { Sides } from './syntax.js'

/** No file can spell this key. */
const ROOT = '\0locale'

const isLocale = ({ key, role, blank }: Entry): boolean => (role === 'group' || blank === true) && isKnownLocale(key)

export function findLocaleRoot<Node>({ root }: Outline<Node>, locale: string): Entry<Node> | undefined {
  const entries = root.children ?? []
  const groups = entries.filter(({ role }) => role === 'group')
  const exact = groups.find(({ key }) => localeKey(key) === localeKey(locale))

  if (exact) return entries.every(isLocale) ? exact : undefined
  return entries.length === 1
    ? groups.find((entry) => isLocale(entry) && languageOf(entry.key) === languageOf(locale))
    : undefined
}

/** People start a locale with its key alone. */
function findEmptyRoot<Node>({ root }: Outline<Node>, locale: string): Entry<Node> | undefined {
  return root.children?.find(({ key, role }) => role === 'value' && localeKey(key) === localeKey(locale))
}

/** Makes the two roots match, and has `rename` spell the target's locale where the source's stands. */
export function alignLocaleRoots<Node>(
  { source, target }: Sides<Node>,
  { sourceLocale, locale }: { sourceLocale: string; locale: string },
  rename: (entry: Entry<Node>, key: string) => Edit,
): Sides<Node> {
  const sourceRoot = findLocaleRoot(source, sourceLocale)
  if (!sourceRoot) return { source, target }

  const rooted = (outline: Outline<Node>, root: Entry<Node> | undefined, renamed: boolean): Outline<Node> =>
    withChildren(outline, (entry) => {
      if (entry === root) return { ...entry, key: ROOT, label: '', patch: renamed ? rename(entry, locale) : undefined }
      return entry.role === 'group' && isLocale(entry) ? { ...entry, role: 'ignored' } : entry
    })

  // A target that began as a copy of its source may still have the source's root.
  const targetRoot =
    target && (findLocaleRoot(target, locale) ?? findLocaleRoot(target, sourceLocale) ?? findEmptyRoot(target, locale))
  const isCopy = targetRoot?.key === sourceRoot.key

  return { source: rooted(source, sourceRoot, true), target: target && rooted(target, targetRoot, isCopy) }
}
