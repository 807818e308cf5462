// What the conventions of i18next, Flutter and browser extensions make of plain JSON.
import { type Fault, type FileInfo, languageTag, pluralCategories } from '../../../runtime/contracts/index.js'
import { markMessageList } from '../keyed/go-messages.js'
import { byKey, childOf, descendants, type Entry, type Outline, withChildren } from '../keyed/outline.js'
import { CATEGORIES } from '../keyed/plurals.js'
import type { Sides } from '../keyed/syntax.js'
import { isKnownLocale } from '../paths.js'
import type { JsonEntry, JsonNode } from './tree.js'
import { stringAt } from './tree.js'

const PLURAL_KEY = /^(.+?)(_ordinal)?_(zero|one|two|few|many|other)$/s
const COUNT = /\{\s*count\b/
const OLD_PLURAL_KEY = /^(.+)_[0-5]$/s
const EXTENSION_VARIABLE = /\$([\w@]+)\$/g
const ANNOTATION = /^@(?!@locale$)@?[A-Za-z_]\w*$/
const FORMATJS_FIELDS = new Set(['defaultMessage', 'description'])

export function dialectOf({ root }: Outline<JsonNode>, file: FileInfo): string {
  const entries = root.children ?? []

  if (/\.arb$/i.test(file.path)) return 'arb'
  if (entries.length > 0 && entries.every(isFormatJsMessage)) return 'formatjs'
  return isExtension(entries, file) ? 'extension' : 'i18next'
}

export function applyDialect({ text, root, dialect }: Outline<JsonNode>, locale: string): void {
  const entries = root.children ?? []

  if (dialect === 'arb') markArb(entries)
  else if (dialect === 'formatjs') markDescribed(entries, 'defaultMessage', text)
  else if (dialect === 'extension') markDescribed(entries, 'message', text)
  else {
    markMessageList(root)
    markAnnotations(root)
    markI18next(root, locale)
    markAngularLocale(root)
  }
}

/** slang and MediaWiki keep comments and metadata under keys such as `@info`. A text that is its own key is a message. */
function markAnnotations(root: JsonEntry): void {
  for (const entry of descendants(root)) {
    if (entry.key[0] !== '@' || !ANNOTATION.test(entry.key) || entry.text?.startsWith('@')) continue

    // MediaWiki's names the file's own authors.
    Object.assign(entry, { role: entry.key === '@metadata' ? 'ignored' : 'fixed', text: undefined })
  }
}

/** Angular's file names its locale beside its `translations`. */
function markAngularLocale(root: JsonEntry): void {
  const declared = childOf(root, 'locale')
  const isAngular = root.children?.length === 2 && childOf(root, 'translations')?.role === 'group'

  if (isAngular && declared?.role === 'text' && isKnownLocale(declared.text ?? '')) declared.localise = languageTag
}

/** A translation that began as a copy of its source still names that locale, which is as good as naming none. */
export function withoutCopiedLocale({ source, target }: Sides<JsonNode>): Sides<JsonNode> {
  const declared = childOf(source.root, 'locale')
  if (!target || !declared?.localise) return { source, target }

  const isCopied = ({ key, text }: JsonEntry): boolean => key === declared.key && text === declared.text
  return { source, target: withChildren(target, (entry) => (isCopied(entry) ? { ...entry, blank: true } : entry)) }
}

function markArb(entries: readonly JsonEntry[]): void {
  const keyed = byKey(entries)

  for (const entry of entries) {
    if (entry.key === '@@locale') continue

    if (entry.key.startsWith('@')) {
      entry.role = 'ignored'
      if (!entry.key.startsWith('@@')) entry.owner = entry.key.slice(1)
    } else {
      const metadata = keyed.get(`@${entry.key}`)
      entry.note = stringAt(metadata, 'description') ?? entry.note
      entry.context = stringAt(metadata, 'context')
    }
  }
}

function isFormatJsMessage(entry: JsonEntry): boolean {
  return !!childOf(entry, 'defaultMessage') && !!entry.children?.every(({ key }) => FORMATJS_FIELDS.has(key))
}

/** Docusaurus uses the same shape. Other files have groups with a `message` too, and their `description` is text to translate. */
function isExtension(entries: readonly JsonEntry[], { path }: FileInfo): boolean {
  const isMessage = (entry: JsonEntry): boolean => childOf(entry, 'message') !== undefined
  if (/(^|\/)_locales\//.test(path)) return entries.some(isMessage)

  const isUsualFile = /(^|\/)(messages\.json|code\.json)$|\/docusaurus-/.test(path)
  return entries.every(isMessage) && (isUsualFile || entries.some((entry) => childOf(entry, 'placeholders')))
}

/** Each message is an object, with its text in one field and a description for translators. */
function markDescribed(entries: readonly JsonEntry[], field: string, text: string): void {
  for (const entry of entries) {
    const note = stringAt(entry, 'description')

    for (const child of entry.children ?? []) {
      if (child.key === field) {
        Object.assign(child, { label: '', note })
      } else {
        // A browser refuses a message that uses a placeholder which its own file does not define.
        const definition =
          child.key === 'placeholders' ? text.slice(child.start, child.end).replace(/\s+/g, '') : undefined
        Object.assign(child, { role: 'fixed', text: definition })
      }
    }
  }
}

/** A browser refuses an extension with a message that uses a placeholder which it does not define. */
function undefinedPlaceholder(entry: JsonEntry): string | undefined {
  const defined = childOf(entry, 'placeholders')?.children?.map(({ key }) => key.toLowerCase()) ?? []
  const used = [...(stringAt(entry, 'message') ?? '').matchAll(EXTENSION_VARIABLE)]

  return used.find(([, name = '']) => !defined.includes(name.toLowerCase()))?.[0]
}

/** Marks the messages that use a placeholder which they lack, and has the source's definitions copied into them. */
export function withPlaceholders({ source, target }: Sides<JsonNode>): Sides<JsonNode> {
  if (!target || source.dialect !== 'extension') return { source, target }
  const models = byKey(source.root.children)

  const mark = (entry: JsonEntry): JsonEntry => {
    const [model, used] = [models.get(entry.key), undefinedPlaceholder(entry)]
    if (!model || !used || undefinedPlaceholder(model) || !childOf(model, 'placeholders')) return entry

    const fault: Fault = {
      check: 'unknown-variable',
      severity: 'error',
      reason: `its placeholders do not define ${used}`,
    }
    const children = entry.children?.map((child) => (child.key === 'message' ? { ...child, fault } : child))
    return { ...entry, children, lacksFixed: !childOf(entry, 'placeholders') }
  }
  return { source, target: withChildren(target, mark) }
}

export function markI18next(root: Entry, locale: string): void {
  for (const entry of descendants(root)) {
    if (entry.children) markPluralKeys(entry.children, locale)
  }
}

function markPluralKeys(entries: readonly Entry[], locale: string): void {
  let keyed: Map<string, Entry> | undefined

  for (const entry of entries) {
    if (entry.role !== 'text' || !entry.key.includes('_')) continue

    const [, oldBase] = OLD_PLURAL_KEY.exec(entry.key) ?? []
    if (oldBase) entry.owner = `${oldBase}_plural`

    if (entry.key.endsWith('_plural') && COUNT.test(entry.text ?? ''))
      entry.pluralOf = entry.key.replace(/_plural$/, '')

    const [, base, ordinal = '', ending] = PLURAL_KEY.exec(entry.key) ?? []
    if (base) entry.owner = base
    if (ending !== 'other') continue

    keyed ??= byKey(entries)
    const prefix = `${base}${ordinal}_`
    const type = ordinal ? 'ordinal' : 'cardinal'
    const forms = CATEGORIES.flatMap((category) => {
      const form = keyed?.get(prefix + category)
      return form?.role === 'text' ? [{ form, category }] : []
    })

    // Neither `gender_other` alone nor `step_one`, `step_two` and `step_other` are plurals of English.
    const known = new Set<string>(['zero', ...(pluralCategories(locale, type) ?? []).map(({ name }) => name)])
    const counts = forms.some(({ form }) => COUNT.test(form.text ?? ''))
    if (!counts && (forms.length === 1 || forms.some(({ category }) => !known.has(category)))) continue

    for (const { form, category } of forms) form.plural = { prefix, suffix: '', category, type }
  }
}
