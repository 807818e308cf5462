// What a string catalog's source language says. It is worked out once for all the locales.
import type { Unit } from '../../../runtime/contracts/index.js'
import { type JsonEntry, stringAt } from '../json/tree.js'
import { childOf } from '../keyed/outline.js'
import { formattedIfPrintf } from '../keyed/printf.js'
import { type CatalogMessage, localizationOf, messagesIn, plainMessage } from './catalog.js'
import { isOnlySubstitutions, realNote } from './common.js'
import type { CatalogString, StringCatalog } from './parse-catalog.js'

export const VARIATION = '|==|'

export interface KeyedMessage extends CatalogMessage {
  /** What its unit has in every locale with these forms. */
  unit: Pick<Unit, 'key' | 'forms' | 'variables' | 'verbatim'>
}

/** A string that is to be translated, or was before it went stale. */
export interface SourceString {
  member: CatalogString
  isStale: boolean
  line: number
  note: string | undefined
  /** The source language's localization. */
  source: JsonEntry | undefined
  /** Undefined where they depend on the locale, as a plural's forms do. */
  messages: KeyedMessage[] | undefined
}

const stringsByCatalog = new WeakMap<StringCatalog, SourceString[]>()

export function sourceStringsOf(catalog: StringCatalog): SourceString[] {
  const strings = stringsByCatalog.get(catalog) ?? readStrings(catalog)

  stringsByCatalog.set(catalog, strings)
  return strings
}

function readStrings({ members, sourceLanguage, lineAt }: StringCatalog): SourceString[] {
  const byKey = new Map(members.map((member) => [member.entry.key, member]))
  const translatable = [...byKey.values()].filter(({ entry }) => childOf(entry, 'shouldTranslate')?.text !== 'false')

  return translatable.map((member) => {
    const { entry, shift } = member
    const source = localizationOf(entry, sourceLanguage)
    const varies = childOf(source, 'variations') ?? childOf(source, 'substitutions')

    return {
      member,
      isStale: stringAt(entry, 'extractionState') === 'stale',
      line: lineAt(entry.start + shift),
      note: realNote(stringAt(entry, 'comment')),
      source,
      messages: varies ? undefined : messagesFor({ member, source }, sourceLanguage),
    }
  })
}

export function messagesFor(
  { member, source }: Pick<SourceString, 'member' | 'source'>,
  locale: string,
): KeyedMessage[] {
  const { key: stringKey } = member.entry
  const found = source ? messagesIn(source, locale) : stringKey.trim() ? [plainMessage(stringKey)] : []

  return found.map(({ name, forms: placed }) => {
    // Xcode names them this way when it exports a catalog.
    const key = name ? stringKey + VARIATION + name : stringKey
    const forms = placed.map(({ form }) => form)
    const variables = formattedIfPrintf(forms.at(-1)?.text ?? '')
    const verbatim = forms.every(({ text }) => isOnlySubstitutions(text)) || undefined

    return { name, forms: placed, unit: { key, forms, variables, verbatim } }
  })
}
