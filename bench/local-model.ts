// Scores an embedded model against people's translations, and times it.
// Usage: npm run build && npx tsx bench/local-model.ts FOLDER [MODEL] [--show] [--concurrency REQUESTS]
import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { parseArgs } from 'node:util'
import { po } from 'gettext-parser'
import pLimit from 'p-limit'
import { local } from '../src/plugins/providers/local/index.js'
import { chunked, sum } from '../src/runtime/core/collections.js'
import { silentReporter } from '../src/runtime/core/reporter.js'
import { systemClock } from '../src/runtime/core/system-clock.js'
import { spansToKeep } from '../src/runtime/translator/messages/sentence.js'
import { openModelStore } from '../src/runtime/translator/models/model-store.js'
import { answer, sentencesOf } from '../test/support/messages.js'

const STRINGS_A_REQUEST = 8

function readPairs(folder: string) {
  const files = readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter((path) => path.endsWith('.po'))
  const catalogs = files.sort().map((path) => po.parse(readFileSync(join(folder, path))))

  const pairs = catalogs
    .flatMap((catalog) => Object.values(catalog.translations).flatMap((context) => Object.values(context)))
    .filter(({ msgid, msgstr, comments }) => msgid && msgstr[0] && !comments?.flag?.includes('fuzzy'))
    .map(({ msgid, msgstr }) => ({ source: msgid, reference: msgstr[0] }))

  return { locale: catalogs[0].headers.Language, pairs }
}

function nGrams(text: string, size: number) {
  const letters = text.replace(/\s/g, '')
  const counts = new Map<string, number>()

  for (let start = 0; start + size <= letters.length; start++) {
    const gram = letters.slice(start, start + size)
    counts.set(gram, (counts.get(gram) ?? 0) + 1)
  }
  return counts
}

/** Corpus-level chrF: character n-grams up to 6, with recall weighted twice. */
function chrF(outputs: string[], references: string[]) {
  const orders = [1, 2, 3, 4, 5, 6].map((size) => {
    const [written, wanted] = [outputs, references].map((texts) => texts.map((text) => nGrams(text, size)))
    const total = (lists: Map<string, number>[]) => sum(lists, (counts) => sum(counts.values(), Number))
    const matched = sum(written.entries(), ([index, counts]) =>
      sum(counts, ([gram, count]) => Math.min(count, wanted[index].get(gram) ?? 0)),
    )

    return { precision: matched / total(written), recall: matched / total(wanted) }
  })

  const precision = sum(orders, (order) => order.precision) / orders.length
  const recall = sum(orders, (order) => order.recall) / orders.length
  return ((100 * 5 * precision * recall) / (4 * precision + recall)).toFixed(1)
}

const { positionals, values } = parseArgs({
  allowPositionals: true,
  options: { show: { type: 'boolean' }, concurrency: { type: 'string', default: '1' } },
})
const [folder, id = 'local'] = positionals
if (!folder) throw new Error('Name a folder of .po files that are translated from English into one language')

const { locale, pairs } = readPairs(folder)
const { env } = process
const reporter = { ...silentReporter, info: console.error }
const models = openModelStore({ cwd: process.cwd(), env, reporter, clock: systemClock })
const provider = await local.connect({ name: 'local', model: id.replace(/^local\/?/, ''), settings: {}, env, models })

async function translate(texts: string[]) {
  const items = texts
    .flatMap((text) => sentencesOf(text, { locale }))
    .map((sentence) => ({ text: sentence.text, keep: spansToKeep(sentence, []) }))
  const request = { sourceLocale: 'en', locale, items, messages: [], expectedOutputTokens: 0 }
  const reply = await provider.translate(request, new AbortController().signal)

  return 'strings' in reply ? reply.strings : []
}

await translate(['The download and the first load are not timed.'])

const sources = pairs.map(({ source }) => source)
const references = pairs.map(({ reference }) => reference)
const started = performance.now()
const outputs = (await pLimit(Number(values.concurrency)).map(chunked(sources, STRINGS_A_REQUEST), translate)).flat()
const seconds = (performance.now() - started) / 1000
await provider.close?.()

if (values.show) for (const [index, source] of sources.entries()) console.log(JSON.stringify([source, outputs[index]]))

console.table({
  strings: sources.length,
  chrF: chrF(outputs, references),
  'chrF of the English text': chrF(sources, references),
  'strings a second': (sources.length / seconds).toFixed(1),
  'rejected by the checks': outputs.filter(
    (output, index) => typeof answer(sources[index], output, { locale }) !== 'string',
  ).length,
})
