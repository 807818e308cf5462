// Plain text, by paragraph. A paragraph that was wrapped by hand goes to the model as one line, and is wrapped again.
import { widthOf } from '../../../runtime/contracts/text-width.js'
import { joinLines } from '../../../runtime/contracts/writing-systems.js'
import { keylessFormat } from '../keyless/format.js'
import { localeFolderLayouts, localeSuffixLayouts } from '../keyless/layouts.js'
import { type Block, hasWords, paragraphsOf, type Slot, VERBATIM } from '../keyless/page.js'
import { wrap } from '../keyless/wrap.js'
import { lineFinder } from '../lines.js'
import { withStoreLimit } from './store-listings.js'

interface TextSlot extends Slot {
  /** Set if the paragraph is wrapped. */
  wrapping?: { width: number; indent: string }
}

/** Narrower lines are verse, an address or a list, whose breaks mean something. */
const NARROWEST_WRAP = 50
const WIDEST_WRAP = 120
const LIST_MARKER = /^([-*•+>]|\d+[.)])\s/

/** Whether each line ends only because the next word would not have fitted. */
function wrappingOf(lines: readonly string[]): TextSlot['wrapping'] {
  const width = lines.reduce((widest, line) => Math.max(widest, widthOf(line)), 0)
  if (lines.length < 2 || width < NARROWEST_WRAP || width > WIDEST_WRAP) return undefined

  const indent = /^[ \t]*/.exec(lines[1] ?? '')?.[0] ?? ''
  const isWrapped = lines.slice(1).every((line, at) => {
    const words = line.trim()
    const [nextWord = ''] = words.split(' ', 1)
    const isFull = widthOf(lines[at] ?? '') + 1 + widthOf(nextWord) > width * 0.9

    return isFull && line === indent + words && hasWords(words) && !LIST_MARKER.test(words)
  })
  return isWrapped && !lines.some((line) => /\S(\t| {3})/.test(line)) ? { width, indent } : undefined
}

function slotOf(paragraph: string, offset: number): TextSlot {
  const text = paragraph.trim()
  const start = offset + paragraph.length - paragraph.trimStart().length
  const span = { start, end: start + text.length }
  if (!hasWords(text)) return { ...span, role: VERBATIM, text, verbatim: true }

  const lines = paragraph.split(/\r\n?|\n/).map((line) => line.trimEnd())
  const wrapping = wrappingOf(lines)
  const joined = wrapping ? joinLines(lines.map((line) => line.trim())) : lines.join('\n').trim()

  return { ...span, role: 'text', text: joined, wrapping }
}

function withoutBlankLines(text: string): string {
  return paragraphsOf(text)
    .map(({ start, end }) => text.slice(start, end))
    .join('\n')
}

const paragraphs = keylessFormat<TextSlot>({
  parse(text, { path }) {
    const lineAt = lineFinder(text)
    const blocks = paragraphsOf(text).map(({ start, end }): Block<TextSlot> => {
      const slot = slotOf(text.slice(start, end), start)
      const markup = text.slice(start, slot.start)

      return { start, end, kind: 'paragraph', line: lineAt(start), slots: [slot], markup, splittable: !slot.verbatim }
    })
    return { text, path, blocks }
  },

  speller:
    ({ source, target }) =>
    (text, _host, { slot, place }) => {
      if (text === place?.text && target) return target.text.slice(place.start, place.end)
      if (text === slot.text) return source.text.slice(slot.start, slot.end)
      if (slot.wrapping === undefined || text.includes('\n')) return withoutBlankLines(text)

      const { width, indent } = slot.wrapping
      return withoutBlankLines(wrap(text, width - indent.length).join(`\n${indent}`))
    },

  // Most .txt files are not prose, so only those that already have translations are proposed.
  findLayouts: (paths, sourceLocale) =>
    [...localeFolderLayouts(paths, '.txt', sourceLocale), ...localeSuffixLayouts(paths, '.txt', sourceLocale)].filter(
      ({ locales }) => locales.length > 0,
    ),
})

export const plainText: typeof paragraphs = {
  ...paragraphs,
  read: (pair) => withStoreLimit(paragraphs.read(pair), pair),
}
