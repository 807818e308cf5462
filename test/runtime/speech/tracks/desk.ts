import { setTimeout } from 'node:timers/promises'
import { onTestFinished } from 'vitest'
import { builtin } from '../../../../src/plugins/builtin.js'
import type { ProviderEntry, TranslationRequest } from '../../../../src/runtime/contracts/index.js'
import { type Operation, perform } from '../../../../src/runtime/core/operation.js'
import type { Workspace, WorkspaceOptions } from '../../../../src/runtime/core/workspace.js'
import * as operations from '../../../../src/runtime/speech/sessions/operations.js'
import { appendTurns } from '../../../../src/runtime/speech/sessions/source.js'
import { POLL_MS } from '../../../../src/runtime/speech/tracks/controller/commits.js'
import { type ControllerEvent, TranslationController } from '../../../../src/runtime/speech/tracks/controller/index.js'
import { passLease } from '../../../../src/runtime/speech/tracks/jobs.js'
import { l10n, Project } from '../../../support/project.js'
import { barrier, simulator } from '../../../support/provider.js'
import { type Answer, accent, type Simulator } from '../../../support/simulator.js'
import { until } from '../../../support/transcription.js'

export const AUTOMATIC = { auto_translate: true, translation_language: 'de' }

export function sentences(count: number, from = 1) {
  return Array.from({ length: count }, (_, index) => `This is sentence ${from + index}`)
}

/** It runs at the usual pace, and a test can move it on. A long sleep is cut short, which only makes its caller look again. */
function movableClock() {
  let skipped = 0

  return {
    sleeps: 0,
    /** The controller's own. A job that waits for its provider sleeps too, which says nothing of what has been seen. */
    polls: 0,
    now: () => Date.now() + skipped,
    advance(ms: number) {
      skipped += ms
    },
    async sleep(ms: number, signal?: AbortSignal) {
      this.sleeps++
      if (ms === POLL_MS) this.polls++
      await setTimeout(Math.min(ms, 5))
      signal?.throwIfAborted()
    },
  }
}

/** A provider in this process that says it is hosted, so that a request to it can be counted without any network. */
export class HostedProvider {
  readonly requests: TranslationRequest[] = []
  open = 0
  onConnect?: () => Promise<unknown>
  onRequest?: () => Promise<unknown>

  readonly entry: ProviderEntry = {
    name: 'hosted',
    example: 'hosted/large',
    keyVariable: 'HOSTED_KEY',
    load: async () => ({ connect: ({ env }) => this.#connect(env.HOSTED_KEY) }),
  }

  async #connect(secret: string | undefined) {
    await this.onConnect?.()
    this.open++

    return {
      endpoint: new URL('https://hosted.invalid'),
      secret,
      close: async () => void this.open--,
      translate: async (request: TranslationRequest) => {
        this.requests.push(request)
        await this.onRequest?.()
        return { strings: request.items.map(({ text }) => accent(text)) }
      },
    }
  }
}

/** A project whose default model is a loopback provider. Operations act on the session "talk" unless told otherwise. */
export class Desk extends Project {
  readonly provider: Simulator
  readonly hosted = new HostedProvider()
  readonly clock = movableClock()
  readonly warnings: string[] = []
  readonly events: ControllerEvent[] = []
  runtime: Workspace
  controller: TranslationController | undefined

  static async open(settings: object = {}) {
    const desk = new Desk(await simulator())
    desk.configure(settings)
    return desk
  }

  /** With the session "talk", which translates itself into German. */
  static async withTalk(metadata: object = {}, settings: object = {}) {
    const desk = await Desk.open(settings)
    await desk.create('talk', { ...AUTOMATIC, ...metadata })
    return desk
  }

  constructor(provider: Simulator) {
    super({}, provider.env)
    this.provider = provider
    this.runtime = this.another()
  }

  /** A runtime with a connection of its own, as another process has. */
  another(options: Partial<WorkspaceOptions> = {}) {
    const reporter = { info() {}, progress() {}, warn: (message: string) => void this.warnings.push(message) }
    const plugins = [{ providers: [this.hosted.entry] }, builtin]
    return this.workspace({ plugins, clock: this.clock, reporter, ...options })
  }

  configure(settings: object, guidance = '') {
    this.write('L10N.md', l10n({ source_language: 'en', model: 'openai/sim', ...settings }, guidance))
  }

  async serve(options = {}) {
    const controller = await TranslationController.start(this.runtime, options)
    onTestFinished(() => controller.shutDown())
    controller.subscribe((event) => this.events.push(event))
    this.controller = controller
    return controller
  }

  async restart(options: Partial<WorkspaceOptions> = {}) {
    await this.controller?.shutDown()
    await this.runtime.close()
    this.runtime = this.another(options)
    return this.serve()
  }

  /** Lets time pass, and the controller look at everything that has happened. */
  async tick(ms = 0) {
    this.clock.advance(ms)
    const looked = this.clock.polls + 3
    await until(() => this.clock.polls >= looked)
  }

  /** The same, and then waits until no job is left. */
  async settle(ms = 0) {
    await this.tick(ms)
    await until(() => this.controller?.held === 0)
    await this.tick()
    await until(() => this.controller?.held === 0)
  }

  perform<Chosen extends Operation>(operation: Chosen, input: object = {}, workspace = this.runtime) {
    const session = 'session' in operation.input.shape ? { session: 'talk' } : {}
    return perform(workspace, operation, { ...session, ...input } as never) as ReturnType<Chosen['run']>
  }

  create(name: string, metadata: object = AUTOMATIC) {
    return this.perform(operations.newSession, { name, metadata })
  }

  set(metadata: object, session = 'talk') {
    return this.perform(operations.setSession, { session, metadata })
  }

  append(texts: string | string[], session = 'talk') {
    return this.perform(operations.appendToSession, { session, turns: [texts].flat().map((text) => ({ text })) })
  }

  /** Commits turns and does nothing more, like a process that dies just then. */
  async commitTurns(texts: string[], session = 'talk') {
    const { id } = await this.show(session)
    appendTurns(
      this.runtime,
      await this.runtime.database(),
      id,
      texts.map((text) => ({ text })),
    )
  }

  async correct(position: number, text: string, language?: string) {
    const turnId = (await this.show()).turns[position - 1]!.id
    return language
      ? this.perform(operations.editTranslation, { turnId, text, language })
      : this.perform(operations.correctSession, { turnId, text })
  }

  show(session = 'talk', language?: string) {
    return this.perform(operations.showSession, { session, language, limit: 1000 })
  }

  async automation(session = 'talk') {
    return (await this.show(session)).metadata.translation_automation!
  }

  async state(session = 'talk') {
    return (await this.automation(session))?.state
  }

  async translations(session = 'talk', language?: string) {
    return (await this.show(session, language)).turns.map(({ translation }) => translation?.text ?? null)
  }

  /** Oldest first. */
  async jobs(session = 'talk') {
    return (await this.show(session)).jobs.reverse()
  }

  async statuses(session = 'talk') {
    return (await this.jobs(session)).map(({ status }) => status)
  }

  /** The states that the controller has announced. */
  get announced() {
    return this.events.flatMap((event) => (event.type === 'automation' ? [event.automation.state] : []))
  }

  /** How the provider answers from now on; undefined translates. */
  answer(answer: Answer) {
    this.provider.options.answer = () => answer
  }

  /** Holds the next request until the test opens the barrier, and then answers it so. */
  holdRequest(answer?: Answer) {
    const gate = barrier()
    this.provider.options.answer = async () => {
      this.provider.options.answer = undefined
      await gate.wait()
      return answer
    }
    return gate
  }

  /** Takes a session's lease, so that admission is refused until it is released. */
  async occupy(session = 'talk') {
    const lease = await this.runtime.leases.tryAcquire(passLease((await this.show(session)).id))
    onTestFinished(() => lease?.release())
    return lease!
  }

  async query(statement: string) {
    return (await this.runtime.database()).$client.prepare(statement).all() as Record<string, unknown>[]
  }

  async execute(statements: string) {
    ;(await this.runtime.database()).$client.exec(statements)
  }
}
