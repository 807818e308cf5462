// Runs one tool on a fresh project and a fresh simulator.
import { setMaxListeners } from 'node:events'
import { appendFileSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { execa } from 'execa'
import pLimit from 'p-limit'
import { type SimulatorOptions, startSimulator } from '../../test/support/simulator.js'
import { type Job, packageFolder, type Tool } from './tool.js'
import { judge, type Score, type Workload } from './workload.js'

const PRELOAD = fileURLToPath(new URL('preload.cjs', import.meta.url))
const IDLE_RUNS = 7

export interface Scenario {
  title: string
  provider: Partial<SimulatorOptions>
  /** Measures a run that follows a complete one. */
  idle?: boolean
  /** Measures a run that follows one which got Ctrl-C at this request. Both are billed. */
  stopAfter?: number
}

export interface Bench {
  workload: Workload
  peersFolder: string
  capSeconds: number
}

interface Timing {
  seconds: number
  /** Of the largest process. */
  megabytes: number
  ending: 'done' | 'failed' | 'cut off'
}

export interface Measurement extends Timing, Score {
  tool: Tool
  requests: number
  rejected: number
  answered: number
  inputTokens: number
  outputTokens: number
}

async function runJob(job: Job, folder: string, url: string, capSeconds: number, ctrlC?: AbortSignal): Promise<Timing> {
  const memoryFile = join(folder, 'memory.log')
  // The whole environment: no real key, no proxy, no telemetry.
  const env = {
    PATH: process.env.PATH,
    HOME: folder,
    DO_NOT_TRACK: '1',
    NO_UPDATE_NOTIFIER: '1',
    OPENAI_API_KEY: 'simulated',
    OPENAI_BASE_URL: url,
    NODE_OPTIONS: `--require ${JSON.stringify(PRELOAD)}`,
    BENCH_MEMORY_FILE: memoryFile,
    ...job.env,
  }
  const cancelSignal = AbortSignal.timeout(capSeconds * 1000)
  const options = {
    cwd: folder,
    env,
    extendEnv: false,
    stdin: 'ignore',
    all: true,
    reject: false,
    cancelSignal,
  } as const

  setMaxListeners(0, cancelSignal)
  writeFileSync(memoryFile, '')
  const startedAt = performance.now()
  const results = await pLimit(job.atOnce ?? Infinity).map(job.processes, (args) => {
    if (cancelSignal.aborted) return undefined

    const child = execa(process.execPath, args, { ...options, killSignal: 'SIGKILL' })
    ctrlC?.addEventListener('abort', () => child.kill('SIGINT'))
    return child
  })
  const seconds = (performance.now() - startedAt) / 1000

  appendFileSync(join(folder, 'output.log'), results.map((result) => result?.all ?? '').join('\n'))
  const megabytes = Math.max(...readFileSync(memoryFile, 'utf8').split('\n').map(Number)) / 1024
  if (cancelSignal.aborted) return { seconds, megabytes, ending: 'cut off' }

  return { seconds, megabytes, ending: results.some((result) => result?.failed) ? 'failed' : 'done' }
}

export async function measure(tool: Tool, scenario: Scenario, folder: string, bench: Bench): Promise<Measurement> {
  const { workload, peersFolder, capSeconds } = bench
  mkdirSync(join(folder, 'locale/en'), { recursive: true })
  for (const { name, text } of workload.catalogs) writeFileSync(join(folder, 'locale/en', name), text)

  const simulator = await startSimulator({ ...scenario.provider, respond: tool.respond })
  const { url, ledger, options } = simulator
  const installed = packageFolder(peersFolder, tool)
  const job = await tool.prepare({ folder, workload, url, rpm: options.rpm, tpm: options.tpm, installed })

  try {
    if (scenario.stopAfter) {
      const ctrlC = new AbortController()
      options.answer = () => void (ledger.billed.length === scenario.stopAfter && ctrlC.abort())
      await runJob(job, folder, url, capSeconds, ctrlC.signal)
    }

    let timing = await runJob(job, folder, url, capSeconds)

    if (scenario.idle) {
      const idleJob = { ...job, processes: job.idleProcess ? [job.idleProcess] : job.processes }
      const timings: Timing[] = []

      for (let run = 0; run < IDLE_RUNS; run++) {
        simulator.reset()
        timings.push(await runJob(idleJob, folder, url, capSeconds))
      }
      timing = timings.sort((a, b) => a.seconds - b.seconds)[IDLE_RUNS >> 1]!
    }

    const { requests, throttled: rejected, answered, inputTokens, outputTokens } = ledger
    const score = await judge(workload, (locale, catalog) =>
      join(folder, tool.outputPath?.(locale, catalog) ?? join('locale', locale, catalog)),
    )
    return { tool, ...timing, ...score, requests, rejected, answered, inputTokens, outputTokens }
  } finally {
    job.close?.()
    await simulator.close()
  }
}
