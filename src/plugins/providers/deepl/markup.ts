// DeepL follows no instructions, but it carries XML tags through a translation. Each kept span travels as
// `<x i="0">…</x>`, and is put back from the source by its number, whatever DeepL did to the tag's content.
import { parseXml, XmlElement, XmlText } from '@rgrove/parse-xml'
import type { RequestItem } from '../../../runtime/contracts/index.js'
import { piecesOf } from '../common/pieces.js'

export const KEPT_TAG = 'x'

/** XML cannot hold these, or would turn them into something else. */
const NOT_XML = /((?:(?![\t\n])[\p{Cc}\p{Cs}\uFFFE\uFFFF])+)/u
const INTEGER_DIRECTIVE = /^%(\d+\$|\(\w+\))?l{0,2}[diu]$/
const NAMED_COUNT = /^[%$]?[({]+\s*(n|num|number|count|counter)\s*[)}]+s?$/i
const VARIABLE = /^[%${]/

export interface Marked {
  xml: string
  /** What each tag stands for, by its number. */
  kept: string[]
}

const escapeXml = (text: string): string =>
  text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;')

/** The variable that holds a plural form's number, where only one can be meant. */
function counterOf({ text, keep }: RequestItem): string | undefined {
  const variables = [...new Set(keep.map(({ start, end }) => text.slice(start, end)))].filter((span) =>
    VARIABLE.test(span),
  )

  return [NAMED_COUNT, INTEGER_DIRECTIVE, VARIABLE]
    .map((pattern) => variables.filter((variable) => pattern.test(variable)))
    .find((candidates) => candidates.length === 1)?.[0]
}

/** Zero has wording of its own in many languages, so it stands for a form only when nothing else does. */
function sampleOf(plural: string): string | undefined {
  const samples = plural.match(/\d+(\.\d+)?/g) ?? []
  return samples.find((sample) => sample !== '0') ?? samples[0]
}

export function mark(item: RequestItem): Marked {
  const kept: string[] = []
  const tag = (original: string, shown: string): string =>
    `<${KEPT_TAG} i="${kept.push(original) - 1}">${escapeXml(shown)}</${KEPT_TAG}>`

  // Shown a real number in the variable's place, DeepL can inflect the words around it for this plural form.
  const sample = item.plural && sampleOf(item.plural)
  const counter = sample ? counterOf(item) : undefined

  const parts = piecesOf(item).flatMap((piece) => {
    if (piece.kept && !NOT_XML.test(piece.text)) {
      return tag(piece.text, sample && counter ? piece.text.replace(counter, sample) : piece.text)
    }
    if (piece.kept) return tag(piece.text, '')

    return piece.text.split(NOT_XML).map((run, index) => (index % 2 === 0 ? escapeXml(run) : tag(run, '')))
  })

  return { xml: parts.join(''), kept }
}

/** Undefined for broken markup. A span that was lost or doubled is left for the runtime's checks to name. */
export function unmark(xml: string, kept: readonly string[]): string | undefined {
  const parts = nodesOf(xml)?.map((node) => {
    if (node instanceof XmlText) return node.text
    return node instanceof XmlElement && node.name === KEPT_TAG ? kept[Number(node.attributes.i)] : undefined
  })

  return parts?.every((part) => part !== undefined) ? parts.join('') : undefined
}

function nodesOf(xml: string): XmlElement['children'] | undefined {
  try {
    return parseXml(`<text>${xml}</text>`).root?.children
  } catch {
    return undefined
  }
}
