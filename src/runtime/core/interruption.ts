import { DragomanError } from '../contracts/index.js'

/** An interruption advises running the command again. Where that would start afresh, this names the way to go on. */
export function goingOnWith(command: string, error: unknown, saved = 'Finished work'): unknown {
  if (!(error instanceof DragomanError) || error.code !== 'INTERRUPTED') return error

  const hint = `${saved} is saved. \`dragoman ${command}\` goes on.`
  return new DragomanError(error.code, error.message, { exit: error.exit, hint })
}
