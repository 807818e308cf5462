export interface Case {
  /** Of its archive or folder. */
  name: string
  locale: string
  /** A rule for `sources`. */
  source: string
  output: string
  exclude?: string[]
  sample: number
  /** How its translators address the user. */
  address: 'formal' | 'informal'
  /** Prompts are tuned on one set, and judged on the other too. */
  set: 'tuning' | 'held-out' | 'markdown'
}

/** `partial` hides only the sample. `new` hides all of the locale's translations. */
export type Mode = 'partial' | 'new'

export const SEED = 1

export const CASES: readonly Case[] = [
  {
    name: 'excalidraw',
    locale: 'de-DE',
    source: 'packages/excalidraw/locales/en.json',
    output: 'packages/excalidraw/locales/{locale}.json',
    sample: 104,
    address: 'informal',
    set: 'tuning',
  },
  {
    name: 'uptime-kuma',
    locale: 'fr-FR',
    source: 'src/lang/en.json',
    output: 'src/lang/{locale}.json',
    sample: 104,
    address: 'formal',
    set: 'tuning',
  },
  {
    name: 'localsend',
    locale: 'es-ES',
    source: 'app/assets/i18n/en.json',
    output: 'app/assets/i18n/{locale}.json',
    sample: 104,
    address: 'informal',
    set: 'held-out',
  },
  {
    name: 'fluffychat',
    locale: 'de',
    source: 'lib/l10n/intl_en.arb',
    output: 'lib/l10n/intl_{locale}.arb',
    sample: 104,
    address: 'informal',
    set: 'held-out',
  },
  {
    name: 'starlight',
    locale: 'fr',
    source: 'docs/src/content/docs/**/*.mdx',
    output: 'docs/src/content/docs/{locale}/{relpath}',
    // The first release divides the front page into other units.
    exclude: ['docs/src/content/docs/{de,es,ja,zh-cn}/**', 'docs/src/content/docs/index.mdx'],
    sample: 32,
    address: 'formal',
    set: 'markdown',
  },
]
