import { mkdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { create } from 'tar'

const DRIVER = 'node_modules/better-sqlite3'

/**
 * Offers this clone's SQLite binary to other installs on the same Node, in place of the download from GitHub. That saves
 * each of them minutes of compiling where GitHub is out of reach. Returns the variables for their environment.
 */
export async function offerPrebuiltSqlite(folder: string): Promise<Record<string, string>> {
  if (Number.parseInt(process.versions.node, 10) >= 22) return {}

  const { version } = JSON.parse(readFileSync(join(DRIVER, 'package.json'), 'utf8')) as { version: string }
  const name = `better-sqlite3-v${version}-node-v${process.versions.modules}-${process.platform}-${process.arch}.tar.gz`

  mkdirSync(folder, { recursive: true })
  await create({ file: join(folder, name), cwd: DRIVER, gzip: true }, ['build/Release/better_sqlite3.node'])
  return { npm_config_better_sqlite3_local_prebuilds: folder }
}
