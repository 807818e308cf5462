// Times `dragoman transcribe` beside whisper.cpp and faster-whisper: the same weights, threads and speech, each from
// the start of its process to the end. Needs Python 3, a C++ compiler and ffmpeg.
// Usage: npm run build && npx tsx bench/transcription.ts [--size base] [--threads N] [--seconds N] [--rounds N]
//   [--only PATTERN] [--keep FOLDER]
import { mkdirSync, mkdtempSync, rmSync } from 'node:fs'
import { availableParallelism, tmpdir } from 'node:os'
import { join, resolve } from 'node:path'
import { parseArgs } from 'node:util'
import { execa } from 'execa'
import { wordErrorRate } from '../test/support/speech.js'
import { convertWeights, installPeers, makeSpeech, ownFile } from './transcription/prepare.js'

const { values: options } = parseArgs({
  options: {
    size: { type: 'string', default: 'base' },
    threads: { type: 'string', default: String(availableParallelism()) },
    seconds: { type: 'string', default: 'Infinity' },
    rounds: { type: 'string', default: '1' },
    only: { type: 'string', default: '' },
    keep: { type: 'string' },
  },
})

const { size, threads } = options
const folder = resolve(options.keep ?? mkdtempSync(join(tmpdir(), 'dragoman-bench-')))
const state = join(folder, 'state')
const cli = ownFile('../../bin/run.js')

async function time(command: string[], env: Record<string, string>) {
  // Stored results would leave Dragoman nothing to do.
  rmSync(state, { recursive: true, force: true })

  const { stdout, stderr } = await execa('bash', ['-c', 'time "$@"', 'bash', ...command], {
    cwd: folder,
    env: { ...env, TIMEFORMAT: '\n%R %U %S', LC_NUMERIC: 'C' },
  })
  const [wall, user, system] = stderr.split('\n').at(-1)!.split(' ').map(Number)

  return { text: stdout, wall, processor: user + system }
}

async function compare() {
  const model = `whisper/${size}`
  const pulled = await execa(process.execPath, [cli, 'models', 'pull', model, '--json'], { cwd: folder })
  const { python, env } = await installPeers(folder)
  const weights = await convertWeights(folder, python, JSON.parse(pulled.stdout).models[0].directory, size)
  const { audio, seconds, text } = await makeSpeech(folder, python, Number(options.seconds))

  const ours = {
    name: 'dragoman',
    command: [process.execPath, cli, 'transcribe', audio, '--model', model, '--threads', threads, '--language', 'en'],
    env: { DRAGOMAN_STATE_DIR: state },
  }
  const peers = ['whisper.cpp', 'faster-whisper'].flatMap((peer) =>
    ['default', 'fastest'].map((settings) => ({
      name: `${peer}, ${settings}`,
      command: [python, ownFile('peer.py'), peer, settings, weights, audio, threads],
      env,
    })),
  )
  const tools = [ours, ...peers.filter(({ name }) => name.match(options.only))]

  // Taking turns spreads any other load on the machine over all of them.
  const best = new Map<string, Awaited<ReturnType<typeof time>>>()
  for (let round = 0; round < Number(options.rounds); round++) {
    for (const tool of tools) {
      const run = await time(tool.command, tool.env)
      if (run.wall < (best.get(tool.name)?.wall ?? Number.POSITIVE_INFINITY)) best.set(tool.name, run)
    }
  }

  console.log(`${model}, ${threads} threads, ${seconds.toFixed(0)} s of speech, best of ${options.rounds}`)
  console.table(
    [...best].map(([tool, run]) => ({
      tool,
      seconds: run.wall.toFixed(1),
      'processor seconds': run.processor.toFixed(1),
      'times ours': (run.wall / best.get(ours.name)!.wall).toFixed(2),
      'word errors': `${(100 * wordErrorRate(text, run.text)).toFixed(1)}%`,
    })),
  )
}

try {
  mkdirSync(folder, { recursive: true })
  await compare()
} finally {
  if (!options.keep) rmSync(folder, { recursive: true, force: true })
}
