import type { XmlElement } from '@rgrove/parse-xml'
import { type Format, languageTag, localeKey, type Pair } from '../../../runtime/contracts/index.js'
import { keyedFormat } from '../keyed/format.js'
import { type Outline, withChildren } from '../keyed/outline.js'
import type { Rewrite, Sides } from '../keyed/syntax.js'
import {
  breakBefore,
  declaredEncoding,
  elementsOf,
  refuseNonXml,
  setAttribute,
  setContent,
  withNamespaces,
} from '../keyed/xml.js'
import { unwrapped } from '../lines.js'
import type { Edit } from '../splice.js'
import { spellInline } from './inline.js'
import { parseXliff, REVIEW_SUBSTATE, type XliffEntry, type XliffNode, type XliffSegment } from './tree.js'

type Xliff = Outline<XliffNode>

/** Declares the target language: on the root in XLIFF 2, and on each file in 1.2. */
function withLanguage(
  outline: Xliff,
  locale: string,
  needsIt: (declared: string | undefined, name: string) => boolean,
): Xliff {
  const patched = (entry: XliffEntry, name: string): XliffEntry => {
    const element = entry.node?.element
    if (!element || !needsIt(element.attributes[name], name)) return entry
    return { ...entry, patch: setAttribute(outline.text, element, name, languageTag(locale)) }
  }

  return outline.root.node?.element.attributes.version?.startsWith('2')
    ? { ...outline, root: patched(outline.root, 'trgLang') }
    : withChildren(outline, (file) => patched(file, 'target-language'))
}

function adapt({ source, target }: Sides<XliffNode>, { sourceLocale, locale }: Pair<Xliff>): Sides<XliffNode> {
  const adapted = withLanguage(source, locale, () => true)
  if (!target) return { source: adapted, target }

  // When each side has one <file> element, they match whatever their names, since tools choose those freely.
  const [only, second] = source.root.children ?? []
  const aligned =
    only && !second && target.root.children?.length === 1
      ? withChildren(target, (file) => ({ ...file, key: only.key }))
      : target

  // A target that began as a copy of its source declares that language, or none.
  const isCopied = (declared: string | undefined, name: string): boolean =>
    declared === undefined ? name === 'trgLang' : localeKey(declared) === localeKey(sourceLocale)
  return { source: adapted, target: withLanguage(aligned, locale, isCopied) }
}

function stateEdits({ file, draft }: Rewrite<XliffNode>, element: XmlElement, isOwn: boolean): Edit[] {
  if (element.name !== 'segment')
    return element.attributes.approved ? [setAttribute(file, element, 'approved', undefined)] : []
  if (isOwn && !draft && element.attributes.state === undefined) return []

  return [
    setAttribute(file, element, 'state', 'translated'),
    setAttribute(file, element, 'subState', draft ? REVIEW_SUBSTATE : undefined),
  ]
}

function targetEdits(
  rewrite: Rewrite<XliffNode>,
  element: XmlElement,
  { source, target }: XliffSegment,
  content: string,
): Edit[] {
  const { entry, model, file, draft, keepDraft, shift } = rewrite
  const hasState = element.name === 'trans-unit'
  const state = draft ? 'needs-review-translation' : 'translated'

  if (target && entry !== model) {
    const replaced = target.text.replace(/-(?=-)/g, '- ')
    const comment = {
      start: target.start,
      end: target.start,
      text: `<!-- Draft: ${replaced} -->${breakBefore(file, target)}`,
    }

    return [
      ...(keepDraft && target.text ? [comment] : []),
      ...(hasState && (draft || target.attributes.state) ? [setAttribute(file, target, 'state', state)] : []),
      setContent(file, target, content),
    ]
  }

  const space = source.attributes['xml:space'] === 'preserve' ? ' xml:space="preserve"' : ''
  const text = `<target${hasState ? ` state="${state}"` : ''}${space}>${content}</target>`
  if (target) return [{ start: target.start, end: target.end, text }]

  const { end } = elementsOf(element, 'seg-source')[0] ?? source
  return [{ start: end, end, text: shift(breakBefore(file, source)) + text }]
}

function edits(rewrite: Rewrite<XliffNode>): Edit[] {
  const { entry, model, file, key, text } = rewrite
  const wanted = model.node?.segment
  if (!entry.node?.segment || !wanted) return []

  const { element, segment } = entry.node
  return [
    ...(key === entry.key ? [] : [setAttribute(file, element, 'id', key)]),
    ...stateEdits(rewrite, element, entry !== model),
    { start: segment.source.start, end: segment.source.end, text: wanted.sourceXml },
    ...targetEdits(rewrite, element, segment, spellInline(text, wanted.original, segment.translation)),
  ]
}

const keyed = keyedFormat<XliffNode>({
  parse: parseXliff,
  explicitZero: true,
  adapt,
  edits,
  textsOf: ({ blank, node }) => [blank ? '' : (node?.segment?.translation.text ?? '')],
})

export const xliff: Format<Xliff> = {
  ...keyed,
  write: (pair, changes) => withNamespaces(keyed.write(pair, changes), pair),
  encodingOf: declaredEncoding,
  normalise: unwrapped,
  checkTranslation: refuseNonXml,
}
