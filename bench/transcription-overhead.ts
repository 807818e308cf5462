// What jobs cost around inference: hashing and commits, resuming, memory, and the wait after Stop.
// Usage: npm run build && npx tsx bench/transcription-overhead.ts [share] [resume] [memory] [stop]
// `memory` needs 2.5 GB of temporary space. `share` uses the default model; the rest use the deterministic engine.
import { appendFileSync, existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { fileURLToPath } from 'node:url'
import { execa } from 'execa'
import { SAMPLE_RATE, wavOf } from '../src/runtime/contracts/index.js'
import { narrate, SENTENCES, writeAudio } from '../test/support/speech.js'

const CLI = fileURLToPath(new URL('../bin/run.js', import.meta.url))
const ENGINE = fileURLToPath(new URL('../test/support/counting-engine.mjs', import.meta.url))
const REPORT_MEMORY = 'data:text/javascript,process.on("exit",()=>console.error(process.resourceUsage().maxRSS))'
const CHUNKS_AN_HOUR = 120

function dragoman(cwd: string, args: string[], env: Record<string, string> = {}) {
  const variables = { ...env, ENGINE_LOG: 'engine.log' }
  return execa(process.execPath, ['--import', REPORT_MEMORY, CLI, ...args], { cwd, env: variables, reject: false })
}

/** Thirty seconds that the deterministic engine knows by their number. */
function chunkBytes(mark: number) {
  return Buffer.from(new Int16Array(30 * SAMPLE_RATE).fill(1000).fill(mark, 0, 1).buffer)
}

function writeLongWav(folder: string, chunks: number) {
  const header = wavOf(new Int16Array())
  header.writeUInt32LE(chunks * chunkBytes(1).length, 40)

  writeFileSync(join(folder, 'long.wav'), header)
  for (let mark = 1; mark <= chunks; mark++) appendFileSync(join(folder, 'long.wav'), chunkBytes(mark))
}

async function untilInferred(folder: string, calls: number) {
  const log = join(folder, 'engine.log')
  while (!existsSync(log) || readFileSync(log, 'utf8').split('\n').length <= calls) await sleep(5)
}

async function timed<Result>(work: () => Promise<Result>) {
  const start = performance.now()
  const result = await work()
  return { result, ms: performance.now() - start }
}

async function inFolder<Result>(work: (folder: string) => Promise<Result>) {
  const folder = mkdtempSync(join(tmpdir(), 'dragoman-bench-'))
  writeFileSync(join(folder, 'L10N.md'), `---\nplugins: [${JSON.stringify(ENGINE)}]\n---\n`)

  try {
    return await work(folder)
  } finally {
    rmSync(folder, { recursive: true, force: true })
  }
}

/** The whole command with inference that takes no time. `queued` leaves the import out of the timing. */
function runWithoutInference(chunks: number, queued = false) {
  return inFolder(async (folder) => {
    writeLongWav(folder, chunks)
    if (queued) await dragoman(folder, ['transcribe', 'long.wav'], { ENGINE_DIE_AT: '1' })

    const { result, ms } = await timed(() => dragoman(folder, ['transcribe', 'long.wav', '--output', 'long.srt']))
    if (result.failed) throw new Error(result.stderr)
    return { ms, megabytes: Number(result.stderr.split('\n').at(-1)) / 1024 }
  })
}

const MEASURES: Record<string, () => Promise<string>> = {
  async share() {
    const chunks = 2 * CHUNKS_AN_HOUR
    const perChunk = async (queued: boolean) =>
      ((await runWithoutInference(chunks + 1, queued)).ms - (await runWithoutInference(1, queued)).ms) / chunks
    const [jobMs, wholeMs] = [await perChunk(true), await perChunk(false)]

    const inferenceMs = await inFolder(async (folder) => {
      writeAudio(join(folder, 'talk.wav'), narrate([...SENTENCES, ...SENTENCES, ...SENTENCES]).samples)
      const { job } = JSON.parse(
        (await dragoman(folder, ['transcribe', 'talk.wav', '-m', 'whisper/base', '--json'])).stdout,
      )
      return job.workMs / job.chunksTotal
    })
    const describe = (ms: number) => `${ms.toFixed(1)} ms (${((100 * ms) / (ms + inferenceMs)).toFixed(2)}%)`

    return `For each chunk: inference ${inferenceMs.toFixed(0)} ms; hashing and commits ${describe(jobMs)}; with the import ${describe(wholeMs)}`
  },

  resume: () =>
    inFolder(async (folder) => {
      const last = 2 * CHUNKS_AN_HOUR
      writeLongWav(folder, last)
      await dragoman(folder, ['transcribe', 'long.wav'], { ENGINE_DIE_AT: String(last) })

      const rerun = dragoman(folder, ['transcribe', 'long.wav'])
      const { ms } = await timed(() => untilInferred(folder, last + 1))
      await rerun
      return `A two-hour job reaches its next chunk ${ms.toFixed(0)} ms after the command starts`
    }),

  async memory() {
    const [one, ten] = [await runWithoutInference(CHUNKS_AN_HOUR), await runWithoutInference(10 * CHUNKS_AN_HOUR)]
    const describe = ({ megabytes, ms }: typeof one) => `${megabytes.toFixed(0)} MB in ${(ms / 1000).toFixed(1)} s`

    return `One hour: ${describe(one)}; ten hours: ${describe(ten)}; ratio of peaks ${(ten.megabytes / one.megabytes).toFixed(2)}`
  },

  stop: () =>
    inFolder(async (folder) => {
      const inferenceMs = 1000
      const recorder = dragoman(folder, ['record', '--stdin'], { ENGINE_DELAY_MS: String(inferenceMs) })
      recorder.stdin.write(Buffer.concat([1, 2, 3].map(chunkBytes)))
      await untilInferred(folder, 2)
      await sleep(2 * inferenceMs)

      // Ctrl-C reaches both ends of a pipe.
      recorder.kill('SIGINT')
      recorder.stdin.end()
      const { ms } = await timed(() => recorder)
      return `With ${inferenceMs} ms of inference for each chunk, the transcript comes ${ms.toFixed(0)} ms after Stop`
    }),
}

const names = process.argv.slice(2)
for (const name of names.length > 0 ? names : Object.keys(MEASURES)) console.log(await MEASURES[name]!())
