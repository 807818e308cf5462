// Qt Linguist's .ts files. Each holds the source texts beside their translations.
import { type Form, type Format, languageOf, type Pair } from '../../../runtime/contracts/index.js'
import { keyedFormat } from '../keyed/format.js'
import { byKey, type Entry, withChildren } from '../keyed/outline.js'
import type { Sides } from '../keyed/syntax.js'
import { declaredEncoding, refuseNonXml, setAttribute } from '../keyed/xml.js'
import { applyEdits } from '../splice.js'
import { messageEdits } from './edits.js'
import { numerusForms } from './numerus.js'
import { parseCatalog, type QtCatalog, type QtEntry, type QtNode } from './tree.js'
import { followVanished } from './vanished.js'

const languageIn = ({ root }: QtCatalog): string | undefined => root.node?.element.attributes.language

/** lrelease takes the plural rules from this attribute. */
function withLanguage(catalog: QtCatalog, locale: string): QtCatalog {
  const { text, root } = catalog
  const patch = root.node && setAttribute(text, root.node.element, 'language', locale.replaceAll('-', '_'))

  return { text, root: { ...root, patch } }
}

/** A finished translation into the source language is the text to translate, as it is in projects that use ids. */
function worded(entry: QtEntry, wording: QtEntry | undefined): QtEntry {
  if (entry.role !== 'text' || !entry.node) return entry

  const texts = (!wording?.draft && wording?.node?.message?.texts) || []
  const text = texts[0] || entry.text
  const node = texts.length > 1 ? { ...entry.node, plural: texts.at(-1) } : entry.node

  if (text === entry.text && node === entry.node && text?.trim()) return entry

  return Object.assign({}, entry, { text, node, role: text?.trim() ? 'text' : 'fixed' } satisfies Partial<
    Entry<QtNode>
  >)
}

function adapt({ source, target }: Sides<QtNode>, { catalog, locale, sourceLocale }: Pair<QtCatalog>): Sides<QtNode> {
  const isInSourceLanguage = (declared = ''): boolean => languageOf(declared) === languageOf(sourceLocale)
  const hasWordings = !catalog?.sourceIsTranslation && isInSourceLanguage(languageIn(source))
  const wordings = byKey(hasWordings ? source.root.children : [])

  const template = withChildren(catalog && target ? target : source, (context) => {
    const messages = byKey(wordings.get(context.key)?.children)
    return { ...context, children: context.children?.map((entry) => worded(entry, messages.get(entry.key))) }
  })

  // A target that began as a copy of its source declares that language.
  const isCopy = target && isInSourceLanguage(languageIn(target)) && !isInSourceLanguage(locale)
  return { source: withLanguage(template, locale), target: isCopy ? withLanguage(target, locale) : target }
}

/** Messages that are back in the source take up their translations again, as lupdate would have them do. */
function withRevived(pair: Pair<QtCatalog>): Pair<QtCatalog> {
  const { source, target, catalog } = pair
  if (!target || catalog || !/vanished|obsolete/.test(target.text)) return pair

  const contexts = byKey(source.root.children)
  const edits = (target.root.children ?? []).flatMap(({ key, children = [] }) => {
    const [wanted, held] = [byKey(contexts.get(key)?.children), byKey(children)]

    return children.flatMap(({ node }) => {
      const { retiredKey, translation } = node?.message ?? {}
      if (retiredKey === undefined || !translation || !wanted.has(retiredKey) || held.has(retiredKey)) return []

      const type = translation.attributes.type === 'obsolete' ? 'unfinished' : undefined
      return setAttribute(target.text, translation, 'type', type)
    })
  })
  return edits.length > 0 ? { ...pair, target: parseCatalog(applyEdits(target.text, edits)) } : pair
}

function formsOf({ text = '', node }: QtEntry, locale: string): Form[] {
  return node?.message?.isPlural ? numerusForms(text, node.plural || text, locale) : [{ text }]
}

const keyed = keyedFormat<QtNode>({
  parse: parseCatalog,
  adapt,
  formsOf,
  edits: messageEdits,
  listsUntranslated: true,
  textsOf: (found, model, locale) => formsOf(model, locale).map((_, at) => found.node?.message?.texts[at] ?? ''),
})

export const qt: Format<QtCatalog> = {
  parse: keyed.parse,
  blocks: keyed.blocks,
  encodingOf: declaredEncoding,

  read(pair) {
    const revived = withRevived(pair)
    const reading = keyed.read(revived)
    followVanished(revived, reading.units)

    return revived === pair ? reading : { ...reading, outdated: true }
  },

  write: (pair, changes) => keyed.write(withRevived(pair), changes),

  // Control characters have a spelling here, as `<byte>`.
  checkTranslation: (text) => refuseNonXml(text.replace(/\p{Cc}/gu, '')),
}
