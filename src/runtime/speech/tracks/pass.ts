// One pass: translates the sentence of every turn whose current revision has no entry, a page at a time, and saves each reply as it comes.
import { isDeepStrictEqual } from 'node:util'
import { UsageError } from '../../contracts/index.js'
import type { Brief } from '../../core/config/brief.js'
import { storingHoldups } from '../../core/holdups.js'
import type { Lease } from '../../core/lease.js'
import type { Database } from '../../core/store/sqlite/database.js'
import { transactUnder } from '../../core/store/sqlite/leases.js'
import type { Workspace } from '../../core/workspace.js'
import { DOUBT_REASONS } from '../../translator/checks/doubt.js'
import { loadProseSyntax } from '../../translator/messages/unit-syntax.js'
import { resolveModel } from '../../translator/providers/model.js'
import type { TranslatorParts, UnitTranslator } from '../../translator/unit-translator.js'
import type { Outcome } from '../../translator/work.js'
import { requireSession, type Turn } from '../transcripts/sessions.js'
import { assignmentsOf } from './assignments.js'
import { choose, type TranslatorChoice } from './choice.js'
import { watchCommits } from './controller/commits.js'
import type { LoadedModels } from './controller/loaded-models.js'
import { briefFor, readDefaults } from './defaults.js'
import { addToJob, updateJob } from './jobs.js'
import { isNative, type OpenSentence, openSentences, sharesOf } from './open-sentences.js'
import { PassAbort } from './pass-abort.js'
import { type OwnSettings, readOwnSettings } from './settings.js'
import {
  countOpenTurns,
  ensureTrack,
  findTrack,
  readOpenTurns,
  saveEntry,
  settleThrough,
  type Track,
  type TrackEntry,
} from './tracks.js'

const PAGE_TURNS = 512

/** A track is its own checkpoint. A copy elsewhere would outlive its session, and in a fleet leave this machine. */
const NO_CHECKPOINTS: TranslatorParts['checkpoints'] = {
  find: async () => new Map(),
  save: async () => {},
  delete: async () => {},
}

export interface PassOptions {
  sessionId: string
  jobId: string
  lease: Lease
  signal: AbortSignal
  download: boolean
  /** For each request; the provider's own setting by default. */
  attempts?: number
  /** Without them, an embedded model is loaded for this pass alone. */
  models?: LoadedModels
  /** Take the place of the session's settings. */
  overrides?: OwnSettings
  /** Once this is true, the requests that are out are aborted. */
  isCancelled(): boolean
  /** Whether the work is no longer this job's own. Replies that come soon are still saved. */
  isSuperseded?(): boolean
  /** Subscribes to commits, so that a pass that waits for its provider notices a cancellation. Returns the unsubscription. */
  onCommit?(listener: () => void): () => void
  /** Called as each request is sent. */
  onRequest?(): void
  onProgress?(done: number, total: number): void
}

export type PassResult =
  /** `through` is the session's last change that the pass covered. */
  | { ending: 'done'; through: number }
  | { ending: 'unwanted' | 'settings changed' }
  | { ending: 'failed' | 'interrupted'; error: unknown; choice: TranslatorChoice | undefined }

class Stop extends Error {
  constructor(readonly ending: 'unwanted' | 'settings changed') {
    super(`The pass stopped: ${ending}`)
  }
}

export function languageMissing(): UsageError {
  return new UsageError('LANGUAGE_MISSING', 'The session has no language to translate into.', {
    hint: 'Set one with `dragoman sessions set SESSION translation_language=de`.',
  })
}

/** Resolves once nothing is in flight. It never rejects. */
export async function runPass(workspace: Workspace, database: Database, options: PassOptions): Promise<PassResult> {
  const pass = new Pass(workspace, database, options)

  try {
    return { ending: 'done', through: await pass.run().finally(() => pass.close()) }
  } catch (error) {
    if (error instanceof Stop) return { ending: error.ending }

    const isInterrupted = options.signal.aborted || options.lease.signal.aborted
    return { ending: isInterrupted ? 'interrupted' : 'failed', error, choice: pass.choice }
  }
}

class Pass {
  choice: TranslatorChoice | undefined

  readonly #abort: PassAbort
  #translator: UnitTranslator | undefined
  #unsubscribe: (() => void) | undefined
  #arrived: TrackEntry[] = []
  #progress = { done: 0, total: 0 }

  constructor(
    private readonly workspace: Workspace,
    private readonly database: Database,
    private readonly options: PassOptions,
  ) {
    this.#abort = new PassAbort([options.signal, options.lease.signal])
  }

  async run(): Promise<number> {
    const { sessionId, jobId } = this.options
    const database = this.database
    const { language, modelId } = await this.#check()
    if (language === undefined) throw languageMissing()

    const brief = await briefFor(this.workspace, readDefaults(this.workspace), language)
    const through = this.#write(() => {
      updateJob(database, jobId, { language, model: modelId })
      addToJob(database, jobId, 'passes', 1)
      ensureTrack(database, sessionId, language)
      return requireSession(database, sessionId).lastChange
    })

    for (;;) {
      const track = findTrack(database, sessionId, language)
      if (!track) throw new Stop('unwanted')
      if (track.settledChange >= through) return through

      const page = readOpenTurns(database, track, through, PAGE_TURNS)
      this.#progress.total ||= page.length < PAGE_TURNS ? page.length : countOpenTurns(database, track)
      await this.#translate(page, track, brief)

      this.#write(() => settleThrough(database, track, page[PAGE_TURNS - 1]?.change ?? through))
    }
  }

  async close(): Promise<void> {
    this.#unsubscribe?.()
    this.#abort.close()
    await this.#translator?.close()
  }

  /** Runs before a provider is chosen and before each request. Any change of the choice, `local_only` included, stops the pass. */
  async #check(): Promise<TranslatorChoice> {
    const { sessionId, overrides, isCancelled, isSuperseded } = this.options
    const { providers } = await this.workspace.registry()
    this.#abort.signal.throwIfAborted()
    if (isCancelled() || isSuperseded?.()) throw new Stop('unwanted')

    const own = { ...readOwnSettings(this.database, sessionId), ...overrides }
    const choice = choose(own, { defaults: readDefaults(this.workspace), providers, env: this.workspace.env })

    this.choice ??= choice
    if (!isDeepStrictEqual(choice, this.choice)) throw new Stop('settings changed')
    return choice
  }

  async #open(): Promise<UnitTranslator> {
    const { jobId, download, attempts, models, onCommit, onRequest } = this.options
    const { openTranslator } = await import('../../translator/open-translator.js')
    const { providers } = await this.workspace.registry()
    const { modelId, provider, providerSettings = {}, localOnly } = await this.#check()
    const model = resolveModel(modelId, providers, { [provider]: providerSettings })

    const watched = storingHoldups(this.workspace, (waiting) =>
      this.#write(() => updateJob(this.database, jobId, { waiting })),
    )
    const translator = await openTranslator(watched, {
      model: { ...model, entry: models?.keeping(model.entry) ?? model.entry },
      localOnly,
      download,
      attempts,
      signal: this.#abort.signal,
      checkpoints: NO_CHECKPOINTS,
      beforeRequest: () => this.#check().then(() => onRequest?.()),
    })

    const recheck = (): void => void this.#stopIfOutdated(translator)
    this.#unsubscribe = onCommit ? onCommit(recheck) : watchCommits(this.database, recheck)
    return translator
  }

  async #stopIfOutdated(translator: UnitTranslator): Promise<void> {
    try {
      if (this.options.isCancelled()) this.#abort.now(new Stop('unwanted'))
      await this.#check()
    } catch (error) {
      translator.halt(error)
      this.#abort.afterLastReplies(error)
    }
  }

  async #translate(page: Turn[], track: Track, brief: Brief): Promise<void> {
    this.#save(
      page.filter((turn) => isNative(turn, track)).map((turn) => this.#entryOf(turn, track, 'source', turn.text)),
    )

    const sentences = this.#write(() => openSentences(this.database, track, page))
    const syntax = await loadProseSyntax((await this.workspace.registry()).syntaxes)
    const work = assignmentsOf(this.database, track, sentences, { brief, syntax })
    if (work.size === 0) return

    this.#translator ??= await this.#open()
    const translator = this.#translator

    await translator.translate([...work.keys()], {
      onOutcome: (assignment, index, outcome) => {
        const sentence = work.get(assignment)?.[index]
        for (const entry of sentence ? this.#entriesFor(sentence, track, outcome) : []) this.#saveSoon(entry)
      },
    })
    if (translator.failure !== undefined) throw translator.failure
  }

  #entriesFor(sentence: OpenSentence, track: Track, outcome: Outcome): TrackEntry[] {
    if (outcome.status === 'unfinished') return []
    if (outcome.status === 'rejected') {
      const open = sentence.members.filter(({ entry }) => !entry)
      return open.map(({ turn }) => this.#entryOf(turn, track, 'rejected', outcome.reason))
    }

    const shares = [...sharesOf(sentence, outcome.forms.join(''), track.language)]
    return shares.map(([turn, text]) => ({
      ...this.#entryOf(turn, track, 'model', text),
      sentence: sentence.fingerprint,
      doubt: outcome.doubt ? DOUBT_REASONS[outcome.doubt] : null,
    }))
  }

  #entryOf({ id, revision }: Turn, track: Track, origin: TrackEntry['origin'], text: string): TrackEntry {
    const model = origin === 'source' ? null : (this.choice?.modelId ?? null)
    return { turnId: id, trackId: track.id, revision, origin, text, model, sentence: null, doubt: null }
  }

  /** The strings of one reply arrive in one go, and share a transaction. */
  #saveSoon(entry: TrackEntry): void {
    if (this.#arrived.push(entry) > 1) return

    queueMicrotask(() => {
      try {
        this.#save(this.#arrived.splice(0))
      } catch (error) {
        this.#translator?.halt(error)
      }
    })
  }

  #save(entries: TrackEntry[]): void {
    if (entries.length === 0) return

    const { jobId, onProgress } = this.options
    this.#write(() => {
      const saved = entries.filter((entry) => saveEntry(this.database, entry))
      const rejected = saved.filter(({ origin }) => origin === 'rejected').length

      addToJob(this.database, jobId, 'translated', saved.length - rejected)
      if (rejected > 0) addToJob(this.database, jobId, 'rejected', rejected)
    })

    const { total } = this.#progress
    this.#progress.done += entries.length
    onProgress?.(Math.min(this.#progress.done, total), total)
  }

  #write<Result>(work: () => Result): Result {
    return transactUnder(this.database, this.options.lease, work)
  }
}
