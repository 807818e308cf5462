// For each library: how a project that uses it is laid out, how its English is written, and how an app calls it.
import { stringify } from 'yaml'
import { catalog } from '../support/catalogs.js'
import { android, gettext } from './consumers/compilers.js'
import { i18next, intlMessageFormat, lingui, polyglot } from './consumers/javascript.js'
import type { Consumer } from './consumers/lookup.js'
import {
  javaFormatter,
  laravel,
  messageFormat,
  railsWithRules,
  stockRails,
  symfony,
  vueI18n,
} from './consumers/programs.js'
import { argumentsOf, english, type Sentence, spell, VALUES, type Wording } from './sentences.js'

/** A sentence in the library's syntax. `one` is set for a plural. */
export interface Written {
  sentence: Sentence
  zero?: string
  one?: string
  other: string
  hasArguments: boolean
}

export interface Library {
  consumer: Consumer
  /** All that Dragoman is told: the syntax is never named. */
  manifests: Record<string, string>
  source: string
  output: string
  file(messages: Written[]): string
  /** A German file, where that is more than the source's layout with other texts. */
  german?(translations: Written[], messages: Written[]): string
  /** `position` counts from 0. */
  variable(name: string, position: number): string
  /** The name under which the app passes a value. By default, its own. */
  argument?(name: string): string
  /** The text of a message is escaped by this. */
  escape?(text: string, hasArguments: boolean): string
  markup?: (index: number) => [open: string, close: string]
  /** It can have a wording of its own for 0. */
  hasZero?: boolean
  /** Lookalikes that it may show, each with the character that it has no escape for. */
  standIns?: Record<string, string>
  /** What its apps put before a locale's region, if not a hyphen. */
  regionSeparator?: string
  /** Narrows a generated sentence to what this library can say. */
  fit?(sentence: Sentence): Sentence
  /** Its variables are literals, which are shown as marked-up words. */
  showsLiterals?: boolean
  /** Messages are looked up by their English. */
  keyedByText?: boolean
  /** It tells 1 from other numbers, and no more, whatever the locale. */
  knowsOnlyOne?: boolean
}

const json = (value: object) => JSON.stringify(value, null, 2)
const yaml = (value: object) => stringify(value, { lineWidth: 0 })
const npm = (name: string) => ({ 'package.json': json({ dependencies: { [name]: '*' } }) })
const composer = (name: string) => ({ 'composer.json': json({ require: { [name]: '*' } }) })

const byId = (messages: Written[], plural: (one: string, other: string, zero?: string) => unknown) =>
  Object.fromEntries(
    messages.map(({ sentence, zero, one, other }) => [sentence.id, one ? plural(one, other, zero) : other]),
  )

/** A message that others refer to, in place of a variable. */
const LINKED = { place: VALUES.place }

const singular = (sentence: Sentence) => ({ ...sentence, isPlural: false })
const alwaysCounted = (sentence: Sentence) => ({ ...sentence, spellsOutOne: false })
const doublePerCent = (text: string, hasArguments: boolean) => (hasArguments ? text.replaceAll('%', '%%') : text)
const icuPlural = (one: string, other: string, zero?: string) =>
  `{count, plural, ${zero ? `=0 {${zero}} ` : ''}one {${one}} other {${other}}}`
const icuVariable = (name: string) => (name === 'count' ? '#' : `{${name}}`)
const printf = (name: string) => (name === 'count' ? '%d' : '%s')

const JSON_FILES = { source: 'locales/en.json', output: 'locales/{locale}.json' }

const PROPERTIES = {
  manifests: { 'pom.xml': '<project><modelVersion>4.0.0</modelVersion><artifactId>app</artifactId></project>' },
  source: 'messages.properties',
  output: 'messages_{locale}.properties',
}

const properties = (messages: Record<string, unknown>) =>
  Object.entries(messages)
    .map(([key, text]) => `${key}=${text}\n`)
    .join('')

function template(comment: string) {
  const entries = (messages: Written[]) =>
    messages.map(({ one, other, hasArguments }) => ({
      id: one ?? other,
      plural: one && other,
      comments: hasArguments ? [comment] : [],
    }))

  return {
    manifests: {},
    source: 'po/app.pot',
    output: 'po/{locale}.po',
    keyedByText: true,
    file: (messages: Written[]) => catalog(entries(messages)),

    german(translations: Written[], messages: Written[]) {
      const texts = translations.map(({ one, other }) => (one ? [one, other] : other))
      const translated = entries(messages).map((entry, index) => ({ ...entry, text: texts[index] }))
      return catalog(translated, { Language: 'de', 'Plural-Forms': 'nplurals=2; plural=(n != 1);' })
    },
  }
}

const railsFile = (locale: string) => (messages: Written[]) =>
  yaml({ [locale]: byId(messages, (one, other, zero) => ({ zero, one, other })) })

const RAILS = {
  source: 'config/locales/en.yml',
  output: 'config/locales/{locale}.yml',
  file: railsFile('en'),
  german: railsFile('de'),
  hasZero: true,
  variable: (name: string) => `%{${name}}`,
}

const RST_MARKUP: [string, string][] = [
  ['**', '**'],
  ['*', '*'],
  ['`', ' <https://example.com/ready>`_'],
]

export const LIBRARIES: Record<string, Library> = {
  'intl-messageformat': {
    ...JSON_FILES,
    consumer: intlMessageFormat,
    manifests: npm('react-intl'),
    file: (messages) => json(byId(messages, icuPlural)),
    variable: icuVariable,
    hasZero: true,
    markup: () => ['<b>', '</b>'],
  },

  Lingui: {
    consumer: lingui,
    manifests: npm('@lingui/core'),
    source: 'locales/en.po',
    output: 'locales/{locale}.po',
    file: (messages) =>
      catalog(
        Object.entries(byId(messages, icuPlural)).map(([id, text]) => ({ id, text: String(text) })),
        { 'X-Generator': '@lingui/cli', Language: 'en' },
      ),
    variable: icuVariable,
    hasZero: true,
    markup: () => ['<0>', '</0>'],
  },

  i18next: {
    ...JSON_FILES,
    consumer: i18next,
    manifests: npm('i18next'),
    file(messages) {
      const entries = messages.map(({ sentence: { id }, zero, one, other }) =>
        one ? { [`${id}_zero`]: zero, [`${id}_one`]: one, [`${id}_other`]: other } : { [id]: other },
      )
      return json(Object.assign({}, ...entries, LINKED))
    },
    variable: (name) => (name === 'place' ? '$t(place)' : `{{${name}}}`),
    hasZero: true,
  },

  'Vue I18n': {
    ...JSON_FILES,
    consumer: vueI18n,
    manifests: npm('vue-i18n'),
    file: (messages) =>
      json({ ...byId(messages, (one, other, zero) => `${zero ? `${zero} | ` : ''}${one} | ${other}`), ...LINKED }),
    variable: (name) => (name === 'place' ? '@:place' : `{${name}}`),
    hasZero: true,
    escape: (text) => text.replaceAll('@', "{'@'}"),
    knowsOnlyOne: true,
  },

  Polyglot: {
    ...JSON_FILES,
    consumer: polyglot,
    manifests: npm('node-polyglot'),
    file: (messages) => json(byId(messages, (one, other) => `${one} |||| ${other}`)),
    variable: (name) => `%{${name === 'count' ? 'smart_count' : name}}`,
    argument: (name) => (name === 'count' ? 'smart_count' : name),
  },

  "msgfmt and C's printf": {
    ...template('#, c-format'),
    consumer: gettext('c'),
    variable: printf,
    escape: doublePerCent,
    // By position, only the last argument can be left out.
    fit: (sentence) => (sentence.variables.length > 0 ? alwaysCounted(sentence) : sentence),
  },

  "msgfmt and Python's %": {
    ...template('#, python-format'),
    consumer: gettext('python'),
    variable: (name) => `%(${name})${name === 'count' ? 'd' : 's'}`,
    escape: doublePerCent,
  },

  "msgfmt and Python's format": {
    ...template('#, python-brace-format'),
    consumer: gettext('python-brace'),
    variable: (name) => `{${name}}`,
  },

  docutils: {
    ...template('#: ../../index.rst:1'),
    consumer: gettext('rst'),
    manifests: { 'conf.py': "project = 'App'\nlocale_dirs = ['po/']\n" },
    variable: (name) => (name === 'name' ? '``Zoë``' : ':code:`Dock 9`'),
    showsLiterals: true,
    markup: (index) => RST_MARKUP[index % RST_MARKUP.length]!,
    fit: singular,
  },

  "Java's MessageFormat": {
    ...PROPERTIES,
    consumer: messageFormat,
    // A branch that holds an argument is read twice.
    file: (messages) =>
      properties(
        byId(messages, (...forms) => {
          const [one, other, zero = other] = forms.map((form) =>
            form?.includes('{') ? form.replaceAll("'", "''") : form,
          )
          return `{0,choice,0#${zero}|1#${one}|1<${other}}`
        }),
      ),
    variable: (name, position) => (name === 'count' ? '{0,number,integer}' : `{${position}}`),
    escape: (text, hasArguments) => (hasArguments ? text.replaceAll("'", "''") : text),
    hasZero: true,
    knowsOnlyOne: true,
  },

  "Java's Formatter": {
    ...PROPERTIES,
    consumer: javaFormatter,
    file: (messages) => properties(byId(messages, String)),
    variable: printf,
    escape: doublePerCent,
    fit: singular,
  },

  aapt2: {
    consumer: android,
    manifests: { 'build.gradle': "plugins { id 'com.android.application' }\n" },
    source: 'res/values/strings.xml',
    output: 'res/values-{locale}/strings.xml',
    file(messages) {
      const resources = messages.map(({ sentence: { id }, one, other }) =>
        one
          ? `<plurals name="${id}"><item quantity="one">${one}</item><item quantity="other">${other}</item></plurals>`
          : `<string name="${id}">${other}</string>`,
      )
      return `<resources>\n${resources.join('\n')}\n</resources>\n`
    },
    variable: (name, position) => printf(name).replace('%', `%${position + 1}$$`),
    escape: (text, hasArguments) => doublePerCent(text, hasArguments).replaceAll("'", "\\'"),
  },

  "Ruby's i18n": { ...RAILS, consumer: stockRails, manifests: { Gemfile: "gem 'rails'\n" }, knowsOnlyOne: true },

  "Ruby's i18n with plural rules": {
    ...RAILS,
    consumer: railsWithRules,
    manifests: { Gemfile: "gem 'rails'\ngem 'rails-i18n'\n" },
  },

  Symfony: {
    consumer: symfony,
    regionSeparator: '_',
    manifests: composer('symfony/translation'),
    source: 'translations/messages.en.yaml',
    output: 'translations/messages.{locale}.yaml',
    file: (messages) =>
      yaml(
        byId(messages, (one, other, zero) => (zero ? `{0} ${zero}|{1} ${one}|]1,Inf[ ${other}` : `${one}|${other}`)),
      ),
    hasZero: true,
    variable: (name) => `%${name}%`,
    argument: (name) => `%${name}%`,
  },

  Laravel: {
    consumer: laravel,
    regionSeparator: '_',
    manifests: composer('laravel/framework'),
    source: 'lang/en.json',
    output: 'lang/{locale}.json',
    file: (messages) =>
      json(byId(messages, (one, other, zero) => (zero ? `{0} ${zero}|{1} ${one}|[2,*] ${other}` : `${one}|${other}`))),
    hasZero: true,
    standIns: { '∣': '|' },
    variable: (name) => `:${name}`,
  },
}

/** Spells a sentence's English in the library's syntax. */
export function write(library: Library, generated: Sentence, index: number): Written {
  const fitted = library.fit?.(generated) ?? generated
  const sentence = {
    ...fitted,
    hasMarkup: fitted.hasMarkup && Boolean(library.markup),
    hasZero: fitted.hasZero && fitted.isPlural && Boolean(library.hasZero),
  }
  const names = argumentsOf(sentence)
  const hasArguments = names.length > 0

  const [open, close] = library.markup?.(index) ?? []
  const slots = { open, close, ...Object.fromEntries(names.map((name, at) => [name, library.variable(name, at)])) }
  const form = (wording: Wording) =>
    spell(english(sentence, wording), slots, (text) => library.escape?.(text, hasArguments) ?? text)

  return {
    sentence,
    hasArguments,
    zero: sentence.hasZero ? form('zero') : undefined,
    one: sentence.isPlural ? form('one') : undefined,
    other: form('other'),
  }
}
