// How an app calls each library for a given source text, and what raw syntax looks like in what it shows.
import { android, gettext } from './consumers/compilers.js'
import { fluent, i18next, intlMessageFormat, lingui, mdx, polyglot } from './consumers/javascript.js'
import type { Consumer, Lookup } from './consumers/lookup.js'
import {
  javaFormatter,
  laravel,
  messageFormat,
  railsWithRules,
  stockRails,
  symfony,
  vueI18n,
} from './consumers/programs.js'
import { readText } from './consumers/read.js'
import {
  joinPlurals,
  jsonEntries,
  type Located,
  matchedEntries,
  PLURAL,
  phpEntries,
  poEntries,
  propertiesEntries,
  yamlEntries,
} from './entries.js'

type Call = Pick<Lookup, 'values' | 'tags'> & { isPlural?: boolean }

export interface Judge {
  consumer: Consumer
  read(file: string): Located[]
  /** What the app passes for this source text. `COUNT` stands for the number. */
  call(source: string): Call
  /** Syntax that nobody is meant to see. */
  raw?: RegExp
}

export const COUNT = -1

const found = (text: string, pattern: RegExp) => [...text.matchAll(pattern)]

/** Values for the names that the pattern finds. A name that `isNumber` matches gets the count. */
function named(text: string, pattern: RegExp, isNumber = /count/i) {
  return Object.fromEntries(
    found(text, pattern).map(([whole, name = whole]) => [name, isNumber.test(whole) ? COUNT : 'X']),
  )
}

function printfCall(source: string): Call {
  const values: Call['values'] = {}
  let next = 0

  for (const [, position, type] of found(source, /%(?:%|(?:(\d+)\$)?[-,0\d.]*([sdf]))/g))
    if (type) values[position ?? ++next] = { s: 'X', d: COUNT, f: 1.5 }[type]!

  return { values, isPlural: source.includes(PLURAL) }
}

const pluralOnly = (source: string): Call => ({ values: {}, isPlural: source.includes(PLURAL) })

const icu = {
  consumer: intlMessageFormat,
  call: (source: string) => ({
    values: named(source, /\{\s*(\w+)\s*(?:,\s*\w+|(?=\}))/g, /,\s*(plural|selectordinal|number|date|time)/),
    tags: found(source, /(?<!')<(\w+)>/g).map(([, tag]) => tag!),
  }),
  raw: /\{\w+\}?|<\/?\w+>/g,
}

const rails = {
  read: (file: string) => joinPlurals(yamlEntries(file, 1)),
  call: (source: string) => ({ values: named(source, /%\{(\w+)\}/g), isPlural: source.includes(PLURAL) }),
  raw: /%\{\w*/g,
}

const PRINTF = /%(\d+\$)?[sd]\b|%%/g

export const JUDGES = {
  'intl-messageformat': { ...icu, read: jsonEntries },

  Lingui: { ...icu, consumer: lingui, read: poEntries },

  i18next: {
    consumer: i18next,
    read: (file) => joinPlurals(jsonEntries(file)),
    call: (source) => ({ values: named(source, /\{\{-?\s*(\w+)/g), isPlural: source.includes(PLURAL) }),
    raw: /\{\{.*?\}|\{\w+\}\}|\$ ?t\(/g,
  },

  'Vue I18n': {
    consumer: vueI18n,
    read: jsonEntries,
    call: (source) => ({ values: named(source, /\{\s*([\w-]+)\s*\}/g), isPlural: source.includes('|') }),
  },

  Polyglot: {
    consumer: polyglot,
    read: jsonEntries,
    call: (source) => ({ values: named(source, /%\{(\w+)\}/g), isPlural: source.includes('||||') }),
    raw: /%\{\w*|\|\|+/g,
  },

  Fluent: {
    consumer: fluent,
    read: (file) =>
      matchedEntries(file, /^([a-z][\w-]*) *=(.*(?:\n+[ }].*)*)/gim, ([, key = '', text = '']) => ({ key, text })),
    call: (source) => ({ values: named(source, /\$([\w-]+)( *->)?/g, /->/) }),
  },

  MDX: {
    consumer: mdx,
    read: (file) => [{ key: 'page', text: readText(file), line: 0 }],
    call: () => ({ values: {} }),
  },

  // msgfmt checks all that printf could trip over, and to run a faulty format would crash the judge.
  "msgfmt and C's printf": { consumer: gettext('plain'), read: poEntries, call: pluralOnly },

  // Sphinx compiles a catalog with no regard to its format flags.
  'msgfmt without checks': { consumer: gettext('plain', []), read: poEntries, call: pluralOnly },

  "msgfmt and Python's format": {
    consumer: gettext('python-brace'),
    read: poEntries,
    call: (source) => ({ ...pluralOnly(source), values: named(source, /\{(\w+)\}/g) }),
  },

  docutils: { consumer: gettext('rst'), read: poEntries, call: () => ({ values: {} }), raw: /⟧`|`⟦|``|\*\*|:code:/g },

  "msgfmt and Python's %": {
    read: poEntries,
    consumer: gettext('python'),
    call(source) {
      const byName = named(source, /%\((\w+)\)[\d.]*\w/g, /[df]$/)
      const byPosition = printfCall(source.split(PLURAL).at(-1)!).values
      return { values: source.includes('%(') ? byName : byPosition, isPlural: source.includes(PLURAL) }
    },
    raw: /%\(\w+\)/g,
  },

  "Java's MessageFormat": {
    consumer: messageFormat,
    read: propertiesEntries,
    call(source) {
      const length = Math.max(0, ...found(source, /\{(\d+)/g).map(([, index]) => Number(index) + 1))
      return { values: { ...Array.from({ length }, () => COUNT) } as Record<number, number> }
    },
    raw: /\{\d+/g,
  },

  "Java's Formatter": { consumer: javaFormatter, read: propertiesEntries, call: printfCall, raw: PRINTF },

  aapt2: {
    consumer: android,
    read: (file) =>
      matchedEntries(
        file,
        /<(string|plurals|string-array)\s[^>]*?name="([^"]+)"[^>]*(?<!\/)>(.*?)<\/\1>/gs,
        ([, , key = '', xml = '']) => ({
          key,
          text: xml.replace(/\s*<item[^>]*>/g, PLURAL),
        }),
      ),
    // The last form has every argument.
    call(source) {
      const { values } = printfCall(source.split(PLURAL).at(-1)!)
      return { values, isPlural: source.includes(PLURAL) }
    },
    raw: PRINTF,
  },

  "Ruby's i18n": { ...rails, consumer: stockRails },

  "Ruby's i18n with plural rules": { ...rails, consumer: railsWithRules },

  Symfony: {
    consumer: symfony,
    read: (file) =>
      file.endsWith('.xlf')
        ? matchedEntries(
            file,
            /<trans-unit.*?<source>(.*?)<\/source>\s*<target[^>]*>(.*?)<\/target>/gs,
            ([, key = '', text = '']) => ({ key, text }),
          )
        : yamlEntries(file),
    call: (source) => ({
      values: { ...named(source, /%\w+%|\{\{ \w+ \}\}/g), ...(source.includes('|') && { '%count%': COUNT }) },
    }),
    raw: /% ?\w+%|%[a-z]{3,}|\{\{.*?\}\}/g,
  },

  Laravel: {
    consumer: laravel,
    read: (file) => (file.endsWith('.php') ? phpEntries(file) : jsonEntries(file)),
    call: (source) => ({
      values: Object.fromEntries(
        Object.entries(named(source, /:([a-z]\w*)/gi)).map(([name, value]) => [name.toLowerCase(), value]),
      ),
      isPlural: source.includes('|'),
    }),
    raw: /(?<![a-z\d:]):[a-z]\w+|(?<= ): (?:name|place)\b|^[{[]\d/gi,
  },
} satisfies Record<string, Judge>
