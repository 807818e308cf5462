import type { Span } from '../../contracts/index.js'

export interface Found extends Span {
  /** What a translation must repeat. */
  text: string
}

/** A tag has no attributes, or at least one with a value: "<no name>" is prose. */
const TAG = /<\/?[A-Za-z0-9][\w:.-]{0,80}(?:\s[^<>=]{0,200}=[^<>]{0,2000}|\s{0,4}\/?)>/g
const PROSE_ATTRIBUTE = /\b(title|alt|placeholder|aria-label)\s*=\s*("[^"]*"|'[^']*')/g
const LINK_ATTRIBUTE = /\bhref\s*=\s*(?:"[^"<>]*"|'[^'<>]*')/g
const URL_PATTERN = /\b(?:https?|ftp):\/\/[\w\-.~:/?#@!$&*+,;=%]{1,2000}/g
const ENTITY = /&(?:[a-z]{2,10}|#x?[\da-f]{1,6});/gi
const VOID_TAG = /^(br|hr|img|input|wbr)$/i
/** These are tags even with no end. Any other lone word in brackets is prose, as in "usage: pack <file>". */
const SURE_TAG =
  /^(\d+|mx*\d+|[abipqsu]|br|hr|wbr|img|em|strong|span|div|li|ul|ol|t[dhr]|h[1-6]|html|body|script|style|iframe|svg)$/i

function find(text: string, pattern: RegExp, trim: (found: string) => string = (found) => found): Found[] {
  return Array.from(text.matchAll(pattern), ({ index, 0: found }) => {
    const kept = trim(found)
    return { text: kept, start: index, end: index + kept.length }
  })
}

/** HTML and numbered tags. Attributes that hold prose may be translated. */
export function findTags(text: string): Found[] {
  if (!text.includes('<')) return []

  const found = find(text, TAG)
  const closed = new Set(found.filter((tag) => tag.text.startsWith('</')).map(nameOf))
  const isTag = (tag: Found): boolean => /[/=]/.test(tag.text) || closed.has(nameOf(tag)) || SURE_TAG.test(nameOf(tag))

  return found.filter(isTag).map((tag) => ({
    ...tag,
    text: tag.text.replace(PROSE_ATTRIBUTE, '$1="…"').replace(/\s*(\/?>)$/, '$1'),
  }))
}

export function findUrls(text: string): Found[] {
  return text.includes('://') ? find(text, URL_PATTERN, (url) => url.replace(/[.,:;!?*]{1,8}$/, '')) : []
}

export function findLinkAttributes(text: string): Found[] {
  return text.includes('href') ? find(text, LINK_ATTRIBUTE) : []
}

/** With each link's target left blank. */
export function withoutLinkAttributes(text: string): string {
  return text.replace(LINK_ATTRIBUTE, 'href="…"')
}

export function findEntities(text: string): Found[] {
  return text.includes('&') ? find(text, ENTITY) : []
}

/** Whether each closing tag closes the innermost open one. A tag that `original` closes must be closed too. */
export function isWellNested(tags: readonly Found[], original: readonly Found[] = []): boolean {
  if (tags.length === 0) return true

  const closable = new Set([...tags, ...original].filter(({ text }) => text.startsWith('</')).map(nameOf))
  const open: string[] = []

  for (const tag of tags) {
    const name = nameOf(tag)
    if (tag.text.endsWith('/>') || VOID_TAG.test(name) || !closable.has(name)) continue

    if (!tag.text.startsWith('</')) open.push(name)
    else if (open.pop() !== name) return false
  }
  return open.length === 0
}

function nameOf(tag: Found): string {
  return /[\w:.-]+/.exec(tag.text)?.[0] ?? ''
}
