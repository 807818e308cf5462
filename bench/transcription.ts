// Compares `dragoman transcribe` with faster-whisper and whisper.cpp on real speech, with the same weights and threads.
// It exits with 1 if a target is missed. Needs Python 3, a C++ compiler and ffmpeg.
// Usage: npm run build && npx tsx bench/transcription.ts RECORDINGS_FOLDER [--tools A,B] [--threads 1,2]
//   [--files PATTERN] [--ways apart,together] [--size base] [--keep PEERS_FOLDER] [--no-peer-word-times]
import { mkdirSync, mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join, resolve } from 'node:path'
import { parseArgs } from 'node:util'
import { sum } from '../src/runtime/core/collections.js'
import { preparePeers, pullModel } from './transcription/prepare.js'
import { type Heard, readReferences, spokenWords, wordErrors, wordTimeErrors } from './transcription/references.js'
import { checkTargets, type SpeechFigures } from './transcription/targets.js'
import { runTool, type SpeechRequest, type SpeechRun, type SpeechTool, TOOLS } from './transcription/tools.js'

/** Each recording in a process of its own, or all in one, which loads the model once. */
const WAYS = ['apart', 'together'] as const

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    tools: { type: 'string', default: 'dragoman,faster-whisper,whisper.cpp' },
    threads: { type: 'string', default: '1,2' },
    files: { type: 'string', default: '' },
    ways: { type: 'string', default: WAYS.join() },
    size: { type: 'string', default: 'base' },
    keep: { type: 'string' },
    'no-peer-word-times': { type: 'boolean' },
  },
})

function refuse(message: string): never {
  console.error(message)
  process.exit(2)
}

function chosenOf<Name extends string>(option: 'tools' | 'ways', known: readonly Name[]) {
  const names = options[option].split(',') as Name[]
  return names.every((name) => known.includes(name)) ? names : refuse(`--${option} takes ${known.join(', ')}.`)
}

const [tools, ways] = [chosenOf('tools', TOOLS), chosenOf('ways', WAYS)]
const set = positionals[0] ?? refuse('Name a folder of recordings with references. See docs/whisper.md.')
const recordings = readReferences(set).filter(({ name }) => name.match(options.files))
if (recordings.length === 0) refuse(`No recording in ${set} has a NAME.ref.json and matches --files.`)

type Setup = Pick<SpeechRequest, 'model' | 'peers'>
type Runs = Record<(typeof WAYS)[number], SpeechRun[]>

/** The tools take turns, which spreads any other load on the machine over all of them. */
async function timeTools(setup: Setup, threads: number) {
  const runs = new Map(tools.map((tool): [SpeechTool, Runs] => [tool, { apart: [], together: [] }]))

  for (const way of ways) {
    for (const batch of way === 'apart' ? recordings.map((recording) => [recording]) : [recordings]) {
      console.error(`Threads: ${threads}; ${way === 'apart' ? batch[0]!.name : 'all in one process'}`)
      for (const tool of tools) runs.get(tool)![way].push(await runTool({ ...setup, tool, threads, recordings: batch }))
    }
  }
  return runs
}

/** The peers time words only when asked, and are then slower, so that is a run of its own which is not timed. */
async function timePeersWords(setup: Setup) {
  const timed = recordings.filter(({ utterances }) => utterances.some(({ words }) => words))
  const errors = new Map<SpeechTool, number | undefined>()
  if (timed.length === 0 || options['no-peer-word-times']) return errors

  for (const tool of tools.filter((name) => name !== 'dragoman')) {
    console.error(`Word times of ${tool}`)
    const { heard } = await runTool({ ...setup, tool, threads: 2, recordings: timed, words: true })
    errors.set(tool, medianTimeError(heard, timed))
  }
  return errors
}

/** Infinite for a tool that gave no times, and undefined if there are none to compare with. */
function medianTimeError(heard: Heard[], references = recordings) {
  if (!references.some(({ utterances }) => utterances.some(({ words }) => words))) return undefined

  const errors = references.flatMap((reference, index) => wordTimeErrors(reference, heard[index]!))
  return errors.sort((a, b) => a - b)[errors.length >> 1] ?? Infinity
}

/** Prints the tables for one thread count, and returns whether every target is met. */
function report(runs: Map<SpeechTool, Runs>, peersTimeErrors: Map<SpeechTool, number | undefined>) {
  const figures = new Map<SpeechTool, SpeechFigures>()
  const byFile = Object.fromEntries(recordings.map(({ name }) => [name, {} as Record<string, number>]))
  const byTool: Record<string, Record<string, number | undefined>> = {}
  const rounded = (seconds?: number) => seconds && Number(seconds.toFixed(3))

  for (const [tool, own] of runs) {
    const heard = own[ways[0]!].flatMap((run) => run.heard)
    const errors = recordings.map((reference, index) => wordErrors(reference, heard[index]!))
    const result = {
      totalSeconds: new Map(ways.map((way) => [way, sum(own[way], (run) => run.seconds)])),
      fileSeconds: new Map(own.apart.map((run, index) => [recordings[index]!.name, run.seconds])),
      wordErrors: sum(errors, Number),
      wordTimeError: tool === 'dragoman' ? medianTimeError(heard) : peersTimeErrors.get(tool),
    }
    figures.set(tool, result)

    for (const [index, { name }] of recordings.entries()) {
      if (own.apart[index]) byFile[name]![`${tool}, s`] = own.apart[index].seconds
      byFile[name]![`${tool}, errors`] = errors[index]!
    }

    byTool[tool] = { 'word errors': result.wordErrors, 'word time error, s': rounded(result.wordTimeError) }
    for (const way of ways) {
      byTool[tool][`${way}, s`] = rounded(result.totalSeconds.get(way))
      byTool[tool][`${way}, processor s`] = rounded(sum(own[way], (run) => run.processorSeconds))
    }
  }

  const verdicts = checkTargets(figures)
  for (const table of [byFile, byTool, verdicts]) console.table(table)
  return verdicts.every(({ met }) => met)
}

async function compare(folder: string) {
  const model = `whisper/${options.size}`
  const checkpoint = await pullModel(folder, model)
  const needsPeers = tools.some((tool) => tool !== 'dragoman')
  const setup = { model, peers: needsPeers ? await preparePeers(folder, checkpoint, options.size) : undefined }

  // The first start of each tool reads it from the disk, and may compile or download something.
  const shortest = recordings.toSorted((a, b) => a.seconds - b.seconds).slice(0, 1)
  for (const tool of tools) await runTool({ ...setup, tool, threads: 1, recordings: shortest })

  const peersTimeErrors = await timePeersWords(setup)
  const minutes = (sum(recordings, ({ seconds }) => seconds) / 60).toFixed(1)
  const words = recordings.flatMap(spokenWords).length

  for (const threads of options.threads.split(',').map(Number)) {
    const runs = await timeTools(setup, threads)

    console.log(`\n${model}; threads: ${threads}; ${recordings.length} recordings, ${minutes} minutes, ${words} words`)
    if (!report(runs, peersTimeErrors)) process.exitCode = 1
  }
}

const folder = resolve(options.keep ?? mkdtempSync(join(tmpdir(), 'dragoman-peers-')))

try {
  mkdirSync(folder, { recursive: true })
  await compare(folder)
} finally {
  if (!options.keep) rmSync(folder, { recursive: true, force: true })
}
