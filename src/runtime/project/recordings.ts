// Gives each recording among the sources its subtitles in the source language, which are then translated like any file.
import { join } from 'node:path'
import { DragomanError, type Problem } from '../contracts/index.js'
import { cueLimitsOf } from '../core/config/subtitles.js'
import { explain } from '../core/problems.js'
import type { FileOutcome } from '../core/run/run.js'
import type { Workspace } from '../core/workspace.js'
import { saveOver } from './delivery/destination.js'
import {
  formatInterimLock,
  formatLock,
  type LockEntry,
  lockedModelName,
  lockHolds,
  lockTextOf,
} from './locks/lockfile.js'
import type { Prepared } from './prepare.js'
import type { Target } from './targets/target.js'
import { type TranscriptState, transcriptEntry, transcriptStates } from './transcript-state.js'

export interface Subtitling {
  /** The selected targets that have a source to translate. */
  selected: Target[]
  files: FileOutcome[]
  problems: Problem[]
  reviews: Problem[]
}

interface SubtitlingOptions {
  signal: AbortSignal
  download: boolean
}

export async function subtitleRecordings(
  workspace: Workspace,
  { selected, destination }: Prepared,
  options: SubtitlingOptions,
): Promise<Subtitling> {
  const result: Subtitling = { selected, files: [], problems: [], reviews: [] }
  const states = [...(await transcriptStates(workspace, destination, selected)).values()]

  const save = async (state: TranscriptState, entry: LockEntry, bytes?: Buffer): Promise<void> => {
    const { locale, output, lock, known, subtitles } = state
    const text = formatLock([entry])
    if (!bytes && lockHolds(lockTextOf(destination.read(lock)), [entry])) return

    const delivery = {
      locale,
      archive: undefined,
      output: bytes && { path: output, bytes },
      lock: { path: lock, text, interim: formatInterimLock(known, [entry]) },
    }
    await saveOver(destination, { path: output, bytes: subtitles }, delivery)
  }

  for (const state of states) {
    if (state.kept) await save(state, state.kept)
    if (state.kept?.flag) result.reviews.push(recordingChanged(state))
  }

  const due = states.filter(({ kept }) => !kept)
  if (due.length === 0) return result

  const { keepingEngine } = await import('../speech/transcription/engine/engine.js')
  await keepingEngine(workspace, async () => {
    for (const state of due) {
      const { recording: source, output, locale } = state
      try {
        const { entry, bytes } = await transcribe(workspace, state, options)
        await save(state, entry, bytes)
        result.files.push({ source, output, locale, outcome: 'written', translated: 0, pending: 0, repairs: 0 })
      } catch (error) {
        const known = explain(error)
        if (!known || options.signal.aborted) throw error

        result.problems.push({ ...known.toProblem(), file: known.file === output ? output : source })
        result.selected = result.selected.filter((target) => target.source !== output)
      }
    }
  })
  return result
}

async function transcribe(
  workspace: Workspace,
  state: TranscriptState,
  { signal, download }: SubtitlingOptions,
): Promise<{ entry: LockEntry; bytes: Buffer }> {
  if (state.isPointer) {
    throw new DragomanError('LFS_POINTER', 'This is a Git LFS pointer, not the recording.', {
      hint: 'Fetch it with `git lfs pull`. In CI, turn on LFS in the checkout step.',
    })
  }

  const [{ transcribeMedia }, { preferenceOf }, { formatOfPath, renderTranscript }] = await Promise.all([
    import('../speech/transcription/intake/transcribe.js'),
    import('../speech/transcription/engine/choice.js'),
    import('../speech/transcripts/render.js'),
  ])
  const format = formatOfPath(state.output)
  const options = { language: state.locale, signal, unattended: !download }
  const turns = await transcribeMedia(workspace, join(workspace.root, state.recording), options)

  const bytes = Buffer.from(renderTranscript(format, turns, { limits: cueLimitsOf(state.settings) }))
  const { model } = (await preferenceOf(workspace, {})).configured
  return {
    bytes,
    entry: transcriptEntry(state.input, bytes, {
      kind: 'model',
      model: lockedModelName(model),
      guidance: '0'.repeat(8),
    }),
  }
}

function recordingChanged({ recording, output }: TranscriptState): Problem {
  return {
    code: 'RECORDING_CHANGED',
    message: `${recording} has changed, but a person wrote or corrected these subtitles, so they were kept.`,
    file: output,
    hint: 'Correct them, accept them with `dragoman review approve`, or delete them to have the recording transcribed again.',
  }
}
