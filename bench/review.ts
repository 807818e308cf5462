// Times a reviewer's calls to a running `serve`, by the clock and by the service's processor time.
// Usage: npm run build && npx tsx bench/review.ts [FILESxUNITS…], such as 500x100. Each has 20 locales.
import { once } from 'node:events'
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join, resolve } from 'node:path'
import { execa, execaSync } from 'execa'
import { Agent, fetch } from 'undici'
import { digest } from '../src/runtime/core/digest.js'
import { formatLock, hashInput, hashTranslation } from '../src/runtime/project/locks/lockfile.js'
import { encodeSource } from '../src/runtime/project/locks/source-text.js'
import { lockPath } from '../src/runtime/project/targets/target.js'
import { LOCALES } from './large-project.js'
import { expectTarget } from './targets.js'

const SIZES = ['1x2500', '50x50', '1x50000', '500x100']
const REPEATS = 5
/** For the median of opening a file, searching and approving. */
const TARGET_MS = 200
const WORDS = 'account invoice order profile message payment report folder device member plan address'.split(' ')
const MODEL = { kind: 'model', model: 'openai/sim', guidance: '00000000' } as const
/** The first call waits until the whole project has been read. */
const PATIENT = new Agent({ headersTimeout: 0 })
const REPORT_USAGE =
  'data:text/javascript,process.on("message",()=>{const cpu=process.cpuUsage();process.send({cpu,memory:process.memoryUsage()})})'

/** Writes what a run would, which at this size would take minutes. */
function writeTranslatedProject(root: string, files: number, units: number): void {
  const write = (path: string, text: string) => {
    mkdirSync(dirname(join(root, path)), { recursive: true })
    writeFileSync(join(root, path), text)
  }
  const asJson = (entries: string[][]) => `${JSON.stringify(Object.fromEntries(entries), null, 2)}\n`

  write('L10N.md', `---\nsource_language: en\ntargets: [${LOCALES}]\nsources: { "en/*.json": "{locale}/" }\n---\n`)
  execaSync('git', ['init', '-q'], { cwd: root })

  for (let file = 0; file < files; file++) {
    const sources = Array.from({ length: units }, (_, index) => [
      `item${index}`,
      `Please check the ${WORDS[index % WORDS.length]} ${file}.${index} for {name} first`,
    ])
    write(`en/part${file}.json`, asJson(sources))

    for (const locale of LOCALES) {
      const translated = (text: string) => `${text.replace('Please check the', 'Zkontrolujte prosím též')} (${locale})`
      const lines = sources.map(([key, text]) => ({
        id: digest(key),
        input: hashInput({ forms: [{ text }] }),
        note: '-',
        translation: hashTranslation([translated(text)]),
        author: MODEL,
        source: encodeSource([{ text }]),
      }))

      write(`${locale}/part${file}.json`, asJson(sources.map(([key, text]) => [key, translated(text)])))
      write(lockPath(`en/part${file}.json`, locale), formatLock(lines))
    }
  }
}

async function measure(root: string, units: number): Promise<void> {
  const service = execa(
    process.execPath,
    ['--import', REPORT_USAGE, resolve('bin/run.js'), 'serve', '--port=0', '--json'],
    {
      cwd: root,
      ipc: true,
      reject: false,
    },
  )
  const { url, token } = JSON.parse(String((await once(service.stdout, 'data'))[0]))

  async function usage() {
    const answer = service.getOneMessage()
    await service.sendMessage('usage')
    const { cpu, memory } = (await answer) as { cpu: NodeJS.CpuUsage; memory: NodeJS.MemoryUsage }

    return { cpuMs: (cpu.user + cpu.system) / 1000, megabytes: memory.rss / 2 ** 20 }
  }

  async function call(name: string, input: object) {
    const request = { method: 'POST', headers: { authorization: `Bearer ${token}` }, body: JSON.stringify(input) }
    const result = await (await fetch(`${url}/api/review/${name}`, { ...request, dispatcher: PATIENT })).json()

    if (result.error || result.problems?.length || result.units?.length === 0) throw new Error(JSON.stringify(result))
  }

  let next = 0
  const unit = () => ({ file: 'de/part0.json', locale: 'de', key: `item${next++ % units}` })
  const open = () => call('list', { paths: ['de/part0.json'], limit: 100 })
  const search = (text: string) => () => call('list', { search: text, limit: 100 })
  const approve = () => call('approve', { units: [unit()] })
  const edit = () => call('edit', { edits: [{ ...unit(), text: `Von Hand ${next} für {name}` }] })
  const changeOnDisk = async () => {
    const path = join(root, 'fr/part0.json')
    writeFileSync(path, readFileSync(path, 'utf8').replace('Zkontrolujte', `Relu${next++}`))
  }

  async function time(label: string, work: () => Promise<void>, before?: () => Promise<void>, repeats = REPEATS) {
    const samples: { wallMs: number; cpuMs: number }[] = []

    for (let count = 0; count < repeats; count++) {
      await before?.()
      const [{ cpuMs }, startedAt] = [await usage(), performance.now()]
      await work()
      samples.push({ wallMs: performance.now() - startedAt, cpuMs: (await usage()).cpuMs - cpuMs })
    }

    const summary = (field: 'wallMs' | 'cpuMs') => {
      const sorted = samples.map((sample) => Math.round(sample[field])).sort((a, b) => a - b)
      return `${sorted[sorted.length >> 1]} (${sorted.at(-1)})`
    }
    console.log(`| ${label} | ${summary('cpuMs')} | ${summary('wallMs')} |`)
    return samples.map(({ wallMs }) => wallMs).sort((a, b) => a - b)[repeats >> 1]!
  }

  async function timeAgainstTarget(label: string, work: () => Promise<void>) {
    expectTarget((await time(label, work)) < TARGET_MS, `${label}, in under ${TARGET_MS} ms`)
  }

  try {
    console.log('| Call | Processor, ms: median (most) | Clock |\n| --- | --- | --- |')
    await time('the first search, as the service starts', search('invoice'), undefined, 1)
    await timeAgainstTarget('open a file', open)
    await timeAgainstTarget('search, a rare text', search('0.13 for'))
    await timeAgainstTarget('search, a text in every unit', search('prosím'))
    await timeAgainstTarget('approve', approve)
    await time('show a unit', () => call('show', unit()))
    await time('edit', edit, undefined, 1)
    await time('open a file after that', open, undefined, 1)
    await time('search after an edit', search('von hand'), edit, 1)
    await time('approve after an edit', approve, edit, 1)
    await time('search after a file changed on disk', () => search(`Relu${next - 1}`)(), changeOnDisk, 1)
    console.log(`Memory: ${(await usage()).megabytes.toFixed(0)} MB`)
  } finally {
    service.kill('SIGKILL')
    await service
  }
}

for (const size of process.argv.length > 2 ? process.argv.slice(2) : SIZES) {
  const [files, units] = size.split('x').map(Number)
  const root = mkdtempSync(join(tmpdir(), 'dragoman-review-'))

  try {
    console.log(`\n${files} × ${units} units in ${LOCALES.length} locales`)
    writeTranslatedProject(root, files, units)
    await measure(root, units)
  } finally {
    rmSync(root, { recursive: true, force: true })
  }
}
