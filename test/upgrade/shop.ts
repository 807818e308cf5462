// The project that the fixtures are made from, and what both their maker and their test must set alike.
import { fileURLToPath } from 'node:url'

export const FIXTURES = fileURLToPath(new URL('./fixtures', import.meta.url))

/** The keys of checkpoints and pacing records depend on the provider's address and key. */
export const PROVIDER = { port: 18_761, key: 'sk-upgrade-fixture' }

/** A shared database knows a project by its remote, which is never contacted. */
export const REMOTE = '/srv/git/shop.git'

/** The run is stopped while it waits for the strings with this word, of which each source has one. */
export const UNANSWERED = 'tomorrow'

export const SETTINGS = `---
source_language: en
targets: [de, pl, fr]
model: openai/sim
batch: { strings: 1 }
providers:
  openai: { attempts: 1 }
plugins: [./engine.mjs]
transcription: { model: seconds/one }
sources:
  locales/en/*.json: locales/{locale}/{basename}.json
  po/shop.pot: po/{locale}.po
  docs/en/*.md: docs/{locale}/{basename}.md
---

Write as a friendly baker would.
`

/** It says the first sample of each chunk, logs it, and kills its process at the one that DIE_AT names. */
const ENGINE = `import { appendFileSync } from 'node:fs'

const open = async ({ env }) => ({
  modelFingerprint: 'one',
  decoder: 'seconds',
  close: async () => {},

  async transcribe({ samples }) {
    if (String(samples[0]) === env.DIE_AT) process.kill(process.pid, 'SIGKILL')
    if (env.ENGINE_LOG) appendFileSync(env.ENGINE_LOG, samples[0] + '\\n')

    return { language: 'en', segments: [{ start: 0, end: samples.length / 16000, text: 'Second ' + samples[0] + '.' }] }
  },
})

export default { transcription: [{ name: 'seconds', example: 'seconds/one', load: async () => ({ open }) }] }
`

const json = (value: object) => `${JSON.stringify(value, null, 2)}\n`

const poHeader = (fields = '') => `msgid ""\nmsgstr ""\n"Content-Type: text/plain; charset=UTF-8\\n"\n${fields}\n`

const SOURCES = {
  'locales/en/basket.json': json({
    title: 'Your basket',
    greeting: 'Welcome back, {{name}}',
    loaves_one: '{{count}} loaf is in the basket',
    loaves_other: '{{count}} loaves are in the basket',
    steps: ['Choose your bread', 'Pay at the <b>counter</b>'],
    delivery: 'We deliver tomorrow morning',
  }),

  'locales/en/orders.json': json({
    count: '{count, plural, one {You have # open order} other {You have # open orders}}',
    ready: 'The order for {name} is ready',
    late: 'Please ask again tomorrow',
  }),

  'po/shop.pot': `${poHeader()}msgid "The oven is hot"
msgstr ""

msgid "Rolls are baked at six"
msgstr ""

#. A button
msgctxt "till"
msgid "Open the drawer"
msgstr ""

#, c-format
msgid "Sold %d cake to %s"
msgid_plural "Sold %d cakes to %s"
msgstr[0] ""
msgstr[1] ""

#. Only one id ends a line, so a translation has to be fuzzy
msgid "One tray is left\\n"
msgid_plural "Several trays are left"
msgstr[0] ""
msgstr[1] ""

msgid "We are closed tomorrow"
msgstr ""
`,

  'docs/en/guide.md': `---
title: How to order
---

# Ordering bread

Read the [price list](prices.md) before you run \`order\` again.

Every loaf is made by hand.

- Bring your own bag
- Collect it tomorrow
`,
}

/** What people wrote before the first run. Another tool left the fuzzy entry. */
const PEOPLES_GERMAN = {
  'locales/de/basket.json': json({ title: 'Dein Korb', greeting: 'Schön, dass du wieder da bist, {{name}}' }),

  'locales/de/orders.json': json({
    count: '{count, plural, one {Du hast # offene Bestellung} other {Du hast # offene Bestellungen}}',
  }),

  'po/de.po': `${poHeader('"Language: de\\n"\n"Plural-Forms: nplurals=2; plural=(n != 1);\\n"\n')}# Agreed with the bakers
msgid "The oven is hot"
msgstr "Der Ofen ist heiß"

#, fuzzy
msgid "Rolls are baked at six"
msgstr "Brötchen gibt es um fünf"

msgid "We sell coffee"
msgstr "Wir verkaufen Kaffee"
`,
}

export const FIRST_FILES = { 'L10N.md': SETTINGS, 'engine.mjs': ENGINE, ...SOURCES, ...PEOPLES_GERMAN }
