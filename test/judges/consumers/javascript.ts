import { FluentBundle, FluentResource } from '@fluent/bundle'
import { setupI18n } from '@lingui/core'
import { compileMessageOrThrow } from '@lingui/message-utils/compileMessage'
import { compileSync } from '@mdx-js/mdx'
import { createInstance } from 'i18next'
import { IntlMessageFormat } from 'intl-messageformat'
import Polyglot from 'node-polyglot'
import { perFile } from './lookup.js'
import { flatten, gettextEntries, readJson, readText } from './read.js'

export const intlMessageFormat = perFile((file, locale) => {
  const messages = new Map(flatten(readJson(file)))

  return ({ key, values, tags = [] }) => {
    const renderers = Object.fromEntries(tags.map((tag) => [tag, (chunks: string[]) => `⟦${chunks.join('')}⟧`]))
    return String(new IntlMessageFormat(messages.get(key)!, locale).format({ ...values, ...renderers }))
  }
})

/** Its numbered tags are rendered by React afterwards, from pairs such as `<0>…</0>`. */
export const lingui = perFile((file, locale) => {
  const messages = new Map(gettextEntries(readText(file)).map(({ key, msgstr }) => [key, msgstr[0]!]))
  const i18n = setupI18n({ locale, messages: { [locale]: {} } })

  return ({ key, values }) => {
    i18n.load(locale, { [key]: compileMessageOrThrow(messages.get(key)!) })
    return i18n._(key, values).replace(/<(\d+)>(.*?)<\/\1>/g, '⟦$2⟧')
  }
})

export const i18next = perFile((file, locale) => {
  const instance = createInstance()
  instance.init({
    lng: locale,
    resources: { [locale]: { translation: readJson(file) } },
    initAsync: false,
    interpolation: { escapeValue: false },
  })

  return ({ key, values, count }) => instance.t(key, { replace: values, count })
})

export const polyglot = perFile((file, locale) => {
  const phrases = new Polyglot({ locale, phrases: readJson(file) })

  return ({ key, values }) => phrases.t(key, values)
})

export const fluent = perFile((file, locale) => {
  const bundle = new FluentBundle(locale, { useIsolating: false })
  bundle.addResource(new FluentResource(readText(file)))

  return ({ key, values }) => {
    const [id = '', attribute] = key.split('.')
    const message = bundle.getMessage(id)
    const pattern = attribute ? message?.attributes[attribute] : message?.value
    if (!pattern) throw new Error(`${key} does not parse`)

    return bundle.formatPattern(pattern, values)
  }
})

/** A page has one message. Front matter is the site's to read. */
export const mdx = perFile((file) => () => String(compileSync(readText(file).replace(/^---\n.*?\n---\n/s, ''))))
