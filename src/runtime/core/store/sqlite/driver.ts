// Loads the better-sqlite3 that this Node can run. Nothing else may import it: version 13 crashes Node 20.
import { createRequire } from 'node:module'
import { dirname } from 'node:path'
import type Sqlite from 'better-sqlite3'
import { DragomanError, type Environment } from '../../../contracts/index.js'

interface Node20Sqlite {
  isNode20: boolean
  findDriver(): string | undefined
  installDriver(env: Environment): string
}

/** What npm and a compiler need, on any system. The user's keys are not among it. */
const INSTALL_VARIABLES =
  /^(PATH(EXT)?|HOME|TE?MP(DIR)?|.*_PROXY|NPM_.*|NODE_EXTRA_CA_CERTS|CC|CXX|PYTHON|COMSPEC|SYSTEM(ROOT|DRIVE)|USERPROFILE|(LOCAL)?APPDATA|PROGRAM(DATA|FILES.*))$/i

const load = createRequire(import.meta.url)
let driver: typeof Sqlite | undefined

export function openSqlite(path: string, options?: Sqlite.Options): Sqlite.Database {
  driver ??= loadDriver()
  return new driver(path, options)
}

function loadDriver(): typeof Sqlite {
  const node20 = load('dragoman-node20-sqlite') as Node20Sqlite
  let folder: string | undefined

  try {
    folder = node20.isNode20
      ? (node20.findDriver() ?? installForNode20(node20))
      : dirname(load.resolve('better-sqlite3-13/package.json'))
    const loaded = load(folder) as typeof Sqlite

    // The binary is loaded with the first database.
    new loaded(':memory:').close()
    return loaded
  } catch (cause) {
    if (cause instanceof DragomanError) throw cause

    const reason = (cause as Error).message.replace(/\s+/g, ' ')
    throw new DragomanError(
      'NATIVE_MODULE_FAILED',
      `SQLite cannot be loaded on Node ${process.versions.node}: ${reason}`,
      {
        hint: cureFor(folder, node20.isNode20),
        cause,
      },
    )
  }
}

function cureFor(folder: string | undefined, isNode20: boolean): string {
  if (!folder) return 'Install Dragoman again.'
  if (isNode20) return `Run \`npm run install\` in ${folder} with this Node, or use Node 22 or later.`

  return `Its binaries are for macOS, Windows and Linux with musl or glibc 2.34, on x86-64 or arm64. If you have one of those, install Dragoman again. Otherwise compile it: run \`npm run build-release\` in ${folder}.`
}

function installForNode20({ installDriver }: Node20Sqlite): string {
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => INSTALL_VARIABLES.test(name)))
  process.stderr.write('Installing SQLite for Node 20 with npm, once. It takes minutes if it has to be compiled.\n')

  try {
    return installDriver(env)
  } catch (cause) {
    const reason = (cause as Error).message.trim()
    throw new DragomanError('NATIVE_MODULE_FAILED', `SQLite could not be installed for Node 20: ${reason}`, {
      hint: "Use Node 22 or later, which needs no such step. Node 20 needs npm, the right to write in Dragoman's folder, and either github.com or Python, make and a C++ compiler.",
      cause,
    })
  }
}
