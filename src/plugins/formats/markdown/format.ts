import type { Change, Format } from '../../../runtime/contracts/index.js'
import { type Aligned, keylessFormat } from '../keyless/format.js'
import { hasWords, type Page, roleOf } from '../keyless/page.js'
import type { Speller } from '../keyless/write.js'
import { unwrapped } from '../lines.js'
import { Anchors, hasStalePins } from './anchors.js'
import { fitMarkup } from './attributes.js'
import { withHeadingIds, withLockedHeadings } from './escaped-ids.js'
import { findFenceFaults } from './fences.js'
import { fit, whyUnfit } from './fit.js'
import { findDoubledKeys } from './front-matter-faults.js'
import { spellValue } from './front-matter-values.js'
import { findLayouts } from './layouts.js'
import { withLocalLinks } from './links.js'
import { parsePage } from './parse.js'
import type { MarkdownSlot } from './slot.js'
import { type Flavour, MARKDOWN } from './tree.js'

const MISPLACED = 'keep the tags in order, with one line of text inside each pair, and use no straight quotes'

/** Formatters wrap lines, choose between `_` and `*`, and add or drop escapes. */
function normalise(text: string): string {
  return unwrapped(text)
    .replace(/\\([!-/:-@[-`{-~])/g, '$1')
    .replace(/(?<![\p{L}\p{N}_])_+|(?<!_)_+(?![\p{L}\p{N}_])/gu, (run) => '*'.repeat(run.length))
}

function speller(
  pages: Aligned<MarkdownSlot>,
  changes: ReadonlyMap<string, Change>,
  flavour: Flavour,
): Speller<MarkdownSlot> {
  const anchors = new Anchors(pages, changes)

  return (given, host, match) => {
    const { slot, place } = match
    const text = host.heading?.formerText === undefined ? given : given.replace(/\s*\\$/, '')
    const rawOf = (own: MarkdownSlot): string =>
      (own === slot ? pages.source : pages.target)?.text.slice(own.start, own.end) ?? ''
    const original = [place, slot].find((own) => own?.text === text && own.indent === host.indent)

    if (slot.literal) return text
    if (original && !slot.heading) return original === slot ? anchors.relink(rawOf(slot)) : rawOf(original)
    if (slot.language && host.language) return spellValue(text, rawOf(host), host.language)
    // The target has no text under this key, so its slot is the whole line.
    if (slot.language) return `${/^[^:=]*[:=]/.exec(host.text)?.[0]} ${spellValue(text, '', slot.language)}`
    if (slot.masks === undefined) return anchors.relink(text)

    const form = { text: slot.localText ?? slot.text, masks: slot.masks }
    if (slot.role === 'markup') return anchors.relink(fitMarkup(text, form) ?? text)

    const fitted = slot.verbatim ? text : fit(text, form, slot.role, flavour)
    return anchors.relink(fitted).replaceAll('\n', `\n${host.indent ?? ''}`) + anchors.pinsFor(text, host, match)
  }
}

export function markdownFormat(flavour: Flavour): Format<Page<MarkdownSlot>> {
  return keylessFormat<MarkdownSlot>({
    parse: (text, { path }) => parsePage(text, path, flavour),

    prepare({ source, target, targetPath = target?.path ?? source.path, ...pair }) {
      const pages = {
        source: withLocalLinks(withLockedHeadings(source, pair.locked, 'source'), targetPath, pair),
        target: target && withLockedHeadings(target, pair.locked, 'target'),
      }
      return pair.site?.needsHeadingIds ? withHeadingIds(pages) : pages
    },

    speller: (pages, changes) => speller(pages, changes, flavour),
    isStale: hasStalePins,
    normalise,

    checkTranslation(text, form, { key }) {
      if (roleOf(key) === 'markup') return fitMarkup(text, form) ? undefined : MISPLACED
      if (roleOf(key) !== 'meta') return whyUnfit(text, form, roleOf(key), flavour)
      if (text.includes('```') && !form.text.includes('```')) return 'it is wrapped in a code fence'
      return hasWords(text) ? undefined : 'it has no words'
    },

    findFaults: ({ source, target }) => [
      ...findDoubledKeys(source, target),
      ...findFenceFaults(source.text, target?.text ?? ''),
    ],

    findLayouts: (paths, sourceLocale) =>
      findLayouts(paths, flavour.mdx ? '.mdx' : '.md', sourceLocale).map((layout) => ({
        ...layout,
        documents: true,
      })),
  })
}

export const markdown = markdownFormat(MARKDOWN)
