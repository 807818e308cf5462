// The messages of go-i18n, which Hugo uses too: a table of plural forms, with a few fields that are not text.
import type { Entry } from './outline.js'
import { CATEGORIES, markPluralForms } from './plurals.js'

const TEXT_FIELDS = [...CATEGORIES, 'translation']
const OTHER_FIELDS = ['id', 'description', 'hash', 'leftdelim', 'rightdelim']
const COUNT = /\{\{-?\s*\.(Plural)?Count\b/

const isAmong = (fields: readonly string[], { key }: Entry): boolean => fields.includes(key.toLowerCase())

export function isGoMessage({ children = [], list }: Entry): boolean {
  return (
    !list &&
    children.some((child) => isAmong(['other', 'translation'], child)) &&
    children.every((child) => isAmong(OTHER_FIELDS, child) || isAmong(TEXT_FIELDS, child)) &&
    children.every((child) => !child.children || child.key === 'translation')
  )
}

/** A message with one text gets the key of its table, as it would have without one. */
export function markGoMessage(message: Entry): void {
  const { children = [] } = message
  for (const child of children) child.key = child.key.toLowerCase()

  const texts = children.filter((child) => isAmong(TEXT_FIELDS, child))
  const description = children.find(({ key }) => key === 'description')?.text
  const isPlural = texts.length > 1 || COUNT.test(texts[0]?.text ?? '')

  if (isPlural) markPluralForms(texts)
  if (texts[0]?.children) markPluralForms(texts[0].children)

  for (const child of children) {
    if (texts.includes(child)) {
      child.note = description ?? child.note ?? message.note
      if (texts.length === 1) child.label = ''
    } else {
      // The hash is of the source that a translation was made from, so a source's own is never copied.
      Object.assign(child, { role: child.key === 'hash' ? 'ignored' : 'fixed', text: undefined })
    }
  }
}

/** For a file that is a list of messages: its items are matched by their `id`, whatever their order. */
export function markMessageList(root: Entry): void {
  const items = root.list ? (root.children ?? []) : []
  const idOf = ({ children }: Entry): string | undefined => children?.find(({ key }) => key === 'id')?.text
  if (!items.some(isGoMessage) || !items.every(idOf)) return

  root.whole = undefined
  for (const item of items) {
    item.key = idOf(item) ?? item.key
    markGoMessage(item)
  }
}
