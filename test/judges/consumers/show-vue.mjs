import { readFileSync } from 'node:fs'
import { json } from 'node:stream/consumers'

// The build for developers only logs a message that does not compile. The one that users get throws.
process.env.NODE_ENV = 'production'
const { createI18n } = await import('vue-i18n')

const loaded = new Map()

function load(file, locale) {
  const messages = { [locale]: JSON.parse(readFileSync(file, 'utf8')) }
  const missing = (_, key) => {
    throw new Error(`It would show the key ${key}`)
  }
  return createI18n({ legacy: false, locale, missing, messages }).global.t
}

function show({ file, locale, key, values, count }) {
  try {
    if (!loaded.has(file)) loaded.set(file, load(file, locale))

    const t = loaded.get(file)
    return { text: count === undefined ? t(key, values) : t(key, values, count) }
  } catch (error) {
    return { error: String(error) }
  }
}

console.log(JSON.stringify((await json(process.stdin)).map(show)))
