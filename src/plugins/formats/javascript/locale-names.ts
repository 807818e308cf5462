// A module may name its locale outside its messages: `const en = { … }`, `export { en }`, `export const lang = 'en'`.
import { localeKey, type Pair, type Span } from '../../../runtime/contracts/index.js'
import { settingOf } from '../keyed/locale-settings.js'
import type { Edit } from '../splice.js'
import { type Expression, parseStatements, spanOf, unwrap } from './module.js'

type Locales = Pick<Pair<unknown>, 'sourceLocale' | 'locale'>
type Statement = ReturnType<typeof parseStatements>[number]
type Declarator = Extract<Statement, { type: 'VariableDeclaration' }>['declarations'][number]
type Identifier = Extract<Expression, { type: 'Identifier' }>

/** Codes of languages that cannot name a variable. */
const RESERVED = /^(in|new|for|var|try|let)$/
const letters = (name: string): string => localeKey(name).replaceAll('-', '')

/** What makes a copy of the source's module the target's. `messages` is the inside of the exported object. */
export function localeEdits(text: string, messages: Span, locales: Locales): Edit[] {
  const statements = parseStatements(text)
  const declarators = statements.flatMap((statement) => {
    const own = statement.type === 'ExportNamedDeclaration' ? statement.declaration : statement
    return own?.type === 'VariableDeclaration' ? own.declarations : []
  })

  return [...renames(statements, messages, locales), ...declarators.flatMap((own) => settingEdit(own, locales) ?? [])]
}

function settingEdit({ id, init }: Declarator, { sourceLocale, locale }: Locales): Edit | undefined {
  const value = init && unwrap(init)
  if (id.type !== 'Identifier' || value?.type !== 'StringLiteral') return undefined

  const localise = settingOf({ key: id.name, text: value.value }, sourceLocale)
  const { start, end } = spanOf(value)
  return localise && { start: start + 1, end: end - 1, text: localise(locale) }
}

/** The name stays where the messages use it, where it comes from another file, and where the new one is taken. */
function renames(statements: readonly Statement[], messages: Span, { sourceLocale, locale }: Locales): Edit[] {
  const { names, pinned } = namesIn(statements)
  const old = names.find(({ name }) => letters(name) === letters(sourceLocale) && !pinned.has(name))?.name
  if (!old) return []

  const text = locale.replace(/[-_@]/g, old.includes('_') ? '_' : '')
  // `export { en }` has two names in one place.
  const starts = new Set(names.filter(({ name }) => name === old).map((own) => spanOf(own).start))
  const isInMessages = [...starts].some((start) => start >= messages.start && start < messages.end)
  if (isInMessages || RESERVED.test(text) || names.some(({ name }) => name === text)) return []

  return [...starts].map((start) => ({ start, end: start + old.length, text }))
}

/** Every identifier but the names of properties. `pinned` are those that are imported, or are a key as well. */
function namesIn(statements: readonly Statement[]): { names: Identifier[]; pinned: Set<string> } {
  const names: Identifier[] = []
  const pinned = new Set<string>()
  const pending: [value: unknown, isPinned: boolean][] = [[statements, false]]

  for (const [value, isPinned] of pending) {
    const node = value as Record<string, unknown>
    if (node.type === 'Identifier') names.push(value as Identifier)
    if (node.type === 'Identifier' && isPinned) pinned.add((value as Identifier).name)

    const pins = isPinned || Boolean(node.shorthand || node.source)
    for (const [field, child] of Object.entries(node)) {
      const isProperty = /^(key|property)$/.test(field) && !node.computed
      if (child && typeof child === 'object' && field !== 'loc' && !isProperty) pending.push([child, pins])
    }
  }
  return { names, pinned }
}
