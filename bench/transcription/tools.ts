// Runs one tool on some recordings, and times it from the start of its process to the end.
import { mkdtempSync, readFileSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { execa } from 'execa'
import { CLI, ownFile, type Peers } from './prepare.js'
import type { Heard, Reference } from './references.js'

export const TOOLS = ['dragoman', 'faster-whisper', 'faster-whisper-defaults', 'whisper.cpp'] as const

export type SpeechTool = (typeof TOOLS)[number]

export interface SpeechRequest {
  tool: SpeechTool
  recordings: Reference[]
  model: string
  threads: number
  /** Needed for all tools but Dragoman. */
  peers?: Peers
  /** Asks a peer for the times of words. Dragoman always gives them. */
  words?: boolean
}

export interface SpeechRun {
  seconds: number
  processorSeconds: number
  /** For each recording. */
  heard: Heard[]
}

export async function runTool(request: SpeechRequest): Promise<SpeechRun> {
  // Each run has a folder of its own, since stored results would leave Dragoman nothing to do.
  const folder = mkdtempSync(join(tmpdir(), 'dragoman-bench-'))
  const isOurs = request.tool === 'dragoman'
  const command = isOurs ? ownCommand(request) : peerCommand(request)
  const env = isOurs ? { DRAGOMAN_STATE_DIR: join(folder, 'state') } : request.peers!.env

  try {
    const { stderr } = await execa('bash', ['-c', 'time "$@"', 'bash', ...command], {
      cwd: folder,
      env: { ...env, TIMEFORMAT: '\n%R %U %S', LC_NUMERIC: 'C' },
    })
    const [seconds, user, system] = stderr.split('\n').at(-1)!.split(' ').map(Number)
    const heard = request.recordings.map(({ name }) => JSON.parse(readFileSync(join(folder, `${name}.json`), 'utf8')))

    return { seconds: seconds!, processorSeconds: user! + system!, heard }
  } finally {
    rmSync(folder, { recursive: true, force: true })
  }
}

function ownCommand({ recordings, model, threads }: SpeechRequest) {
  const output = recordings.length === 1 ? `${recordings[0]!.name}.json` : '.'
  const flags = ['--model', model, '--threads', String(threads), '--format', 'json', '--output', output]

  return [process.execPath, CLI, 'transcribe', ...recordings.map(({ path }) => path), ...flags]
}

function peerCommand({ tool, recordings, threads, peers, words }: SpeechRequest) {
  return [
    ...[peers!.python, ownFile('peer.py'), tool],
    ...['--weights', peers!.weights, '--threads', String(threads), '--output', '.'],
    ...(words ? ['--words'] : []),
    ...recordings.flatMap(({ path, languages }) => ['--recording', path, languages[0] ?? 'en']),
  ]
}
