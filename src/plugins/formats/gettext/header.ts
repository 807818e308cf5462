import { FormatError, languageName, languageOf, localeKey, type Pair } from '../../../runtime/contracts/index.js'
import type { Edit } from '../splice.js'
import type { Catalog } from './parse.js'
import { type PluralForms, parsePluralForms, pluralFormsOf } from './plural-forms.js'
import { formatField } from './strings.js'

const CHARSET = /^(?:msgstr[ \t]*)?[ \t]*"Content-Type:[^\n]*?charset=([\w.:-]+)/im
/** What templates say before anyone has chosen. UTF-8 holds whatever such a file does. */
const NO_CHARSET = /^(charset|(us-)?ascii)$/i
const UTF8_TEXT = 'text/plain; charset=UTF-8'

export function declaredCharset(bytes: Buffer): string | undefined {
  const charset = CHARSET.exec(bytes.toString('latin1'))?.[1]
  return charset === undefined || NO_CHARSET.test(charset) ? undefined : charset
}

export function headerField(catalog: Catalog | undefined, name: string): string | undefined {
  return (
    fieldPattern(name)
      .exec(catalog?.header?.strings[0] ?? '')?.[1]
      ?.trim() || undefined
  )
}

function fieldPattern(name: string): RegExp {
  return new RegExp(`^${name}:(.*)\\n?`, 'im')
}

/** A copy of the source's catalog still has the source's header, which says nothing about the target. */
function hasSourceHeader({ target, sourceLocale, locale }: Pair<Catalog>): boolean {
  const language = headerField(target, 'Language') ?? ''
  return localeKey(language) === localeKey(sourceLocale) && languageOf(locale) !== languageOf(sourceLocale)
}

function ownPluralForms(pair: Pair<Catalog>): PluralForms | undefined {
  return hasSourceHeader(pair) ? undefined : parsePluralForms(headerField(pair.target, 'Plural-Forms') ?? '')
}

/** The target's own valid header wins over the locale's usual formula. */
export function pluralFormsFor(pair: Pair<Catalog>): PluralForms {
  const forms = ownPluralForms(pair) ?? pluralFormsOf(pair.locale)
  if (forms) return forms

  throw new FormatError(`The plural forms of the locale "${pair.locale}" are not known.`, {
    line: pair.target?.header?.line ?? 1,
    hint: 'Check the locale in L10N.md. If it is right, give this catalog a header with "Plural-Forms: nplurals=…; plural=…;".',
  })
}

/** Built without a clock, so that the same source always gives the same bytes. */
export function newHeader(pair: Pair<Catalog>): string {
  const inherited = (name: string, fallback?: string): [string, string | undefined] => [
    name,
    headerField(pair.source, name) ?? fallback,
  ]
  const fields = [
    inherited('Project-Id-Version', ''),
    inherited('Report-Msgid-Bugs-To'),
    inherited('POT-Creation-Date'),
    ['PO-Revision-Date', headerField(pair.source, 'POT-Creation-Date') ?? ''],
    ['Last-Translator', 'Automatically generated'],
    ['Language-Team', languageName(pair.locale) ?? 'none'],
    ['Language', pair.locale],
    ['MIME-Version', '1.0'],
    ['Content-Type', UTF8_TEXT],
    ['Content-Transfer-Encoding', '8bit'],
    ['Plural-Forms', pluralFormsOf(pair.locale)?.header],
  ]
  const text = fields.map(([name, value]) => (value === undefined ? '' : `${name}: ${value}\n`)).join('')

  return `msgid ""\n${formatField('msgstr', text, false)}`
}

/** Fills in what an existing header lacks for its translations to compile. Everything else in it stays. */
export function mendHeader(pair: Pair<Catalog>, target: Catalog, hasPlurals: boolean): Edit | undefined {
  const { header } = target
  if (!header) return { start: 0, end: 0, text: `${newHeader(pair)}${target.text.trim() === '' ? '' : '\n'}` }

  const charset = /charset=([\w.:-]+)/i.exec(headerField(target, 'Content-Type') ?? '')?.[1]
  const hasBlankLanguage = /^Language:\s*?$/im.test(header.strings[0] ?? '')
  const statedPlurals = headerField(target, 'Plural-Forms') !== undefined
  const wanted = Object.entries({
    Language: hasBlankLanguage || hasSourceHeader(pair) ? pair.locale : undefined,
    'Content-Type': charset === undefined || NO_CHARSET.test(charset) ? UTF8_TEXT : undefined,
    'Plural-Forms':
      (hasPlurals || statedPlurals) && !ownPluralForms(pair) ? pluralFormsOf(pair.locale)?.header : undefined,
  }).filter(([, value]) => value !== undefined)
  if (wanted.length === 0) return undefined

  let text = header.strings[0] ?? ''
  for (const [name, value] of wanted) {
    const line = `${name}: ${value}\n`
    text = fieldPattern(name).test(text)
      ? text.replace(fieldPattern(name), () => line)
      : text.replace(/(?<=[^\n])$/, '\n') + line
  }

  return { start: header.stringsStart, end: header.end, text: formatField('msgstr', text, false) }
}
