import { existsSync, utimesSync } from 'node:fs'
import { fileURLToPath } from 'node:url'
import { vi } from 'vitest'
import { builtin } from '../../src/plugins/builtin.js'
import {
  type ChunkRequest,
  type ChunkTranscript,
  type EngineOptions,
  SAMPLE_RATE,
  wavOf,
} from '../../src/runtime/contracts/index.js'
import { type Operation, perform } from '../../src/runtime/core/operation.js'
import type { WorkspaceOptions } from '../../src/runtime/core/workspace.js'
import { chunkName } from '../../src/runtime/speech/audio/chunk-folder.js'
import { listJobs, retryJob, startTranscription } from '../../src/runtime/speech/transcription/operations/jobs.js'
import { countingTranscript } from './counting-engine.mjs'
import { l10n, Project } from './project.js'
import { barrier } from './provider.js'

export const COUNTING_ENGINE = fileURLToPath(new URL('./counting-engine.mjs', import.meta.url))

/** Audio that the counting engine hears as "Chunk `mark`.". Its level is even, so it is cut every 30 seconds. */
export function marked(mark: number, seconds = 1) {
  const samples = new Int16Array(Math.round(seconds * SAMPLE_RATE)).fill(1000)
  for (let at = 0; at < samples.length; at += SAMPLE_RATE) samples[at] = mark
  return samples
}

export function said(...marks: number[]) {
  return marks.map((mark) => `Chunk ${mark}.`)
}

export function until<Value>(check: () => Value | Promise<Value>) {
  return vi.waitUntil(check, { timeout: 60_000, interval: 10 })
}

/** The counting engine in this process, with a record of its use and a hook into each call. */
class ScriptedEngine {
  readonly requests: ChunkRequest[] = []
  readonly events: string[] = []
  readonly opened: EngineOptions[] = []
  contents = ''
  decoder = 'counting'
  earlierDecoders: string[] = []
  endpoint: URL | undefined
  /** Runs in each call. It may wait, throw, or answer in the engine's place. */
  hook?: (mark: number, request: ChunkRequest) => ChunkTranscript | undefined | Promise<ChunkTranscript | undefined>

  get received() {
    return this.requests.map(({ samples }) => samples[0])
  }

  /** Holds the next call for this mark until the test opens the barrier. */
  holdAt(mark: number) {
    const gate = barrier()
    this.#once(mark, () => gate.wait())
    return gate
  }

  failAt(mark: number, error = new Error('The engine broke')) {
    this.#once(mark, () => Promise.reject(error))
  }

  get plugin() {
    const open = async (options: EngineOptions) => this.#open(options)
    return { transcription: [{ name: 'counting', example: 'counting/one', load: async () => ({ open }) }] }
  }

  #once(mark: number, act: () => Promise<undefined>) {
    this.hook = (heard) => {
      if (heard !== mark) return undefined
      this.hook = undefined
      return act()
    }
  }

  #open(options: EngineOptions) {
    let running: Promise<unknown> = Promise.resolve()
    this.opened.push(options)
    this.events.push('open')

    return {
      modelFingerprint: options.model + this.contents,
      decoder: this.decoder,
      earlierDecoders: this.earlierDecoders,
      endpoint: this.endpoint,

      // As with a real model, an abort rejects at once while the call itself runs on.
      transcribe: (request: ChunkRequest, signal: AbortSignal) =>
        new Promise<ChunkTranscript>((resolve, reject) => {
          this.requests.push(request)
          signal.onabort = () => reject(signal.reason)
          running = (async () =>
            (await this.hook?.(request.samples[0]!, request)) ?? countingTranscript(request))().then(resolve, reject)
        }),

      close: async () => {
        await running
        this.events.push('close')
      },
    }
  }
}

/** A project with a folder of chunks, `audio`, and the counting engine both in this process and for the command. */
export class Studio extends Project {
  readonly engine = new ScriptedEngine()
  readonly warnings: string[] = []
  readonly progress: { done: number; total: number; detail?: string }[] = []

  constructor(marks: number[] = []) {
    super()
    this.env.ENGINE_LOG = this.path('engine.log')
    this.addChunks(marks)
  }

  /** Makes the command use the counting engine. Its calls are then in `logged`. */
  forCommands(settings: object = {}) {
    this.write('L10N.md', l10n({ plugins: [COUNTING_ENGINE], ...settings }))
    return this
  }

  configure(settings: object) {
    this.write('L10N.md', l10n(settings))
  }

  get logged() {
    return existsSync(this.path('engine.log')) ? this.read('engine.log').trim().split('\n').map(Number) : []
  }

  chunkPath(index: number, folder = 'audio') {
    return `${folder}/${chunkName(index)}`
  }

  /** Finished chunks, which have been at rest for a while. */
  addChunks(audio: (number | Int16Array)[], first = 0, folder = 'audio') {
    for (const [offset, item] of audio.entries()) {
      const path = this.chunkPath(first + offset, folder)
      this.write(path, wavOf(typeof item === 'number' ? marked(item) : item))
      utimesSync(this.path(path), 1, 1)
    }
  }

  /** A new runtime on the same state, as after a restart. */
  open(options: Partial<WorkspaceOptions> = {}) {
    const reporter = {
      info() {},
      warn: (message: string) => void this.warnings.push(message),
      progress: (progress: (typeof this.progress)[number]) => void this.progress.push(progress),
    }
    return this.workspace({ plugins: [this.engine.plugin, builtin], reporter, ...options })
  }

  perform<Chosen extends Operation>(operation: Chosen, input: object = {}, workspace = this.open()) {
    return perform(workspace, operation, input as never) as ReturnType<Chosen['run']>
  }

  async transcribe(input: object = {}, workspace = this.open()) {
    return (await this.perform(startTranscription, { path: 'audio', wait: true, ...input }, workspace)).job
  }

  async retry(id: string, input: object = {}) {
    return (await this.perform(retryJob, { id, wait: true, ...input })).job
  }

  /** Oldest first. */
  async jobs() {
    return (await this.perform(listJobs)).jobs.reverse()
  }

  /** Reads the database from disk. */
  async query(statement: string) {
    const workspace = this.open()
    const rows = (await workspace.database()).$client.prepare(statement).all() as Record<string, unknown>[]
    await workspace.close()
    return rows
  }

  async execute(statements: string) {
    ;(await this.open().database()).$client.exec(statements)
  }

  /** The text of every turn, in order. */
  async texts() {
    return (await this.query('select text from turns order by session_id, position')).map(({ text }) => text)
  }

  async versions() {
    return (await this.query('select id, kind from transcript_versions order by id')).map(
      ({ id, kind }) => `${id} ${kind}`,
    )
  }
}
