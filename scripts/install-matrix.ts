// Installs this source outside the clone, with each package manager on each Node, and translates with it.
//   npm run test:install -- [--node 22]… [--manager npm@12]… [--route global|project|git]… [--compile]
import { cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { basename, delimiter, join } from 'node:path'
import { parseArgs } from 'node:util'
import { execa } from 'execa'
import { startSimulator } from '../test/support/simulator.js'
import { offerPrebuiltSqlite } from './prebuilt-sqlite.js'

type Variables = Record<string, string | undefined>

const { values: options } = parseArgs({
  options: {
    node: { type: 'string', multiple: true, default: ['20.19', '22', '24'] },
    manager: {
      type: 'string',
      multiple: true,
      default: ['npm@10', 'npm@11', 'npm@12', 'pnpm@10', 'pnpm@11', 'pnpm@12'],
    },
    route: { type: 'string', multiple: true, default: ['global', 'project'] },
    // Node 20 then gets SQLite as a user's machine does, and not from this clone.
    compile: { type: 'boolean', default: false },
  },
})

const BUILD_TOOLS = ['cc', 'c++', 'gcc', 'g++', 'clang', 'clang++', 'make', 'python', 'python3']
/** As docs/installation.md gives them. */
const GIT_FLAGS = ['--global', '--install-links', '--allow-git=root']

const scratch = mkdtempSync(join(tmpdir(), 'dragoman-install-'))
const clone = join(scratch, 'dragoman')
const newFolder = (): string => mkdtempSync(join(scratch, 'folder-'))

/** Without what `npm run` has added, so that each manager is at its defaults. */
const userEnv: Variables = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^npm_(?!config_(registry|userconfig)$)/.test(name)),
)

function withPath(env: Variables, ...folders: string[]): Variables {
  return { ...env, PATH: [...folders, env.PATH].join(delimiter) }
}

/** The environment with a program from the registry in front, or undefined where it does not support the Node. */
async function withTool(env: Variables, tool: string): Promise<Variables | undefined> {
  const cwd = newFolder()
  writeFileSync(join(cwd, 'package.json'), JSON.stringify({ allowScripts: { node: true, pnpm: true } }))

  try {
    await execa('npm', ['install', '--engine-strict', tool], { cwd, env, extendEnv: false })
    return withPath(env, join(cwd, 'node_modules/.bin'))
  } catch (error) {
    if (String(error).includes('EBADENGINE')) return undefined
    throw error
  }
}

function withoutCompiler(env: Variables): Variables {
  const folder = newFolder()
  for (const name of BUILD_TOOLS) writeFileSync(join(folder, name), '#!/bin/sh\nexit 127\n', { mode: 0o755 })
  return withPath(env, folder)
}

async function cloneWorkingTree(): Promise<void> {
  cpSync('.', clone, { recursive: true, filter: (path) => !['.git', 'node_modules'].includes(basename(path)) })

  const git = execa({ cwd: clone })
  await git`git init`
  await git`git add --all`
  await git`git -c user.name=Test -c user.email=test@example.com -c commit.gpgsign=false commit --message Source`
  await git`git clean -dfx`
}

let tarball: string | undefined

async function pack(env: Variables): Promise<string> {
  const { stdout } = await execa('npm', ['pack', '--silent'], { cwd: clone, env, extendEnv: false })
  return join(clone, stdout.trim())
}

async function installArguments(route: string, env: Variables): Promise<string[]> {
  if (route === 'git') return [...GIT_FLAGS, `git+file://${clone}`]

  tarball ??= await pack(env)
  return [route === 'global' ? '--global' : '--save-dev', tarball]
}

async function installAndTranslate(program: string, route: string, toolEnv: Variables): Promise<void> {
  const [home, cwd] = [newFolder(), newFolder()]
  const bins = [home, join(home, 'bin'), join(cwd, 'node_modules/.bin')]
  const simulator = await startSimulator()
  const env = withPath({ ...toolEnv, npm_config_prefix: home, PNPM_HOME: home }, ...bins)
  const run = execa({ cwd, env, extendEnv: false, stdin: 'ignore' })

  try {
    mkdirSync(join(home, 'bin'))
    writeFileSync(join(cwd, 'package.json'), '{"private": true}')
    await run(program, ['add', ...(await installArguments(route, toolEnv))])

    const command = bins.map((folder) => join(folder, 'dragoman')).find(existsSync)
    if (!command) throw new Error('There is no dragoman command.')

    cpSync('examples/shop', cwd, { recursive: true })
    await run({ env: { ...env, ...simulator.env } })(command, ['translate', '--model', 'openai/sim'])
    await run(command, ['check'])
    if (!readFileSync(join(cwd, 'locale/de/LC_MESSAGES/shop.po'), 'utf8').includes('é'))
      throw new Error('Not translated.')
  } finally {
    await simulator.close()
    for (const folder of [home, cwd]) rmSync(folder, { recursive: true })
  }
}

async function tryManager(manager: string, nodeEnv: Variables): Promise<string> {
  const [program = ''] = manager.split('@')
  const env = await withTool(nodeEnv, manager)
  if (!env) return `${manager} does not support this Node`

  const results: string[] = []
  for (const route of options.route) {
    try {
      await installAndTranslate(program, route, env)
      results.push(`${route} works`)
    } catch (error) {
      console.error((error as Error).message)
      results.push(`${route} FAILED`)
      process.exitCode = 1
    }
  }

  const { stdout: version } = await execa(program, ['--version'], { cwd: scratch, env, extendEnv: false })
  return `${program} ${version}: ${results.join(', ')}`
}

try {
  await cloneWorkingTree()
  const prebuilt = options.compile ? {} : await offerPrebuiltSqlite(newFolder())

  for (const node of options.node) {
    const env = await withTool(userEnv, `node@${node}`)
    if (!env) throw new Error(`Node ${node} cannot be installed.`)

    const nodeEnv = Number.parseInt(node, 10) < 22 ? { ...env, ...prebuilt } : withoutCompiler(env)
    const { stdout: version } = await execa('node', ['--version'], { env, extendEnv: false })
    for (const manager of options.manager) console.log(`Node ${version}, ${await tryManager(manager, nodeEnv)}`)
  }
} finally {
  rmSync(scratch, { recursive: true, force: true })
}
