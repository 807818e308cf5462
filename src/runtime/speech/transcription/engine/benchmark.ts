import * as z from 'zod'
import { type ChunkRequest, type TranscriptionEngine, UsageError } from '../../../contracts/index.js'
import { defineOperation } from '../../../core/operation.js'
import type { Workspace } from '../../../core/workspace.js'
import { ChunkFolder } from '../../audio/chunk-folder.js'
import { chunksOfFile } from '../../audio/media-file.js'
import { samplesOf } from '../../audio/wav.js'
import { millisecondsOf } from '../../transcripts/recordings.js'
import { locateInput, type MediaInput } from '../intake/input.js'
import { choose, preferenceOf, type RequestedEngine } from './choice.js'
import { openEngine } from './engine.js'
import { Stopwatch } from './stopwatch.js'
import { chooseThreads, thisProcessor } from './threads.js'

const benchmarkSchema = z.object({
  model: z.string(),
  audioMs: z.number().describe('The length of the chunk that was timed'),
  defaultThreads: z.number(),
  timings: z.array(z.object({ threads: z.number(), ms: z.number(), speed: z.number().describe('Times real time') })),
})

export type Benchmark = z.output<typeof benchmarkSchema>

export const benchmarkEngine = defineOperation({
  name: 'jobs.benchmark',
  description: "Times the input's first chunk of speech with several thread counts, and stores nothing",
  writes: false,
  input: z.object({ path: z.string(), model: z.string().optional(), language: z.string().optional() }),
  result: benchmarkSchema,
  run: (workspace, { path, ...requested }) => benchmark(workspace, path, requested),
})

async function benchmark(workspace: Workspace, path: string, requested: RequestedEngine): Promise<Benchmark> {
  const { signal } = workspace
  const input = locateInput(workspace, path)
  const { model, language } = choose(await preferenceOf(workspace, requested))
  const defaultThreads = chooseThreads()
  const timings: Benchmark['timings'] = []
  let request: ChunkRequest | undefined

  for (const threads of threadCounts(defaultThreads)) {
    const engine = await openEngine(workspace, { model, threads, download: true, signal })

    try {
      if (engine.endpoint)
        throw new UsageError('USAGE', `${model} runs on a server, so threads here make no difference.`)

      // The first call loads the model, and is not timed.
      if (request) await engine.transcribe(copyOf(request), signal)
      else request = await findSpeech(workspace, input, engine, language, signal)

      const timed = copyOf(request)
      const stopwatch = new Stopwatch()
      await stopwatch.time(() => engine.transcribe(timed, signal))

      const ms = Math.max(1, stopwatch.take())
      timings.push({ threads, ms, speed: Number((millisecondsOf(request.samples.length) / ms).toFixed(2)) })
    } finally {
      await engine.close()
    }
  }
  return { model, audioMs: millisecondsOf(request?.samples.length ?? 0), defaultThreads, timings }
}

/** The powers of two that the process may use, its limit, and the default. */
function threadCounts(defaultThreads: number): number[] {
  const most = Math.max(1, Math.floor(thisProcessor().allowed))
  const powers = Array.from({ length: Math.floor(Math.log2(most)) + 1 }, (_, exponent) => 2 ** exponent)

  return [...new Set([...powers, defaultThreads, most])].sort((a, b) => a - b)
}

async function findSpeech(
  workspace: Workspace,
  input: MediaInput,
  engine: TranscriptionEngine,
  language: string | undefined,
  signal: AbortSignal,
): Promise<ChunkRequest> {
  for await (const samples of input.stats.isDirectory()
    ? chunksOfFolder(input.path)
    : chunksOfFile(workspace, input.path)) {
    const heard = samples.length > 0 ? await engine.transcribe(copyOf({ samples, language }), signal) : undefined
    if (heard?.segments.length) return { samples, language: language ?? heard.language }
  }
  throw new UsageError('NO_SPEECH', 'There is no speech to time.', { file: input.path })
}

async function* chunksOfFolder(path: string): AsyncGenerator<Int16Array> {
  const folder = new ChunkFolder(path)
  for (let index = 0; index < folder.end; index++) yield samplesOf((await folder.read(index)).pcm)
}

function copyOf(request: ChunkRequest): ChunkRequest {
  return { ...request, samples: request.samples.slice() }
}
