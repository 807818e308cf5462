// Installs the peers, converts the weights for them, and makes the speech. What a folder has already is kept.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { basename, join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { execa } from 'execa'

const VOICES = [
  'en_US/john/medium/en_US-john-medium',
  'en_US/ljspeech/medium/en_US-ljspeech-medium',
  'en_GB/cori/high/en_GB-cori-high',
]

interface Sentence {
  text: string
  start: number
  end: number
}

export function ownFile(name: string) {
  return fileURLToPath(new URL(name, import.meta.url))
}

async function once(marker: string, description: string, work: () => Promise<unknown>) {
  if (existsSync(marker)) return

  console.error(`${description}…`)
  await work()
  writeFileSync(marker, '')
}

/** Returns Python, and the environment in which it finds the libraries of whisper.cpp. */
export async function installPeers(folder: string) {
  const python = join(folder, 'venv', 'bin', 'python')

  await once(join(folder, 'peers.done'), 'Installing the peers and compiling whisper.cpp', async () => {
    await execa('python3', ['-m', 'venv', join(folder, 'venv')])
    await execa(python, ['-m', 'pip', 'install', '-r', ownFile('requirements.txt')])
  })

  const { stdout } = await execa(python, ['-c', 'import sysconfig; print(sysconfig.get_path("platlib"))'])
  return { python, env: { LD_LIBRARY_PATH: stdout } }
}

export async function convertWeights(folder: string, python: string, checkpoint: string, size: string) {
  const output = join(folder, size)
  await once(`${output}.done`, 'Converting the weights', () =>
    execa(python, [ownFile('convert.py'), checkpoint, output]),
  )

  return output
}

/** The whole sentences of the script that fit the time, as a 16 kHz WAV. */
export async function makeSpeech(folder: string, python: string, mostSeconds: number) {
  const whole = join(folder, 'script.wav')
  const timings = join(folder, 'script.json')

  await once(join(folder, 'speech.done'), 'Reading the script aloud', async () => {
    const voices = await Promise.all(VOICES.map((voice) => downloadVoice(join(folder, 'voices'), voice)))
    await execa(python, [ownFile('speak.py'), ownFile('script.txt'), whole, ...voices], { stdout: { file: timings } })
  })

  const sentences = (JSON.parse(readFileSync(timings, 'utf8')) as Sentence[]).filter(({ end }) => end <= mostSeconds)
  const seconds = sentences.at(-1)!.end
  const audio = join(folder, 'speech.wav')
  await execa('ffmpeg', ['-y', '-i', whole, '-t', String(seconds), '-ar', '16000', audio])

  return { audio, seconds, text: sentences.map(({ text }) => text).join(' ') }
}

async function downloadVoice(folder: string, voice: string) {
  const hub = process.env.HF_ENDPOINT ?? 'https://huggingface.co'
  const path = join(folder, `${basename(voice)}.onnx`)
  mkdirSync(folder, { recursive: true })

  for (const suffix of ['', '.json']) {
    const response = await fetch(`${hub}/rhasspy/piper-voices/resolve/main/en/${voice}.onnx${suffix}`)
    if (!response.ok) throw new Error(`${response.url} answered ${response.status}`)
    writeFileSync(path + suffix, new Uint8Array(await response.arrayBuffer()))
  }
  return path
}
