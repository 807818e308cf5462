// A string resource's content, as Android's resource compiler reads it.
import { XmlCdata, XmlElement, XmlText } from '@rgrove/parse-xml'
import type { Span } from '../../../runtime/contracts/index.js'
import { escapeXml, innerOf, isWellFormed, NOT_XML } from '../keyed/xml.js'
import { masksOf, matchesOf, occurrencesOf, unicodeEscape } from '../patterns.js'

export interface StyledText {
  /** With styling tags as they are spelled, and without `<xliff:g>`. */
  text: string
  masks?: Span[]
  /** The names of its styling tags. Any other `<` in the text was escaped. */
  tags: Set<string>
  /** The XML for parts of the text that are not spelled the usual way: `<xliff:g>` elements and the file's entities. */
  spellings: Map<string, string>
  /** It has an apostrophe that is neither escaped nor between quotes. */
  hasBareApostrophe?: boolean
  /** It is read by Compose Multiplatform. */
  compose?: boolean
}

/** An escape, a quote, white space, or words with single spaces between them. */
const PIECE = /\\(u[\da-fA-F]{4}|.?)|"|([ \t\n\r]+)|[^\\" \t\n\r]+(?: [^\\" \t\n\r]+){0,100}/gs
const COMPOSE_ESCAPE = /\\(u[\da-fA-F]{4}|[nt\\])/g
const CONTROLS: Record<string, string> = { n: '\n', t: '\t' }
const ESCAPES: Record<string, string> = { '\\': '\\\\', "'": "\\'", '"': '\\"', '\n': '\\n', '\t': '\\t' }
const NEEDS_ESCAPE = new RegExp(`[\\\\'"\\n\\t\\r]|(?<= ) |${NOT_XML.source}`, 'gu')
const OWN_ENTITY = /&(?!(?:amp|lt|gt|quot|apos);)[A-Za-z_][\w.-]*;/g
const TAG = /<\/?([A-Za-z][\w:-]*)(?:\s[^<>]*)?\/?>/g
const STYLE_TAG = /^(a|annotation|b|big|br|cite|del|dfn|em|font|i|li|s|small|strike|strong|sub|sup|tt|u|ul)$/
/** The runtime checks these itself, and lets a form for one number leave them out. */
const VARIABLE = /^(%(\d+\$)?[-#+ 0,(]*\d*(\.\d+)?[a-zA-Z]|\{\w+\}|#)$/

export function readContent(file: string, element: XmlElement): StyledText {
  const content: StyledText = { text: '', tags: new Set(), spellings: new Map() }
  const masks: Span[] = []
  let quoted = false
  let spaceWaits = false

  function append(text: string): void {
    content.text += spaceWaits && content.text ? ` ${text}` : text
    spaceWaits = false
  }

  function readText(raw: string): void {
    for (const [piece, escaped, space] of matchesOf(raw, PIECE)) {
      if (escaped === undefined && !quoted && piece.includes("'")) content.hasBareApostrophe = true

      if (escaped !== undefined) append(unescaped(escaped))
      else if (piece === '"') quoted = !quoted
      else if (space && !quoted) spaceWaits = true
      else append(piece)
    }
  }

  function readElement(child: XmlElement): void {
    const { start, end } = innerOf(file, child) ?? { start: child.end, end: child.end }
    const [open, close] = [file.slice(child.start, start), file.slice(end, child.end)]
    const before = content.text.length

    if (!child.name.endsWith(':g')) {
      content.tags.add(child.name)
      append(open)
      readChildren(child)
      if (close) append(close)
      return
    }

    readChildren(child)
    const kept = content.text.slice(before).trim()
    if (!kept || child.children.some((inner) => inner instanceof XmlElement)) return

    const at = content.text.lastIndexOf(kept)
    content.spellings.set(kept, open + escapeXml(escapeText(kept)) + close)
    if (!VARIABLE.test(kept)) masks.push({ start: at, end: at + kept.length })
  }

  function readChildren(parent: XmlElement): void {
    for (const child of parent.children) {
      if (child instanceof XmlElement) readElement(child)
      if (!(child instanceof XmlText)) continue

      readText(child.text)
      if (child instanceof XmlCdata || !child.text.includes('&')) continue
      for (const [entity] of file.slice(child.start, child.end).matchAll(OWN_ENTITY))
        content.spellings.set(entity, entity)
    }
  }

  readChildren(element)
  if (content.spellings.size === 0) return content

  const isFree = ({ start, end }: Span): boolean => masks.every((mask) => end <= mask.start || start >= mask.end)
  const entities = (masksOf(content.text, OWN_ENTITY) ?? []).filter(
    (span) => isFree(span) && content.spellings.has(content.text.slice(span.start, span.end)),
  )
  const all = [...masks, ...entities].sort((a, b) => a.start - b.start)
  return { ...content, masks: all.length > 0 ? all : undefined }
}

/** Compose Multiplatform knows no quoting, and shows the backslash of `\'`. */
export function readComposeContent(element: XmlElement): StyledText {
  const text = element.text.replace(COMPOSE_ESCAPE, (_, escaped: string) => unescaped(escaped))
  return { text, tags: new Set(), spellings: new Map(), compose: true }
}

function unescaped(escaped: string): string {
  return escaped.length === 5
    ? String.fromCharCode(Number.parseInt(escaped.slice(1), 16))
    : (CONTROLS[escaped] ?? escaped)
}

function escapeText(text: string): string {
  return text.replace(NEEDS_ESCAPE, (character) => ESCAPES[character] ?? unicodeEscape(character))
}

/** Spaces at the ends would be trimmed, and a leading `@` or `?` would make a reference. */
function escapeEnds(xml: string): string {
  return xml.replace(/^[@?]/, '\\$&').replace(/^ | $/g, unicodeEscape)
}

/** Spells a translation of `source`, to stand in place of `old`, whose XML is `oldXml`. */
export function spellContent(text: string, source: StyledText, old: StyledText, oldXml: string): string {
  if (source.compose) return escapeXml(text.replace(/[^'" ]+/g, escapeText))

  if (oldXml.trimStart().startsWith('<![CDATA[') && source.tags.size + source.spellings.size === 0) {
    return `<![CDATA[${escapeEnds(escapeText(text)).replaceAll(']]>', ']]\\u003E')}]]>`
  }

  const isMarkup = (name: string): boolean =>
    source.tags.has(name) || (!source.text.includes(`<${name}`) && (old.tags.has(name) || STYLE_TAG.test(name)))
  let withTags = ''
  let offset = 0

  for (const { index, 0: tag, 1: name = '' } of text.matchAll(TAG)) {
    if (!isMarkup(name)) continue
    withTags += spellRun(text.slice(offset, index), source) + tag
    offset = index + tag.length
  }
  withTags += spellRun(text.slice(offset), source)

  const hasTags = offset > 0 && isWellFormed(withTags)
  const xml = hasTags || offset === 0 ? withTags : spellRun(text, source)
  return !hasTags && /^".*"$/s.test(oldXml) ? `"${escapeEnds(xml)}"` : escapeEnds(xml)
}

function spellRun(text: string, { spellings }: StyledText): string {
  const plain = (start: number, end?: number): string => escapeXml(escapeText(text.slice(start, end)))
  let xml = ''
  let offset = 0

  for (const { start, end } of occurrencesOf(text, spellings.keys())) {
    xml += plain(offset, start) + spellings.get(text.slice(start, end))
    offset = end
  }
  return xml + plain(offset)
}
