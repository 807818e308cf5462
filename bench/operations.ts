// Times every operation of the service through HTTP, through MCP and as a command, on a small and a large workspace:
// `npx tsx bench/operations.ts`, after `npm run build`. Give patterns, such as `^jobs`, to time only some.
import { randomInt } from 'node:crypto'
import { once } from 'node:events'
import { Client } from '@modelcontextprotocol/client'
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio'
import { execa } from 'execa'
import { formatTable } from '../src/cli/terminal.js'
import { SAMPLE_RATE, wavOf } from '../src/runtime/contracts/index.js'
import { packagePath } from '../src/runtime/core/package-path.js'
import { toolName } from '../src/runtime/service/server/mcp.js'
import { routeOf, UPLOAD_ROUTE } from '../src/runtime/service/server/openapi.js'
import { remoteOperations } from '../src/runtime/service/server/operations.js'
import { startSimulator } from '../test/support/simulator.js'
import { CASES, type Call } from './operations/cases.js'
import { Bench, type Size } from './operations/workspace.js'

const SIZES: Record<string, Size> = {
  small: { files: 1, recordings: 5, chunks: 3, turns: 50 },
  large: { files: 100, recordings: 5000, chunks: 1000, turns: 50_000 },
}
const ROUNDS = 3
const CLI = packagePath('bin/run.js')

const untimed = remoteOperations.filter(({ name }) => !CASES[name]).map(({ name }) => name)
if (untimed.length > 0) throw new Error(`There is no case for ${untimed.join(', ')}`)

const patterns = process.argv.slice(2).map((pattern) => new RegExp(pattern))
const isWanted = (name: string) => patterns.length === 0 || patterns.some((pattern) => pattern.test(name))
const table = new Map<string, Record<string, string>>()

/** Enters the median in the table. A call may return a mark to go with it. */
async function time(row: string, column: string, prepare: () => Promise<() => Promise<unknown>>, rounds = ROUNDS) {
  const times: number[] = []
  let mark: unknown

  for (let round = 0; round < rounds; round++) {
    const call = await prepare()
    const started = performance.now()
    mark = await call()
    times.push(performance.now() - started)
  }

  const median = times.toSorted((a, b) => a - b)[rounds >> 1]!
  table.set(row, { ...table.get(row), [column]: median.toFixed(median < 10 ? 1 : 0) + (mark === '*' ? mark : '') })
}

async function connect(bench: Bench) {
  const options = { cwd: bench.root, env: bench.env, extendEnv: false }
  const service = execa(process.execPath, [CLI, 'serve', '--port', '0', '--json'], { ...options, reject: false })
  const { url, token } = JSON.parse(String((await once(service.stdout, 'data'))[0]))
  const client = new Client({ name: 'bench', version: '1' })
  await client.connect(
    new StdioClientTransport({ ...options, stderr: 'ignore', command: process.execPath, args: [CLI, 'mcp'] }),
  )

  return {
    client,
    command: (line: string) =>
      execa(process.execPath, [CLI, ...line.split(' ')], { ...options, buffer: { stdout: false } }),

    async request(route: string, input?: object) {
      const post = input && { method: 'POST', body: JSON.stringify(input) }
      const response = await fetch(url + route, { headers: { authorization: `Bearer ${token}` }, ...post })
      if (!response.ok) throw new Error(`${route}: ${await response.text()}`)
      return response
    },

    async upload(name: string, body: Buffer) {
      const request = { method: 'POST', headers: { authorization: `Bearer ${token}` }, body }
      const response = await fetch(`${url}${UPLOAD_ROUTE}?name=${name}`, request)
      if (!response.ok) throw new Error(`upload: ${await response.text()}`)
    },

    async tool(name: string, input: Call[0]) {
      const { isError, structuredContent } = await client.callTool({ name, arguments: input })
      if (!isError) return undefined
      if (JSON.stringify(structuredContent).includes('RESULT_TOO_LARGE')) return '*'
      throw new Error(`${name}: ${JSON.stringify(structuredContent)}`)
    },

    async close() {
      await client.close()
      service.kill()
      await service
    },
  }
}

async function measure(bench: Bench, size: string, ways: Awaited<ReturnType<typeof connect>>) {
  const download = async (route: string, input?: object) => (await ways.request(route, input)).arrayBuffer()

  for (const [row, makeCall] of Object.entries(CASES)) {
    const operation = remoteOperations.find(({ name }) => name === row.split(' ')[0])!
    if (!isWanted(row)) continue

    let round = 0
    let hasCommand = false
    for (const [way, send] of Object.entries<(call: Call) => Promise<unknown>>({
      HTTP: ([input]) => download(routeOf(operation), input),
      MCP: ([input]) => ways.tool(toolName(operation), input),
      CLI: ([, line = '']) => ways.command(line),
    })) {
      if (way === 'CLI' && !hasCommand) continue

      await time(row, `${way} ${size}`, async () => {
        const call = await makeCall(bench, round++)
        hasCommand = call[1] !== undefined
        return () => send(call)
      })
    }
  }

  const { recordingId: id, audioMs } = bench.talk
  const others: [row: string, way: string, call: () => Promise<unknown>, rounds?: number][] = [
    ['audio (the last chunk)', 'HTTP', () => download(`/api/audio?recording=${id}&atMs=${audioMs - 1}`)],
    ['upload (a minute of audio)', 'HTTP', () => ways.upload('talk.wav', minuteOfAudio())],
    ['events (the first)', 'HTTP', () => firstEvent(ways.request('/api/events'))],
    ['the list of operations', 'HTTP', () => download('/api/openapi.json')],
    ['the list of operations', 'MCP', () => ways.client.listTools()],
    ['the list of operations', 'CLI', () => ways.command('--help')],
    ['sessions watch --once', 'CLI', () => ways.command('sessions watch --once')],
    ['recordings.delete (the long one)', 'HTTP', () => download('/api/recordings/delete', { id }), 1],
    ['sessions.delete (the long one)', 'HTTP', () => download('/api/sessions/delete', { session: 'talk' }), 1],
  ]
  for (const [row, way, call, rounds] of others) {
    if (isWanted(row)) await time(row, `${way} ${size}`, async () => call, rounds)
  }
}

/** Another one each time, since a known file is not imported again. */
function minuteOfAudio() {
  return wavOf(new Int16Array(60 * SAMPLE_RATE).fill(randomInt(1, 30_000)))
}

async function firstEvent(response: Promise<Response>) {
  const reader = (await response).body!.getReader()
  await reader.read()
  await reader.cancel()
}

const provider = await startSimulator()

for (const [name, size] of Object.entries(SIZES)) {
  const bench = new Bench({ ...provider.env, PATH: process.env.PATH ?? '' })

  try {
    await bench.fill(size)
    const ways = await connect(bench)
    await measure(bench, name, ways).finally(ways.close)
  } finally {
    await bench.remove()
  }
}
await provider.close()

const columns = ['HTTP', 'MCP', 'CLI'].flatMap((way) => Object.keys(SIZES).map((size) => `${way} ${size}`))
const rows = [...table].map(([row, cells]) => [row, ...columns.map((column) => cells[column] ?? '-')])

console.log(formatTable([`Median of ${ROUNDS}, in ms`, ...columns], rows))
console.log('* The result is over 1 MB, so MCP refuses it.')
for (const [name, { files, recordings, chunks, turns }] of Object.entries(SIZES)) {
  console.log(
    `${name}: ${500 * files} messages; ${recordings} recordings; a session of ${turns} turns, ${10 * chunks} of them from ${chunks} chunks`,
  )
}
