import { onTestFinished } from 'vitest'
import { whisper } from '../../../../src/plugins/transcription/whisper/index.js'
import type { ChunkTranscript } from '../../../../src/runtime/contracts/index.js'
import { silentReporter } from '../../../../src/runtime/core/reporter.js'
import { systemClock } from '../../../../src/runtime/core/system-clock.js'
import { openModelStore } from '../../../../src/runtime/translator/models/model-store.js'

export const NEVER = new AbortController().signal

/** The real store, which downloads a model the first time that a test needs it. */
export const models = openModelStore({
  cwd: process.cwd(),
  env: process.env,
  reporter: silentReporter,
  clock: systemClock,
})

export function openEngine(model: string) {
  return whisper.open({ name: 'whisper', model, settings: {}, env: {}, models, threads: 1, signal: NEVER })
}

export async function engineForTest(model: string) {
  const engine = await openEngine(model)
  onTestFinished(() => engine.close())
  return engine
}

export function textOf({ segments }: ChunkTranscript) {
  return segments.map(({ text }) => text).join(' ')
}
