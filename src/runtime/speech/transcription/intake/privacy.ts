import { dirname, join, sep } from 'node:path'
import { parseL10nDocument } from '../../../core/config/document.js'
import { settingsSchema } from '../../../core/config/schema.js'
import { projectPath } from '../../../core/files/inside.js'
import { foldersUpward } from '../../../core/files/listing.js'
import { readTextBytes } from '../../../core/files/text.js'
import type { Database } from '../../../core/store/sqlite/database.js'
import { CONFIG_FILE, type Workspace } from '../../../core/workspace.js'
import { readOwnSettings, writeOwnSettings } from '../../tracks/settings.js'

/** A recording from a folder under `local_only` makes its session so: no other provider hears it or titles it. */
export function inheritLocalOnly({ root }: Workspace, database: Database, sessionId: string, path: string): void {
  const own = readOwnSettings(database, sessionId)
  const folders = foldersUpward(dirname(path)).filter((folder) => folder.startsWith(root + sep))

  const isPrivate = (folder: string): boolean => {
    const file = join(folder, CONFIG_FILE)
    const bytes = readTextBytes(file)
    return Boolean(bytes && parseL10nDocument(projectPath(root, file), bytes, settingsSchema).settings.local_only)
  }
  if (!own.local_only && folders.some(isPrivate)) writeOwnSettings(database, sessionId, { ...own, local_only: true })
}
