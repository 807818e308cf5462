// Shows whether `serve` has level memory under steady traffic: `npx tsx bench/serve-memory.ts`, after `npm run build`.
// It appends to sessions that translate themselves, while a client follows the events and reads as an open page does.
// It takes 20 minutes, or `--minutes N`. Expect growth for the first few thousand appends, while code is compiled and
// the page cache fills, so a short run fails.
import { once } from 'node:events'
import { mkdtempSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { parseArgs } from 'node:util'
import { execaNode } from 'execa'
import { packagePath } from '../src/runtime/core/package-path.js'
import { startSimulator } from '../test/support/simulator.js'

const SESSIONS = 8
const SAMPLES = 10
const APPEND_EVERY_MS = 50
/** The smallest object that a pass could leave behind, with its place in a list, takes about this much. */
const MOST_HEAP_BYTES_AN_APPEND = 100

const CONFIG = `---
source_language: en
model: openai/sim
sessions: { auto_translate: true, translation_language: de }
---
`
/**
 * Runs in the service. Resident memory is read first, since a collection that nobody forces is what users get.
 * Compiled code is left out of the heap: it grows for the first minutes, as more of the program becomes hot.
 */
const PROBE = `
import { getHeapCodeStatistics } from 'node:v8'
process.on('message', (collect) => {
  const { rss } = process.memoryUsage()
  if (collect) gc()
  const { heapUsed } = process.memoryUsage()
  const code = collect && getHeapCodeStatistics()
  process.send({ rss, heap: code && heapUsed - code.code_and_metadata_size - code.bytecode_and_metadata_size })
})
process.channel.unref()`

const { minutes } = parseArgs({ options: { minutes: { type: 'string', default: '20' } } }).values
const provider = await startSimulator()
const cwd = mkdtempSync(join(tmpdir(), 'dragoman-bench-'))
writeFileSync(join(cwd, 'L10N.md'), CONFIG)

const service = execaNode(packagePath('bin/run.js'), ['serve', '--port', '0', '--json'], {
  cwd,
  env: { ...provider.env, PATH: process.env.PATH },
  extendEnv: false,
  nodeOptions: ['--expose-gc', '--import', `data:text/javascript,${encodeURIComponent(PROBE)}`],
  reject: false,
})
const { url, token } = JSON.parse(String((await once(service.stdout, 'data'))[0]))
const headers = { authorization: `Bearer ${token}` }
const megabytes = (bytes: number) => `${(bytes / 2 ** 20).toFixed(1)} MB`
let appends = 0

async function api(route: string, input: object) {
  const response = await fetch(`${url}/api/${route}`, { method: 'POST', headers, body: JSON.stringify(input) })
  const text = await response.text()
  if (!response.ok) throw new Error(`${route}: ${text}`)
}

async function appendFor(ms: number) {
  for (const until = performance.now() + ms; performance.now() < until; ) {
    const session = `talk ${++appends % SESSIONS}`
    const pause = sleep(APPEND_EVERY_MS)

    await api('sessions/append', { session, turns: [{ text: `We ship item ${appends} on Friday.` }] })
    await api('sessions/show', { session, last: true, limit: 20 })
    await pause
  }
  provider.reset()
}

async function measure(collect: boolean) {
  const [memory] = await Promise.all([service.getOneMessage(), service.sendMessage(collect)])
  return { ...(memory as { rss: number; heap: number }), appends }
}

try {
  for (let number = 0; number < SESSIONS; number++) await api('sessions/create', { name: `talk ${number}` })
  const events = await fetch(`${url}/api/events`, { headers })
  // It breaks off when the service stops.
  events.body?.pipeTo(new WritableStream()).catch(() => {})

  const samples = []
  for (let sample = 1; sample <= SAMPLES; sample++) {
    await appendFor((Number(minutes) * 60_000) / SAMPLES)

    // The first half is the warm-up. Only its end and the last sample force a collection.
    const memory = await measure(sample % (SAMPLES / 2) === 0)
    const stored = megabytes(statSync(join(cwd, '.dragoman/state/state.db')).size)
    console.log(`${String(appends).padStart(6)} appends: ${megabytes(memory.rss)} resident, ${stored} in the database`)
    samples.push(memory)
  }

  const [half, end] = [samples[SAMPLES / 2 - 1]!, samples[SAMPLES - 1]!]
  const growth = (kind: 'rss' | 'heap') => Math.round((end[kind] - half[kind]) / (end.appends - half.appends))

  console.log(`Live heap without code: ${megabytes(half.heap)} at half time, ${megabytes(end.heap)} at the end`)
  console.log(`Second half, for each append: ${growth('heap')} bytes of live heap, ${growth('rss')} bytes resident`)
  if (growth('heap') > MOST_HEAP_BYTES_AN_APPEND) process.exitCode = 1
} finally {
  service.kill()
  await service
  await provider.close()
  rmSync(cwd, { recursive: true })
}
