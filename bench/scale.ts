// Times the commands, API routes and MCP tools on a small and a very large project, and one long catalog at two sizes.
// Usage: npm run build && npx tsx bench/scale.ts [catalog] [small] [large]
import { once } from 'node:events'
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join, resolve } from 'node:path'
import { Client } from '@modelcontextprotocol/client'
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio'
import { execa } from 'execa'
import { startSimulator } from '../test/support/simulator.js'
import { REPORT_MEMORY, writeLargeProject } from './large-project.js'

const CLI = resolve('bin/run.js')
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

const sim = await startSimulator()
const env = { PATH: process.env.PATH ?? '', HOME: process.env.HOME ?? '', ...sim.env }
const home = mkdtempSync(join(tmpdir(), 'dragoman-scale-'))

function makeProject(files: number, messages: number, locales: number): string {
  const root = mkdtempSync(join(home, 'project-'))
  writeLargeProject(root, { files, messages, locales })
  return root
}

async function timeCommand(root: string, command: string, remark = ''): Promise<void> {
  const { durationMs, stderr } = await execa(
    process.execPath,
    ['--import', REPORT_MEMORY, CLI, ...command.split(' ')],
    { cwd: root, env, extendEnv: false },
  )
  const megabytes = Number(stderr.split('\n').at(-1)) / 1024

  sim.reset()
  console.log(`| ${command}${remark} | ${(durationMs / 1000).toFixed(2)} s | ${megabytes.toFixed(0)} MB |`)
}

async function timeTranslation(root: string): Promise<void> {
  await timeCommand(root, 'translate', ', all')
  await timeCommand(root, 'translate', ', nothing to do')

  const source = join(root, 'en/part0.pot')
  writeFileSync(source, readFileSync(source, 'utf8').replace('Please check', 'Do check'))
  await timeCommand(root, 'translate', ', one edit')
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
    await timeCommand(root, command)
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
  async large() {
    console.log('\n2,000 files of 10 messages, 20 locales')
    await timeInterfaces(makeProject(2000, 10, 20))
  },
}

try {
  for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(PARTS)) await PARTS[name]?.()
} finally {
  await sim.close()
  rmSync(home, { recursive: true, force: true })
}
