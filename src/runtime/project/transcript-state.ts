// A recording's subtitles in the source language have a lockfile too, with one line: the recording is its input.
import { readFileSync, statSync } from 'node:fs'
import { digest } from '../core/digest.js'
import { hashFile } from '../core/files/hash-file.js'
import { resolveInside } from '../core/files/inside.js'
import { StateCache } from '../core/store/state-cache.js'
import type { Workspace } from '../core/workspace.js'
import type { Destination } from './delivery/destination.js'
import { type Author, type LockEntry, parseLock } from './locks/lockfile.js'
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
  /** The line for subtitles that stay. Undefined when the recording has to be transcribed. */
  kept: LockEntry | undefined
  /** The recording changed after a person had written or corrected its subtitles. */
  needsReview: boolean
}

const LFS_POINTER = /^version https:\/\/git-lfs\.\S+\r?\n(?:.*\r?\n)*?oid sha256:([\da-f]{64})/
const LARGEST_POINTER = 1024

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
    const known = parseLock(recorded?.toString() ?? '', lock).entries

    states.set(output, {
      recording,
      locale,
      output,
      lock,
      input,
      isPointer,
      subtitles,
      known,
      ...judge(input, subtitles, known),
    })
  }

  hashes?.save()
  return states
}

function judge(
  input: string,
  subtitles: Buffer | undefined,
  known: readonly LockEntry[],
): Pick<TranscriptState, 'kept' | 'needsReview'> {
  if (!subtitles) return { kept: undefined, needsReview: false }

  const asPersons = transcriptEntry(input, subtitles, { kind: 'person' })
  const matching = known.filter(({ translation }) => translation === asPersons.translation)
  const author = (matching.find((entry) => entry.input === input) ?? matching[0])?.author ?? asPersons.author
  const lines = matching.length > 0 ? matching : known
  const hasChanged = lines.length > 0 && lines.every((entry) => entry.input !== input)

  return hasChanged && author.kind !== 'person'
    ? { kept: undefined, needsReview: false }
    : { kept: { ...asPersons, author }, needsReview: hasChanged }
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
