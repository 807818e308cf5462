// Several recordings in one command: which they are, and where each one's transcript goes.
import { readdirSync, statSync } from 'node:fs'
import { join, parse, resolve } from 'node:path'
import { RECORDING_NAME, UsageError } from '../../../contracts/index.js'
import type { Workspace } from '../../../core/workspace.js'
import { ChunkFolder } from '../../audio/chunk-folder.js'
import { formatNamedBy, type TranscriptFormat } from '../../transcripts/render.js'
import { locateInput } from './input.js'

export interface PlannedTranscript {
  path: string
  output: string
}

/** The recordings that the paths stand for. Undefined for one file or one folder of chunks. */
export function severalRecordings(workspace: Workspace, paths: readonly string[]): string[] | undefined {
  const found = paths.map((path) => recordingsIn(workspace, path))
  if (paths.length === 1) return found[0]

  // A pattern such as talks/* also matches the transcripts of an earlier run.
  return paths.flatMap((path, index) => found[index] ?? (formatNamedBy(path) ? [] : [path]))
}

/** Each transcript has its recording's name, and lies beside it unless a folder is given. */
export function planOutputs(
  workspace: Workspace,
  paths: readonly string[],
  format: TranscriptFormat,
  folder?: string,
): PlannedTranscript[] {
  const { cwd } = workspace
  const planned = new Map<string, PlannedTranscript>()

  if (
    folder !== undefined &&
    (folder === '-' || formatNamedBy(folder) || statSync(resolve(cwd, folder), { throwIfNoEntry: false })?.isFile())
  ) {
    throw new UsageError('USAGE', 'With several recordings, --output names a folder.', {
      hint: 'Choose the kind of file with --format, as in --output subtitles --format srt.',
    })
  }

  for (const path of paths) {
    const { dir, name } = parse(path)
    const output = join(folder ?? dir, `${name}.${format}`)
    const twin = planned.get(resolve(cwd, output))

    if (twin && resolve(cwd, twin.path) !== resolve(cwd, path)) {
      throw new UsageError('OUTPUT_SHARED', `${twin.path} and ${path} would both be written to ${output}.`, {
        hint: 'Name only one of the two, as with a pattern such as *.mp4.',
      })
    }
    planned.set(resolve(cwd, output), { path, output })
  }
  return [...planned.values()]
}

/** Undefined unless the path is a folder with recordings in it, and no chunks. */
function recordingsIn(workspace: Workspace, given: string): string[] | undefined {
  const { path, stats } = locateInput(workspace, given)
  if (!stats.isDirectory() || new ChunkFolder(path).end > 0) return undefined

  const names = readdirSync(path).filter((name) => RECORDING_NAME.test(name) && !name.startsWith('.'))
  const inOrder = names.sort(new Intl.Collator('en', { numeric: true }).compare)
  return names.length > 0 ? inOrder.map((name) => join(given, name)) : undefined
}
