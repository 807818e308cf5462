// Translates one file of many strings in each format, and compares the command's processor time with JSON's.
// Usage: npm run build && npx tsx bench/formats.ts [STRINGS] [RUNS]
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { catalogOf, type FormatName, SHAPES, type Shape } from '../test/support/catalog-shapes.js'
import { accent, startSimulator } from '../test/support/simulator.js'
import { timeTranslate } from './time-translate.js'

const FORMATS: FormatName[] = ['json', 'resx', 'qt', 'php', 'javascript', 'toml']

const [strings = 20_000, runs = 3] = process.argv.slice(2).map(Number)
const textOf = (index: number): string => `Please check item ${index} before you leave`
const sim = await startSimulator()

async function secondsFor(shape: Shape): Promise<number> {
  const { file } = shape
  const root = mkdtempSync(join(tmpdir(), 'dragoman-formats-'))
  const texts = Array.from({ length: strings }, (_, index) => textOf(index))

  try {
    mkdirSync(join(root, 'en'))
    writeFileSync(join(root, 'en', file), catalogOf(shape, texts))
    writeFileSync(
      join(root, 'L10N.md'),
      '---\nsource_language: en\nmodel: openai/sim\ntargets: [de]\nsources: { "en/*": "{locale}/{relpath}" }\n---\n',
    )

    const { cpu } = await timeTranslate(root, sim)
    if (!readFileSync(join(root, 'de', file), 'utf8').includes(accent(textOf(strings - 1))))
      throw new Error(`${file} was not translated`)

    return cpu
  } finally {
    rmSync(root, { recursive: true, force: true })
  }
}

try {
  const best = new Map<string, number>()

  // The formats take turns, so that a busy spell of the machine falls on all of them.
  for (let run = 0; run < runs; run++) {
    for (const name of FORMATS)
      best.set(name, Math.min(await secondsFor(SHAPES[name]), best.get(name) ?? Number.POSITIVE_INFINITY))
  }

  console.log('| Format | Processor time | Against JSON |\n|---|---|---|')
  for (const [name, seconds] of best)
    console.log(`| ${name} | ${seconds.toFixed(1)} s | ${(seconds / (best.get('json') ?? seconds)).toFixed(2)} |`)
} finally {
  await sim.close()
}
