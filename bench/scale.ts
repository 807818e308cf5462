// Times the commands, API routes and MCP tools on a small and a very large project, and one long catalog at two sizes.
// `files` and `page` only translate, and exit 1 if that takes too much memory or, beside the built version 0.1.0 in the
// folder given by --against, too much time.
// Usage: npm run build && npx tsx bench/scale.ts [catalog] [small] [files] [page] [large] [--files 2000] [--against FOLDER]
import { once } from 'node:events'
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join, resolve } from 'node:path'
import { parseArgs } from 'node:util'
import { Client } from '@modelcontextprotocol/client'
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio'
import { execa } from 'execa'
import { startSimulator } from '../test/support/simulator.js'
import { writeLargeProject, writeLongPage } from './large-project.js'
import { type Cost, timeCommand } from './time-translate.js'

const CLI = resolve('bin/run.js')
const MOST_MEGABYTES = 500
const RUNS = ['all', 'nothing to do', 'one edit'] as const
/** The routes to time, each with its input. */
const CALLS: Record<string, object> = {
  'project/status': {},
  'project/check': {},
  'project/estimate': {},
  'runs/start': {},
  'runs/list': {},
  'jobs/list': {},
  'recordings/list': {},
  'models/list': {},
  'sessions/list': {},
  'sessions/append': { session: 'talk', turns: [{ text: 'One more.' }] },
  'sessions/show': { session: 'talk' },
  'sessions/export': { session: 'talk' },
}

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: { files: { type: 'string', default: '2000' }, against: { type: 'string' } },
})

const sim = await startSimulator()
const env = { PATH: process.env.PATH ?? '', HOME: process.env.HOME ?? '', ...sim.env }
const home = mkdtempSync(join(tmpdir(), 'dragoman-scale-'))

function makeProject(files: number, messages: number, locales: number): string {
  const root = mkdtempSync(join(home, 'project-'))
  writeLargeProject(root, { files, messages, locales })
  return root
}

function makePage(passages: number): string {
  const root = mkdtempSync(join(home, 'page-'))
  writeLongPage(root, passages)
  return root
}

function print(label: string, { wall, cpu, megabytes }: Cost, ...remarks: string[]): void {
  const cells = [label, `${wall.toFixed(2)} s`, `${cpu.toFixed(2)} s of CPU`, `${megabytes.toFixed(0)} MB`, ...remarks]
  console.log(`| ${cells.join(' | ')} |`)
}

function timeRun(run: string, root: string, build?: string): Promise<Cost> {
  const source = join(root, 'en', readdirSync(join(root, 'en'))[0] ?? '')
  if (run === 'one edit') writeFileSync(source, readFileSync(source, 'utf8').replace('Please check', 'Do check'))

  return timeCommand(root, sim, ['translate'], build)
}

async function timeTranslation(root: string): Promise<void> {
  for (const run of RUNS) print(`translate, ${run}`, await timeRun(run, root))
}

/** The versions take turns, so that both meet the machine in the same state. Each run may take a share of the earlier's time. */
async function compareTranslation(
  make: () => string,
  mostShares: Record<(typeof RUNS)[number], number>,
): Promise<void> {
  const root = make()
  const earlierRoot = flags.against && make()

  for (const run of RUNS) {
    const earlier = earlierRoot ? await timeRun(run, earlierRoot, flags.against) : undefined
    const cost = await timeRun(run, root)
    const share = earlier ? cost.wall / earlier.wall : 0
    const isMet = cost.megabytes < MOST_MEGABYTES && share <= mostShares[run]

    if (earlier) print(`translate, ${run}, earlier version`, earlier)
    print(`translate, ${run}`, cost, ...(earlier ? [`${share.toFixed(2)} of its time`] : []), isMet ? 'met' : 'MISSED')
    if (!isMet) process.exitCode = 1
  }
}

async function timeInterfaces(root: string): Promise<void> {
  await timeTranslation(root)
  for (const command of [
    'status',
    'status',
    'check',
    'translate --dry-run',
    'runs list',
    'jobs list',
    'models list',
    'sessions create talk',
    'sessions list',
    'recover',
    '--help',
  ]) {
    print(command, await timeCommand(root, sim, command.split(' ')))
  }

  const service = execa(process.execPath, [CLI, 'serve', '--port', '0', '--json'], {
    cwd: root,
    env,
    extendEnv: false,
    reject: false,
  })
  const { url, token } = JSON.parse(String((await once(service.stdout, 'data'))[0]))
  const client = new Client({ name: 'bench', version: '1' })
  await client.connect(new StdioClientTransport({ command: process.execPath, args: [CLI, 'mcp'], cwd: root, env }))

  const timed = async (call: () => Promise<unknown>) => {
    const startedAt = performance.now()
    await call()
    return `${(performance.now() - startedAt).toFixed(0)} ms`
  }
  for (const [route, input] of Object.entries(CALLS)) {
    const request = { method: 'POST', headers: { authorization: `Bearer ${token}` }, body: JSON.stringify(input) }
    const overHttp = await timed(async () => (await fetch(`${url}/api/${route}`, request)).json())
    const overMcp = await timed(() => client.callTool({ name: route.replace('/', '_'), arguments: { ...input } }))
    console.log(`| ${route} | API ${overHttp} | MCP ${overMcp} |`)
  }

  await client.close()
  service.kill()
  await service
}

const PARTS: Record<string, () => Promise<void>> = {
  async catalog() {
    for (const messages of [5000, 50_000]) {
      console.log(`\nOne catalog of ${messages} messages`)
      await timeTranslation(makeProject(1, messages, 1))
    }
  },
  async small() {
    console.log('\n10 files of 10 messages, 3 locales')
    await timeInterfaces(makeProject(10, 10, 3))
  },
  async files() {
    console.log(`\n${flags.files} files of 10 messages, 20 locales`)
    await compareTranslation(() => makeProject(Number(flags.files), 10, 20), {
      all: 0.5,
      'nothing to do': 1,
      'one edit': 1,
    })
  },
  async page() {
    console.log('\nOne Markdown page of 20,000 passages')
    await compareTranslation(() => makePage(20_000), { all: 0.5, 'nothing to do': 1, 'one edit': 0.5 })
  },
  async large() {
    console.log(`\n${flags.files} files of 10 messages, 20 locales, through each interface`)
    await timeInterfaces(makeProject(Number(flags.files), 10, 20))
  },
}

try {
  for (const name of positionals.length > 0 ? positionals : Object.keys(PARTS)) await PARTS[name]?.()
} finally {
  await sim.close()
  rmSync(home, { recursive: true, force: true })
}
