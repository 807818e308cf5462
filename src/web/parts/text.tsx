import type { ComponentChildren, VNode } from 'preact'
import { languageName, languageTag } from '../../runtime/contracts/locale.js'

const RIGHT_TO_LEFT_SCRIPTS = new Set(['Adlm', 'Arab', 'Aran', 'Hebr', 'Mand', 'Nkoo', 'Rohg', 'Samr', 'Syrc', 'Thaa'])
const RIGHT_TO_LEFT_LETTER = /[\p{sc=Arab}\p{sc=Hebr}\p{sc=Syrc}\p{sc=Thaa}\p{sc=Nkoo}\p{sc=Adlm}]/u

interface TextAttributes {
  lang?: string
  dir: 'ltr' | 'rtl' | 'auto'
}

const attributesByLocale = new Map<string, TextAttributes>()

/** The direction is the locale's. An Arabic sentence that begins with a variable or a brand still runs right to left. */
export function textAttributes(locale: string | null | undefined): TextAttributes {
  if (!locale) return { dir: 'auto' }

  const attributes = attributesByLocale.get(locale) ?? findAttributes(locale)
  attributesByLocale.set(locale, attributes)
  return attributes
}

function findAttributes(locale: string): TextAttributes {
  try {
    const lang = languageTag(locale)
    const { script = '' } = new Intl.Locale(lang).maximize()
    return { lang, dir: RIGHT_TO_LEFT_SCRIPTS.has(script) ? 'rtl' : 'ltr' }
  } catch {
    // A project may name a locale that is no language tag.
    return { dir: 'auto' }
  }
}

/** For a text whose language nobody has named. Most of its letters decide, rather than the first. */
export function guessedAttributes(text: string): TextAttributes {
  const letters = text.match(/\p{L}/gu) ?? []
  const rightToLeft = letters.filter((letter) => RIGHT_TO_LEFT_LETTER.test(letter))

  return { dir: 2 * rightToLeft.length > letters.length ? 'rtl' : 'ltr' }
}

/** A user's text, with its white space. */
export function LocaleText({ locale, children }: { locale: string | undefined; children: ComponentChildren }): VNode {
  return (
    <p class="text" {...textAttributes(locale)}>
      {children}
    </p>
  )
}

/** Such as "German (de)" or "French, Canada (fr-CA)". */
export function localeLabel(locale: string): string {
  const name = languageName(locale)?.replace(/ \((.*)\)/, ', $1')
  return name ? `${name} (${locale})` : locale
}
