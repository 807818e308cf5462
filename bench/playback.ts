// Plays people's translations back as a model's replies, to count those that are asked for again. Then it spoils
// them, to count the faults that are caught. It exits 1 if more than 1% are asked for again, or any fails.
// Usage: npx tsx bench/playback.ts PROJECTS CORPUS [NAME-PATTERN] [--most 300] [--new-locales] [--verbose]
import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { parseArgs } from 'node:util'
import { languageOf } from '../src/runtime/contracts/index.js'
import { getOrCreate, sum } from '../src/runtime/core/collections.js'
import { seededRandom } from '../test/support/simulator.js'
import { CORPUS, PROJECTS } from './consumers/catalogs.js'
import { unpack } from './consumers/unpack.js'
import { CORRUPTIONS } from './playback/corruptions.js'
import { play } from './playback/play.js'
import { type Playlist, readPlaylists } from './playback/translations.js'

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    most: { type: 'string', default: '300' },
    'new-locales': { type: 'boolean' },
    verbose: { type: 'boolean' },
  },
})
const [projects, corpus, pattern = ''] = positionals
if (!projects || !corpus) throw new Error('Name the folder of the archives, and that of the loose files.')

const COLUMNS = ['played', 'left out', 'asked again', 'flagged', 'failed', 'retouched'] as const
type Counts = Record<(typeof COLUMNS)[number], number>

const counts = new Map<string, Counts[]>()
const catches = new Map<string, boolean[]>()
const languages = new Set<string>()

async function playAsWritten(name: string, playlist: Playlist): Promise<Counts> {
  const { messages, brief, leftOut } = playlist
  const { outcomes, rounds, askedAgain, known, keyOf } = await play(playlist)
  const tell = (...more: unknown[]) => values.verbose && console.log(name, brief.locale, JSON.stringify(more))
  const own = { played: messages.length, 'left out': leftOut, 'asked again': 0, flagged: 0, failed: 0, retouched: 0 }

  for (const { isFirst, hints, sources, replies } of rounds) if (!isFirst) tell('again', hints, sources, replies)

  for (const [index, { replies, translation }] of messages.entries()) {
    const outcome = outcomes[index]!
    if (replies.some(([sentence]) => askedAgain.has(keyOf(sentence)))) own['asked again']++

    if (outcome.status !== 'translated') {
      own.failed++
      tell('failed', outcome, replies[0]?.[0].text)
      continue
    }
    if (outcome.doubt) own.flagged++

    // One source may have several translations, of which one is played.
    const [[sentence, reply]] = replies as [(typeof replies)[number]]
    const isComparable = replies.length === 1 && reply === translation[0] && known.get(keyOf(sentence)) === reply
    if (isComparable && outcome.forms[0]?.trim() !== reply) {
      own.retouched++
      tell('retouched', sentence.text, reply, outcome.forms[0])
    }
  }
  return own
}

/** A fault is caught when every string that it changed is asked for again. */
async function playSpoilt(playlist: Playlist) {
  for (const [kind, corrupt] of Object.entries(CORRUPTIONS)) {
    const random = seededRandom(1)
    const faults: string[][] = []

    const { askedAgain } = await play(playlist, ({ keys, sources, replies }) => {
      const spoilt = corrupt(replies, sources, (count) => Math.floor(random() * count))
      if (spoilt) faults.push(keys.filter((_, at) => spoilt[at] !== replies[at]))
      return spoilt
    })
    getOrCreate(catches, kind, () => []).push(...faults.map((keys) => keys.every((key) => askedAgain.has(key))))
  }
}

for (const catalogs of [...PROJECTS, ...CORPUS].filter(({ name }) => new RegExp(pattern).test(name))) {
  const root = mkdtempSync(join(tmpdir(), 'dragoman-playback-'))

  try {
    await unpack(catalogs, { projects, corpus }, root)
    for (const playlist of await readPlaylists(root, { most: Number(values.most), learns: !values['new-locales'] })) {
      languages.add(languageOf(playlist.brief.locale))
      getOrCreate(counts, catalogs.name, () => []).push(await playAsWritten(catalogs.name, playlist))
      await playSpoilt(playlist)
    }
  } finally {
    rmSync(root, { recursive: true })
  }
}

const all = [...counts.values()].flat()
const total = (column: keyof Counts, of = all) => sum(of, (own) => own[column])
const percent = (part: number, whole: number) => `${((100 * part) / whole).toFixed(2)}%`
const printRow = (...cells: unknown[]) => console.log(`| ${cells.join(' | ')} |`)

printRow('Project', ...COLUMNS, 'share asked again')
printRow(...Array(COLUMNS.length + 2).fill('---'))
for (const [name, own] of [...counts, [`all, in ${languages.size} languages`, all] as const]) {
  const share = percent(total('asked again', own), total('played', own))
  printRow(name, ...COLUMNS.map((column) => total(column, own)), share)
}

console.log()
printRow('Fault', 'seeded', 'caught')
printRow('---', '---', '---')
for (const [kind, own] of catches) printRow(kind, own.length, percent(sum(own, Number), own.length))

if (total('failed') > 0 || total('asked again') > total('played') / 100) process.exitCode = 1
