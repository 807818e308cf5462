import type { ComponentChildren, VNode } from 'preact'
import { languageName, languageTag } from '../../runtime/contracts/locale.js'

const RIGHT_TO_LEFT_SCRIPTS = new Set(['Adlm', 'Arab', 'Aran', 'Hebr', 'Mand', 'Nkoo', 'Rohg', 'Samr', 'Syrc', 'Thaa'])

interface TextAttributes {
  lang?: string
  dir: 'ltr' | 'rtl' | 'auto'
}

/** The direction is the locale's. An Arabic sentence that begins with a variable or a brand still runs right to left. */
export function textAttributes(locale: string | null | undefined): TextAttributes {
  if (!locale) return { dir: 'auto' }

  try {
    const lang = languageTag(locale)
    const { script = '' } = new Intl.Locale(lang).maximize()
    return { lang, dir: RIGHT_TO_LEFT_SCRIPTS.has(script) ? 'rtl' : 'ltr' }
  } catch {
    // A project may name a locale that is no language tag.
    return { dir: 'auto' }
  }
}

/** A user's text, with its white space. */
export function LocaleText({ locale, children }: { locale: string | undefined; children: ComponentChildren }): VNode {
  return (
    <p class="text" {...textAttributes(locale)}>
      {children}
    </p>
  )
}

/** Such as "German (de)". */
export function localeLabel(locale: string): string {
  const name = languageName(locale)
  return name ? `${name} (${locale})` : locale
}
