import * as z from 'zod'
import { DragomanError, type Problem } from '../contracts/index.js'

export const problemSchema = z.object({
  code: z.string(),
  message: z.string(),
  hint: z.string().optional(),
  file: z.string().optional(),
  line: z.number().optional(),
}) satisfies z.ZodType<Problem>

const NO_SPACE = { code: 'DISK_FULL', hint: 'Free some disk space and run again. Finished work is kept.' }
const NO_ACCESS = {
  code: 'PERMISSION_DENIED',
  hint: 'Fix the permissions. If this is the state folder, every file in it must be writable; DRAGOMAN_STATE_DIR can move it.',
}
const IN_THE_WAY = { code: 'PATH_IN_THE_WAY', hint: 'A file stands where a folder is needed, or the reverse. Move it.' }
const DAMAGED = {
  code: 'DATABASE_DAMAGED',
  hint: 'Nothing was deleted. Restore a state.db backup from the state folder, rescue it with `sqlite3 state.db .recover`, or move it aside to start afresh.',
}
const BAD_BINARY = {
  code: 'NATIVE_MODULE_FAILED',
  hint: 'It was built for another Node or system. Install its package again with this Node, or run `npm rebuild` there.',
}

/** Failures of the machine rather than of Dragoman, by the system's or SQLite's code. */
const SYSTEM_FAILURES: [RegExp, { code: string; hint: string }][] = [
  [/^(ENOSPC|EDQUOT|EFBIG|SQLITE_FULL)/, NO_SPACE],
  [/^(EACCES|EPERM|EROFS|SQLITE_READONLY|SQLITE_CANTOPEN)/, NO_ACCESS],
  [/^(EISDIR|ENOTDIR|EEXIST)/, IN_THE_WAY],
  [/^(ENAMETOOLONG|ELOOP)/, { code: 'PATH_INVALID', hint: 'Use a shorter path, with no link that leads to itself.' }],
  [/^ERR_DLOPEN_FAILED/, BAD_BINARY],
  [/^SQLITE_(CORRUPT|NOTADB)/, DAMAGED],
  [/^SQLITE_IOERR/, { code: 'STORAGE_FAILED', hint: 'Check that the disk has space and is writable, then run again.' }],
  [/^SQLITE_BUSY/, { code: 'DATABASE_BUSY', hint: 'Another process holds the database. End it, or run again later.' }],
]

/** The error as one that the user can act on, or undefined when it is a fault in Dragoman. */
export function explain(error: unknown): DragomanError | undefined {
  if (error instanceof DragomanError) return error
  if (!(error instanceof Error)) return undefined

  const systemCode = String((error as NodeJS.ErrnoException).code)
  const known = SYSTEM_FAILURES.find(([pattern]) => pattern.test(systemCode))?.[1]
  if (!known) return explain(error.cause)

  const message = systemCode.startsWith('SQLITE') ? `The state database failed: ${error.message}` : error.message
  return new DragomanError(known.code, message, { hint: known.hint, cause: error })
}

export function toProblem(error: unknown): Problem {
  const message = error instanceof Error ? error.message : String(error)
  return explain(error)?.toProblem() ?? { code: 'INTERNAL_ERROR', message }
}

/** For a look at a file that can be done without. Whatever reads it in earnest will say what is wrong with it. */
export function unlessUnreadable<Result>(read: () => Result): Result | undefined {
  try {
    return read()
  } catch (error) {
    if (error instanceof DragomanError) return undefined
    throw error
  }
}
