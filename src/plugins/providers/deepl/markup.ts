// DeepL carries XML tags through a translation. Each kept span travels as `<x i="0">…</x>`, and is put back from the
// source by its number. DeepL may move the text beside a tag into it, and lose the space before it.
import { parseXml, XmlElement, XmlText } from '@rgrove/parse-xml'
import type { RequestItem } from '../../../runtime/contracts/index.js'
import { piecesOf } from '../common/pieces.js'

export const KEPT_TAG = 'x'

/** XML cannot hold these, or would turn them into something else. */
const NOT_XML = /((?:(?![\t\n])[\p{Cc}\p{Cs}\uFFFE\uFFFF])+)/u
const QUOTE = /\p{Quotation_Mark}/u
/** Scripts in which a word is not joined to the one before it. */
const ENDS_IN_SPACED_WORD = /[\p{sc=Latin}\p{sc=Cyrillic}\p{sc=Greek}]$/u
const EDGES = /^([\s\p{Quotation_Mark}]*).*?([\s\p{Quotation_Mark}]*)$/su

export interface KeptSpan {
  original: string
  /** The tag's content. */
  shown: string
  /** The space, and perhaps an opening quote, that stood before the span in the source. */
  lead: string
}

export interface Marked {
  xml: string
  /** What each tag stands for, by its number. */
  kept: KeptSpan[]
}

const escapeXml = (text: string): string =>
  text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;')

/** The variables that may hold a plural form's number. If each shows it, the words agree whichever it is. */
function countersOf({ keep }: RequestItem): string[] {
  const variables = keep.flatMap(({ placeholder }) => (placeholder?.kind === 'variable' ? [placeholder] : []))
  const counts = variables.filter((variable) => variable.counts)
  const named = counts.filter(({ id }) => !/^\d/.test(id))

  return ([named, counts].find(({ length }) => length > 0) ?? variables).map(({ spelling }) => spelling)
}

/** Zero has wording of its own in many languages, so it stands for a form only when nothing else does. */
function sampleOf(plural: string): string | undefined {
  const samples = plural.match(/\d+(\.\d+)?/g) ?? []
  return samples.find((sample) => sample !== '0') ?? samples[0]
}

export function mark(item: RequestItem): Marked {
  const kept: KeptSpan[] = []
  const tag = (original: string, shown: string, lead = ''): string =>
    `<${KEPT_TAG} i="${kept.push({ original, shown, lead }) - 1}">${escapeXml(shown)}</${KEPT_TAG}>`

  // Shown a real number in the variable's place, DeepL can inflect the words around it for this plural form.
  const sample = item.plural && sampleOf(item.plural)
  const shownFor = (text: string): string =>
    sample ? countersOf(item).reduce((shown, counter) => shown.replace(counter, sample), text) : text

  const parts = piecesOf(item).flatMap((piece, place, pieces) => {
    if (piece.kept && !NOT_XML.test(piece.text)) {
      const lead = / \p{Quotation_Mark}?$/u.exec(pieces[place - 1]?.text ?? '')?.[0]
      return tag(piece.text, shownFor(piece.text), lead)
    }
    if (piece.kept) return tag(piece.text, '')

    return piece.text.split(NOT_XML).map((run, index) => (index % 2 === 0 ? escapeXml(run) : tag(run, '')))
  })

  return { xml: parts.join(''), kept }
}

/** Undefined for broken markup. A span that was lost or doubled is left for the runtime's checks to name. */
export function unmark(xml: string, kept: readonly KeptSpan[]): string | undefined {
  const parts = nodesOf(xml)?.map((node, index, nodes) => {
    if (node instanceof XmlText) return node.text
    if (!(node instanceof XmlElement) || node.name !== KEPT_TAG) return undefined

    const span = kept[Number(node.attributes.i)]
    const previous = nodes[index - 1]
    return span && restore(span, node.text, previous instanceof XmlText ? previous.text : '')
  })

  return parts?.every((part) => part !== undefined) ? parts.join('') : undefined
}

/** The span, with what DeepL moved into its tag, and the space that DeepL took from before it. */
function restore({ original, shown, lead }: KeptSpan, content: string, textBefore: string): string {
  const [before, after] = movedInto(content, shown)
  // A quote that the source lacks is an apostrophe, as in "l'".
  const startsWord = before === '' || (QUOTE.test(lead) && QUOTE.test(before.charAt(0)))
  const lostSpace = lead !== '' && startsWord && ENDS_IN_SPACED_WORD.test(textBefore)

  return (lostSpace ? ' ' : '') + before + original + after
}

function movedInto(content: string, shown: string): [before: string, after: string] {
  const start = content.indexOf(shown)
  if (start >= 0) return [content.slice(0, start), content.slice(start + shown.length)]

  // DeepL has rewritten the content, as it may a number, so only quotes and spaces can be told from it.
  const [, before = '', after = ''] = EDGES.exec(content) ?? []
  const [, ownBefore, ownAfter] = EDGES.exec(shown) ?? []
  return [ownBefore ? '' : before, ownAfter ? '' : after]
}

function nodesOf(xml: string): XmlElement['children'] | undefined {
  try {
    return parseXml(`<text>${xml}</text>`).root?.children
  } catch {
    return undefined
  }
}
