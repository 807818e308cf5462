// Rewords one string of a translated catalog, and compares the run that follows with the floor: half a second, plus one
// parse of each file by the format's usual library. Exits 1 if the run takes more than twice that.
// Usage: npm run build && npx tsx bench/edit.ts [FORMAT...] [--sizes 5000x20,500x32] [--runs 3] [--keep FOLDER]
import { existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { parseArgs } from 'node:util'
import { execa } from 'execa'
import { catalogOf, type FormatName, SHAPES } from '../test/support/catalog-shapes.js'
import { accent, startSimulator } from '../test/support/simulator.js'
import { LOCALES } from './large-project.js'
import { type Seconds, timeTranslate } from './time-translate.js'

const START_UP_SECONDS = 0.5
const MOST_TIMES_THE_FLOOR = 2
const MORE_LOCALES = 'ro bg el hr sk sl lt lv et id vi ca'.split(' ')
const VERBS = ['check', 'save', 'remove', 'share', 'rename', 'print', 'restore']
const NOUNS = ['invoice', 'folder', 'message', 'picture', 'account', 'report', 'payment', 'address', 'ticket']

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    sizes: { type: 'string', default: '5000x20' },
    runs: { type: 'string', default: '3' },
    // The translated projects stay there, which saves their first run the next time.
    keep: { type: 'string' },
  },
})
const formats = (positionals.length > 0 ? positionals : Object.keys(SHAPES)) as FormatName[]
const home = values.keep ?? mkdtempSync(join(tmpdir(), 'dragoman-edit-'))
const sim = await startSimulator()

function textOf(index: number): string {
  const whose = index % 4 === 0 ? 'for {name}' : 'now'
  return `You can ${VERBS[index % VERBS.length]} ${NOUNS[index % NOUNS.length]} ${index} ${whose}`
}

function writeProject(root: string, format: FormatName, strings: number, locales: number): void {
  const targets = [...LOCALES, ...MORE_LOCALES].slice(0, locales)
  const output = format === 'xcstrings' ? 'en/app.xcstrings' : '{locale}/'
  const texts = Array.from({ length: strings }, (_, index) => textOf(index))

  mkdirSync(join(root, 'en'), { recursive: true })
  writeFileSync(join(root, 'en', SHAPES[format].file), catalogOf(SHAPES[format], texts))
  writeFileSync(
    join(root, 'L10N.md'),
    `---\nsource_language: en\nmodel: openai/sim\ntargets: [${targets}]\nbatch: { strings: 100 }\n` +
      `sources: { "en/*": "${output}" }\n---\n`,
  )
}

/** The source and its outputs. */
function catalogsIn(root: string): string[] {
  return readdirSync(root, { recursive: true, encoding: 'utf8' })
    .filter((path) => /^[a-z]{2}[\\/]/.test(path))
    .map((path) => join(root, path))
}

async function timeEdit(root: string, format: FormatName): Promise<Seconds> {
  const source = join(root, 'en', SHAPES[format].file)
  const text = readFileSync(source, 'utf8')
  // Each time it is another string, so that no checkpoint answers for it.
  const [, rest = ''] = /You can (\w+ \w+ \d+ now)/.exec(text) ?? []

  writeFileSync(source, text.replace(`You can ${rest}`, `You must ${rest}`))
  const seconds = await timeTranslate(root, sim)

  const isWritten = (file: string): boolean => {
    const written = readFileSync(file, 'utf8').replace(/\\u([\da-f]{4})/gi, (escaped) => JSON.parse(`"${escaped}"`))
    return written.includes(accent(`You must ${rest}`))
  }
  if (!catalogsIn(root).some(isWritten)) throw new Error(`The edit in ${source} was not translated`)

  return seconds
}

async function timeFloor(root: string, format: FormatName): Promise<Seconds> {
  const parser = [...process.execArgv, 'bench/parse-once.ts', format, ...catalogsIn(root)]
  const { wall, cpu } = JSON.parse((await execa(process.execPath, parser)).stdout) as Seconds

  return { wall: START_UP_SECONDS + wall, cpu: START_UP_SECONDS + cpu }
}

function leastOf(times: readonly Seconds[]): Seconds {
  return { wall: Math.min(...times.map(({ wall }) => wall)), cpu: Math.min(...times.map(({ cpu }) => cpu)) }
}

async function measure(format: FormatName, size: string): Promise<void> {
  const [strings = 0, locales = 0] = size.split('x').map(Number)
  const root = join(home, `${format}-${size}`)
  const edits: Seconds[] = []
  const floors: Seconds[] = []

  if (!existsSync(root)) writeProject(root, format, strings, locales)
  await timeTranslate(root, sim)

  // The two take turns, so that a busy spell of the machine falls on both.
  for (let run = 0; run < Number(values.runs); run++) {
    edits.push(await timeEdit(root, format))
    floors.push(await timeFloor(root, format))
  }

  const [edit, floor] = [leastOf(edits), leastOf(floors)]
  const cellsOf = (kind: keyof Seconds): string =>
    `${edit[kind].toFixed(2)} s | ${floor[kind].toFixed(2)} s | ${(edit[kind] / floor[kind]).toFixed(2)}`

  console.log(`| ${format} | ${strings} | ${locales} | ${cellsOf('wall')} | ${cellsOf('cpu')} |`)
  if (edit.wall > MOST_TIMES_THE_FLOOR * floor.wall) process.exitCode = 1
}

try {
  console.log('| Format | Strings | Locales | Time | Floor | Ratio | Processor time | Floor | Ratio |')
  console.log('|---|---|---|---|---|---|---|---|---|')

  for (const format of formats) for (const size of values.sizes.split(',')) await measure(format, size)
} finally {
  await sim.close()
  if (!values.keep) rmSync(home, { recursive: true, force: true })
}
