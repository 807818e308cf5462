// A recording's subtitles in the source language have a lockfile too, with one line: the recording is its input.
import { readFileSync, statSync } from 'node:fs'
import type { SubtitleSettings } from '../core/config/subtitles.js'
import { digest } from '../core/digest.js'
import { hashFile } from '../core/files/hash-file.js'
import { resolveInside } from '../core/files/inside.js'
import { StateCache } from '../core/store/state-cache.js'
import type { Workspace } from '../core/workspace.js'
import type { Destination } from './delivery/destination.js'
import { type Author, type LockEntry, PERSON, parseLock } from './locks/lockfile.js'
import { lockPath, type Target } from './targets/target.js'

export interface TranscriptState {
  recording: string
  /** The source language. */
  locale: string
  /** The subtitles in the source language, and their lockfile. */
  output: string
  lock: string
  /** Of the recording's contents. */
  input: string
  /** The checkout holds only a Git LFS pointer to it. */
  isPointer: boolean
  subtitles: Buffer | undefined
  known: readonly LockEntry[]
  settings: SubtitleSettings | undefined
  /** The line for subtitles that stay. Undefined when the recording has to be transcribed. */
  kept: LockEntry | undefined
}

const LFS_POINTER = /^version https:\/\/git-lfs\.\S+\r?\n(?:.*\r?\n)*?oid sha256:([\da-f]{64})/
const LARGEST_POINTER = 1024
/** The note of subtitles that were transcribed and then corrected, as opposed to those that a person wrote. */
const CORRECTED = digest('corrected').slice(0, 8)

export function wasTranscribed({ author, note }: LockEntry): boolean {
  return author.kind === 'model' || note === CORRECTED
}

export function transcriptEntry(input: string, subtitles: Buffer, author: Author): LockEntry {
  return {
    id: digest('recording'),
    input,
    note: '-',
    translation: digest(subtitles.toString().replaceAll('\r\n', '\n')),
    author,
  }
}

/** The state of each recording that the targets draw on, by the path of its subtitles. */
export async function transcriptStates(
  workspace: Workspace,
  destination: Destination,
  targets: readonly Target[],
): Promise<Map<string, TranscriptState>> {
  const states = new Map<string, TranscriptState>()
  let hashes: StateCache<string> | undefined

  for (const { recording, source: output, policy } of targets) {
    if (!recording || states.has(output)) continue

    hashes ??= new StateCache(workspace.stateDirectory, 'recordings')
    const { input, isPointer } = await identify(workspace, recording, hashes)
    const locale = policy.brief.sourceLocale
    const lock = lockPath(recording, locale)
    const subtitles = destination.read(output)
    const recorded = destination.read(lock) ?? (subtitles && destination.readDeletedLock(lock))
    const known = parseLock(recorded?.toString() ?? '', lock)

    states.set(output, {
      recording,
      locale,
      output,
      lock,
      input,
      isPointer,
      subtitles,
      known,
      settings: policy.sourceSubtitles,
      kept: lineToKeep(input, subtitles, known),
    })
  }

  hashes?.save()
  return states
}

/** A person's subtitles outlast a change of the recording, and are flagged until someone corrects or approves them. */
function lineToKeep(input: string, subtitles: Buffer | undefined, known: readonly LockEntry[]): LockEntry | undefined {
  if (!subtitles) return undefined

  const written = transcriptEntry(input, subtitles, PERSON)
  const matching = known.filter(({ translation }) => translation === written.translation)
  const note = matching[0]?.note ?? (known.some(wasTranscribed) ? CORRECTED : written.note)
  const asPersons = { ...written, note }
  const { author, flag } = matching.find((entry) => entry.input === input) ?? matching[0] ?? asPersons
  const lines = matching.length > 0 ? matching : known
  if (lines.length === 0 || lines.some((entry) => entry.input === input)) return { ...asPersons, author, flag }

  return author.kind === 'person' ? { ...asPersons, flag: 'recording-changed' } : undefined
}

/** A pointer names its file's SHA-256, so a checkout without LFS can still tell that nothing has changed. */
async function identify(
  { root, signal }: Workspace,
  recording: string,
  hashes: StateCache<string>,
): Promise<{ input: string; isPointer: boolean }> {
  const path = resolveInside(root, recording)
  const { size, mtimeMs, ctimeMs, ino } = statSync(path)
  const pointedAt = size <= LARGEST_POINTER ? LFS_POINTER.exec(readFileSync(path, 'latin1'))?.[1] : undefined
  if (pointedAt) return { input: pointedAt.slice(0, 16), isPointer: true }

  const stamp = `${size} ${mtimeMs} ${ctimeMs} ${ino}`
  let input = hashes.get(path, () => stamp)
  if (input === undefined) {
    input = (await hashFile(path, 'sha256', signal)).toString('hex').slice(0, 16)
    hashes.set(path, stamp, input)
  }
  return { input, isPointer: false }
}
