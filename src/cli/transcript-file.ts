import { closeSync, openSync, readSync, statSync } from 'node:fs'
import { DragomanError, UsageError } from '../runtime/contracts/index.js'
import { explain } from '../runtime/core/problems.js'
import { writeOutput } from './output-file.js'

const HEAD_BYTES = 8000
const UTF16_MARKS = ['fffe', 'feff']

/** A slip in `--output` must never put a transcript in the place of a recording. */
export function assertReplaceable(path: string): void {
  const found = statSync(path, { throwIfNoEntry: false })
  const what = found?.isDirectory()
    ? 'is a folder'
    : found?.isFile() && !isText(path) && 'holds something other than text'
  if (!what) return

  throw new UsageError('OUTPUT_IN_THE_WAY', `It ${what}, so no transcript will replace it.`, {
    file: path,
    hint: 'Give --output the name of a .txt, .srt, .vtt or .json file.',
  })
}

export function writeTranscript(path: string, content: string): void {
  try {
    writeOutput(path, content)
  } catch (cause) {
    const known = explain(cause)
    if (!known) throw cause

    throw new DragomanError(known.code, `It cannot be written (${(cause as NodeJS.ErrnoException).code}).`, {
      file: path,
      hint: 'The transcript is saved in its session. `dragoman sessions export` writes it here later, or elsewhere.',
      cause,
    })
  }
}

function isText(path: string): boolean {
  const file = openSync(path, 'r')

  try {
    const buffer = Buffer.alloc(HEAD_BYTES)
    const head = buffer.subarray(0, readSync(file, buffer))
    // Some subtitle editors save as UTF-16.
    return !head.includes(0) || UTF16_MARKS.includes(head.toString('hex', 0, 2))
  } finally {
    closeSync(file)
  }
}
