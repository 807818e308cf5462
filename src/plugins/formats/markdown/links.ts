// Links, images and imports, as they must read from where the translation is written.
import { posix } from 'node:path'
import { unescape as unescapePath } from 'node:querystring'
import type { Form, Pair, Span } from '../../../runtime/contracts/index.js'
import { isSourceLocale } from '../keyless/layouts.js'
import { mapSlots, type Page } from '../keyless/page.js'
import { translatedFolder } from '../paths.js'
import { matchesOf } from '../patterns.js'
import type { Edit } from '../splice.js'
import { type Localising, settingEdit } from './settings.js'
import { editMasked, type MarkdownSlot } from './slot.js'

const PATHS = new RegExp(
  [
    String.raw`\](?:\(|:)\s?<([^<>\n]+)>`,
    String.raw`\]\(\s?([^\s()<]+(?:\([^\s()]*\)[^\s()]*)?)`,
    String.raw`^[ \t>]*\[(?!\^)[^[\]\n]+\]:\s*([^\s<]+)`,
    String.raw`(?<![:\w-])src[sS]et=["']([^"'<>]+)`,
    String.raw`(?<![:\w-])(?:src|href|poster)=["']([^"'\n]+)`,
    String.raw`\b(?:from |import |import\(|require\()["'](\.{1,2}\/[^"'\n]*)`,
    String.raw`(?:^<<< |^[ \t]*[\w-]+: ["']?)(\.{1,2}\/[^\s"'{]*)`,
    String.raw`(?<![:\w-])(?:link|to)=["'](\/[^"'\n]*)`,
    String.raw`<!-- ?@include: ?((?:(?!-->)[^\s"'{])+)`,
  ].join('|'),
  'dgm',
)
const NOT_RELATIVE = /^(?:[a-z][a-z\d+.-]*:|[/#?@~$]|www\.)|[{}]/i
/** An address runs to the next space, less any commas at its end. What follows it, up to a comma, is its size. */
const SRCSET_CANDIDATE = /([^\s,](?:\S*[^\s,])?)(,+|[^,]*)/g
const CODE = /^(?:`|<(?:code|pre|kbd)\b)/
const PAGE = /\.(?:mdx?|markdown)$/i

function rebaser(
  sourcePath: string,
  targetPath: string,
  outputOf: Pair<unknown>['outputOf'],
): (link: string, isImport: boolean) => string {
  const [from, to] = [sourcePath, targetPath].map((path) => posix.dirname(path)) as [string, string]
  // A page at the top, such as a README, stands alone.
  const folder = from === '.' ? undefined : translatedFolder(sourcePath, targetPath)
  const isContentFolder = `/${folder}`.includes('/content/')

  return (link, isImport) => {
    if (NOT_RELATIVE.test(link)) return link

    const [path = ''] = link.split(/[#?]/, 1)
    const original = posix.join(from, path)

    // Without an extension, a link is one of the site's routes, and an import is a module.
    const isRoute = /^(|\.html)$/.test(posix.extname(path)) && !isImport
    const isInside = folder !== undefined && `${original}/`.startsWith(folder || `${from.split('/')[0]}/`)
    if (isRoute && (isInside || isContentFolder)) return link

    // A link to a page leads to its translation, if it has one.
    const translation = PAGE.test(path) ? outputOf?.(unescapePath(original)) : undefined
    const resolved =
      translation === undefined ? original : original.includes('%') ? encodeURI(translation) : translation
    if (resolved === posix.join(to, path)) return link

    const relative = posix.join(posix.relative(`/${to}`, '/'), resolved)
    const shortest = resolved.startsWith('..') ? relative : posix.relative(`/${to}`, `/${resolved}`) || '.'
    const start = path.startsWith('.') && !shortest.startsWith('.') ? './' : ''
    const end = path.endsWith('/') && !shortest.endsWith('/') ? '/' : ''
    return start + shortest + end + link.slice(path.length)
  }
}

/** A path in a slot's markup. `markup` is all that its pattern matched. */
interface Reference extends Span {
  markup: string
  link: string
}

type Rebase = ReturnType<typeof rebaser>

function referencesIn(slot: MarkdownSlot): Reference[] {
  const spans: readonly Span[] = slot.masks ?? [{ start: 0, end: slot.text.length }]
  const references: Reference[] = []

  for (const { start, end } of slot.literal ? [] : spans) {
    const piece = slot.text.slice(start, end)

    for (const { 0: markup, indices } of CODE.test(piece) ? [] : matchesOf(piece, PATHS)) {
      const [from = 0, to = 0] = indices?.slice(1).find(Boolean) ?? []
      references.push({ start: start + from, end: start + to, markup, link: piece.slice(from, to) })
    }
  }
  return references
}

function editsOf(references: readonly Reference[], change: (reference: Reference) => string): Edit[] {
  return references
    .map((reference) => ({ start: reference.start, end: reference.end, text: change(reference) }))
    .filter(({ text }, at) => text !== references[at]?.link)
}

const isImport = ({ markup }: Reference): boolean => /^(from|import|require)/.test(markup)

/** The first release took a `srcset` for one path, and left links from the root and settings as they were. */
function formerFormOf(slot: MarkdownSlot, references: readonly Reference[], rebase: Rebase): Form {
  const known = slot.language ? [] : references.filter(({ markup }) => !markup.startsWith('srcSet'))
  const edits = editsOf(known, (reference) => rebase(reference.link, isImport(reference)))

  return editMasked(slot.text, slot.masks ?? [], edits)
}

export function withLocalLinks(source: Page<MarkdownSlot>, targetPath: string, pair: Localising): Page<MarkdownSlot> {
  // Hugo resolves links as URLs, and shares a page's images between its languages.
  const hugoLanguage = /(?:^|\/)(?<!src\/)content\/([^/]+)\//.exec(source.path)?.[1]
  const isHugo = hugoLanguage !== undefined && isSourceLocale(hugoLanguage, pair.sourceLocale)
  const staysPut = isHugo || posix.dirname(source.path) === posix.dirname(targetPath)

  const rebase: Rebase = staysPut ? (link) => link : rebaser(source.path, targetPath, pair.outputOf)
  const fromRoot = (link: string): string => pair.site?.localLink(link) ?? link

  function localLink(reference: Reference): string {
    const { markup, link } = reference
    if (/^srcset/i.test(markup)) return link.replace(SRCSET_CANDIDATE, (_, path, size) => rebase(path, false) + size)

    return /^\/(?!\/)/.test(link) && !/^(src|<)/.test(markup) ? fromRoot(link) : rebase(link, isImport(reference))
  }

  function localise(slot: MarkdownSlot): MarkdownSlot {
    const references = referencesIn(slot)
    const setting = settingEdit(slot, pair, fromRoot)
    const edits = setting ? [setting] : editsOf(references, localLink)
    if (edits.length === 0) return slot

    const { text, masks } = editMasked(slot.text, slot.masks ?? [], edits)
    const former = formerFormOf(slot, references, rebase)
    return {
      ...slot,
      localText: text,
      masks: slot.masks && masks,
      formerForm: former.text === text ? undefined : former,
    }
  }
  return mapSlots(source, localise)
}
