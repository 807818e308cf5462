import { chmodSync, lstatSync, mkdirSync, readdirSync, writeFileSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { UsageError } from '../../contracts/index.js'
import { readIfPresent } from '../files/atomic.js'

const IGNORE_ALL = '*\n'
const OWN_NAME = /^(\.gitignore|state\.db.*|audio|browsers|undo|rescued|lost\+found)$/

/** Makes the state folder, private and invisible to git. A folder that holds someone else's files is not taken over. */
export function ensureStateDirectory(directory: string): void {
  const ignoreFile = join(directory, '.gitignore')
  const isDefault = basename(dirname(directory)) === '.dragoman'
  const refuse = (reason: string): UsageError =>
    new UsageError('STATE_FOLDER_UNSAFE', reason, {
      file: directory,
      hint: 'Point DRAGOMAN_STATE_DIR at a new or empty folder.',
    })

  // A repository could hold such a link.
  if (
    isDefault &&
    [dirname(directory), directory].some((path) => lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink())
  ) {
    throw refuse('The state folder is reached through a link.')
  }
  mkdirSync(directory, { recursive: true })

  // Listed first: another process that is starting writes the ignore file before anything else.
  const names = readdirSync(directory)
  const ignored = readIfPresent(ignoreFile)?.toString() ?? ''
  if (ignored !== IGNORE_ALL) {
    if (!isDefault && (ignored !== '' || names.some((name) => !OWN_NAME.test(name))))
      throw refuse('The folder holds other files.')
    writeFileSync(ignoreFile, IGNORE_ALL)
  }
  if ((lstatSync(directory).mode & 0o077) !== 0) chmodSync(directory, 0o700)
}
