// The engine that a workspace's jobs share. Only the job whose turn it is may use it.
import type { ModelStore, TranscriptionEngine } from '../../../contracts/index.js'
import { getOrCreate } from '../../../core/collections.js'
import { fingerprint } from '../../../core/digest.js'
import type { Reporter } from '../../../core/reporter.js'
import type { Workspace } from '../../../core/workspace.js'
import { locatedModel, resolveEngine } from './choice.js'

export interface EngineRequest {
  model: string
  threads: number
  download: boolean
  signal: AbortSignal
  /** Is told of a download. The workspace's by default. */
  reporter?: Reporter
  assertAllowed?(endpoint: URL): void
}

interface Slot {
  holders: number
  loaded?: { key: string; engine: TranscriptionEngine }
}

const slots = new WeakMap<Workspace, Slot>()
/** An abandoned call may still be running. No model is loaded in this process until it has ended. */
let closing: Promise<unknown> = Promise.resolve()

function slotOf(workspace: Workspace): Slot {
  return getOrCreate(slots, workspace, () => ({ holders: 0 }))
}

/** Keeps the model loaded from one job to the next, until the work is done. */
export async function keepingEngine<Result>(workspace: Workspace, work: () => Promise<Result>): Promise<Result> {
  const slot = slotOf(workspace)
  slot.holders++

  try {
    return await work()
  } finally {
    if (--slot.holders === 0) await discardEngine(workspace)
  }
}

export async function sharedEngine(workspace: Workspace, request: EngineRequest): Promise<TranscriptionEngine> {
  const slot = slotOf(workspace)
  const { settings } = await resolveEngine(workspace, request.model)
  const key = fingerprint(request.model, request.threads, settings)
  if (slot.loaded?.key === key) return slot.loaded.engine

  void discardEngine(workspace)
  await unlessAborted(closing, request.signal)
  slot.loaded = { key, engine: await openEngine(workspace, request) }
  return slot.loaded.engine
}

/** Resolves once the engine is closed, which waits for a call that is still running. */
export async function discardEngine(workspace: Workspace): Promise<void> {
  const slot = slotOf(workspace)
  if (!slot.loaded) return

  const closed = Promise.allSettled([closing, slot.loaded.engine.close()]).then(() => undefined)
  slot.loaded = undefined
  closing = closed
  await closed
}

export async function openEngine(workspace: Workspace, request: EngineRequest): Promise<TranscriptionEngine> {
  const engine = await resolveEngine(workspace, request.model)
  const { name, settings, entry } = engine
  const { threads, download, signal, reporter, assertAllowed } = request
  const models: ModelStore = {
    async ensure(spec, abort) {
      const { openModelStore } = await import('../../../translator/models/model-store.js')
      return openModelStore(workspace.withSignal(signal, reporter), { download }).ensure(spec, abort)
    },
  }

  return (await entry.load()).open({
    name,
    model: locatedModel(workspace, engine),
    settings,
    env: workspace.env,
    models,
    threads,
    signal,
    assertAllowed,
  })
}

function unlessAborted(work: Promise<unknown>, signal: AbortSignal): Promise<unknown> {
  signal.throwIfAborted()

  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal.reason)
    signal.addEventListener('abort', abort)
    work.then(resolve, reject).finally(() => signal.removeEventListener('abort', abort))
  })
}
