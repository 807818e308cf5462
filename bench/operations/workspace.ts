// A project with catalogs, a crowd of recordings, and the session `talk`, on which most operations are timed.
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import type * as z from 'zod'
import { builtin } from '../../src/plugins/builtin.js'
import { SAMPLE_RATE, wavOf } from '../../src/runtime/contracts/index.js'
import { type Operation, perform } from '../../src/runtime/core/operation.js'
import { Workspace } from '../../src/runtime/core/workspace.js'
import { startTranslation } from '../../src/runtime/runs/operations.js'
import { chunkName } from '../../src/runtime/speech/audio/chunk-folder.js'
import { appendToSession, setSession, translateSession } from '../../src/runtime/speech/sessions/operations.js'
import { startTranscription } from '../../src/runtime/speech/transcription/operations/jobs.js'
import type { JobView } from '../../src/runtime/speech/transcription/operations/views.js'

export interface Size {
  /** Catalogs of 500 messages. People have translated those with even numbers. */
  files: number
  /** Each with its own session and job. */
  recordings: number
  /** Of the recording in `talk`, with ten turns each. */
  chunks: number
  turns: number
}

/** It takes no time, so that what is measured is Dragoman's own. */
const ENGINE = `
const transcribe = async ({ samples }) => ({
  language: 'en',
  segments: Array.from({ length: 10 }, (_, at) => ({
    start: at / 10,
    end: (at + 1) / 10,
    text: samples[0] + '-' + at + ' is item ' + (10 * samples[0] + at) + ', due on day ' + (at + 1) + '.',
  })),
})
const open = async () => ({ modelFingerprint: 'instant', decoder: 'instant', transcribe, close: async () => {} })
export default { transcription: [{ name: 'instant', example: 'instant/one', load: async () => ({ open }) }] }
`

const CONFIG = `---
source_language: en
targets: [de]
model: openai/sim
batch: { strings: 64 }
plugins: [./engine.mjs]
sources:
  locales/en/*.json: locales/{locale}/
---
`

const SOURCE = 'locales/en/part0.json'
export const OUTPUT = 'locales/de/part0.json'

export class Bench {
  readonly root = mkdtempSync(join(tmpdir(), 'dragoman-bench-'))
  readonly workspace: Workspace
  talk!: JobView
  runId!: string
  #names = 0
  #keys = 0

  constructor(readonly env: Record<string, string>) {
    this.write('L10N.md', CONFIG)
    this.write('engine.mjs', ENGINE)
    this.workspace = new Workspace({ cwd: this.root, env, plugins: [builtin] })
  }

  async fill({ files, recordings, chunks, turns }: Size) {
    for (let file = 0; file < files; file++) this.#writeCatalog(file)
    this.runId = (await this.perform(startTranslation, {})).runId!

    for (let made = 0; made < 3; made++) await this.newRecording()
    await this.#multiply(recordings)

    this.talk = await this.newRecording({ chunks, session: 'talk' })
    await this.append(turns - 10 * chunks)
    await this.perform(setSession, { session: 'talk', metadata: { translation_language: 'de' } })
    await this.perform(translateSession, { session: 'talk' })
    await this.#polish()
  }

  perform<Input extends z.ZodObject, Result extends z.ZodType>(
    operation: Operation<Input, Result>,
    input: z.input<Input>,
  ) {
    return perform(this.workspace, operation, input)
  }

  name() {
    return `item-${++this.#names}`
  }

  write(path: string, content: string | Buffer) {
    mkdirSync(dirname(join(this.root, path)), { recursive: true })
    writeFileSync(join(this.root, path), content)
  }

  /** A key of the first catalog that no case has used yet. */
  newKey(author: 'person' | 'model') {
    return `key0_${2 * this.#keys++ + Number(author === 'model')}`
  }

  reword(key = this.newKey('model')) {
    const messages = JSON.parse(readFileSync(join(this.root, SOURCE), 'utf8'))
    this.write(SOURCE, JSON.stringify({ ...messages, [key]: `Close ${this.name()} at once` }, null, 2))
  }

  newFolder(chunks = 3) {
    const folder = `audio/${this.name()}`
    for (let index = 0; index < chunks; index++) {
      this.write(`${folder}/${chunkName(index)}`, wavOf(new Int16Array(SAMPLE_RATE).fill(index + 1)))
    }
    return folder
  }

  async newRecording({ chunks = 3, session = this.name() } = {}) {
    return (await this.perform(startTranscription, { path: this.newFolder(chunks), session, wait: true })).job
  }

  /** One that has all its audio, and that no service takes up. */
  async newPausedJob() {
    const path = this.newFolder()
    const moved = `${path}/${chunkName(1)}`
    rmSync(join(this.root, moved))

    const { job } = await this.perform(startTranscription, { path, wait: true })
    this.write(moved, wavOf(new Int16Array(SAMPLE_RATE).fill(2)))
    return job
  }

  append(count: number) {
    const turns = Array.from({ length: count }, () => ({ text: `We ship ${this.name()} on Friday.` }))
    return this.perform(appendToSession, { session: 'talk', turns })
  }

  async remove() {
    await this.workspace.close()
    rmSync(this.root, { recursive: true })
  }

  #writeCatalog(file: number) {
    const numbers = Array.from({ length: 500 }, (_, at) => at)
    const catalog = (some: number[], verb: string) =>
      JSON.stringify(Object.fromEntries(some.map((at) => [`key${file}_${at}`, `${verb} ${file}.${at}`])), null, 2)

    this.write(`locales/en/part${file}.json`, catalog(numbers, 'Open the folder'))
    this.write(
      `locales/de/part${file}.json`,
      catalog(
        numbers.filter((at) => at % 2 === 0),
        'Öffne den Ordner',
      ),
    )
  }

  /** Copies the rows of the first recording, since transcribing thousands would take longer than the benchmark. */
  async #multiply(copies: number) {
    const { $client } = await this.workspace.database()
    const numbers = `with recursive numbers(n) as (select 1 union all select n + 1 from numbers where n < ${copies})`
    const [session, recording, job] = ["'ses_' || n", "'rec_' || n", "'job_' || n"]

    const copy = (table: string, from: string, values: Record<string, string>) => {
      const columns = ($client.pragma(`table_info(${table})`) as { name: string }[]).map(({ name }) => name)
      const selected = columns.map((name) => values[name] ?? `"${name}"`)
      $client.exec(`${numbers} insert into ${table} select ${selected} from numbers, ${table} where ${from}`)
    }
    const first = (column: string) => `(select ${column} from transcription_jobs where sequence = 1)`

    copy('sessions', `id = ${first('session_id')}`, { id: session, name: "'copy ' || n" })
    const ofRecording = { session_id: session, source_key: recording }
    copy('recordings', `id = ${first('recording_id')}`, { id: recording, ...ofRecording })
    const owners = { session_id: session, recording_id: recording, job_id: job }
    copy('transcription_jobs', 'sequence = 1', { ...owners, sequence: 'null', id: job })
    for (const table of ['transcription_chunks', 'transcript_versions']) {
      copy(table, `job_id = ${first('id')}`, { ...owners, id: 'null' })
    }
    copy('turns', `session_id = ${first('session_id')}`, { ...owners, id: 'null' })
  }

  /** A polished version of `talk` in which every turn differs. */
  async #polish() {
    ;(await this.workspace.database()).$client
      .prepare(
        `insert into transcript_versions (recording_id, job_id, kind, parent_id, first_chunk, segments, created_at)
         select recording_id, job_id, 'polished', id, first_chunk, replace(segments, 'due on', 'due by'), created_at
         from transcript_versions where job_id = ?`,
      )
      .run(this.talk.id)
  }
}
