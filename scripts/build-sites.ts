// Takes a small site of each generator through `init` and `translate`, builds it, and reads the pages that come out:
// npm run test:sites [-- NAME…]
// The generators are installed outside the checkout, once. Hugo must be on the PATH.
import assert from 'node:assert/strict'
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { delimiter, dirname, join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { execa } from 'execa'
import { accent, startSimulator } from '../test/support/simulator.js'
import { LINK_TEXT, LOCALE, SAMPLE_SITES, type SampleSite, SENTENCE } from './sample-sites.js'

const CLI = fileURLToPath(new URL('../bin/run.js', import.meta.url))
const TOOLS = join(tmpdir(), 'dragoman-sites')
const PYTHON = join(TOOLS, 'python')
const ORIGIN = 'https://example.org'

async function install({ name, npm, pip }: SampleSite): Promise<void> {
  const record = join(TOOLS, name, 'installed')
  const packages = String(npm ?? pip)
  mkdirSync(dirname(record), { recursive: true })
  if (existsSync(record) && readFileSync(record, 'utf8') === packages) return

  if (npm) await execa('npm', ['install', '--prefix', dirname(record), '--no-audit', '--no-fund', ...npm])
  if (pip && !existsSync(PYTHON)) await execa('python3', ['-m', 'venv', PYTHON])
  if (pip) await execa(join(PYTHON, 'bin/pip'), ['install', ...pip])
  writeFileSync(record, packages)
}

function writeFiles(root: string, files: Record<string, string>): void {
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true })
    writeFileSync(join(root, path), text)
  }
}

function readPage(out: string, { pathname }: URL): string {
  const path = ['/index.html', '.html', ''].map((ending) => join(out, pathname + ending)).find(existsSync)
  assert(path, `No page was built for ${pathname}.`)

  // A minifier takes the quotes off attributes.
  const html = readFileSync(path, 'utf8').replace(/(?<= (?:id|href|lang)=)[^\s"'>]+/g, '"$&"')
  assert.match(
    html,
    new RegExp(`<html[^>]* lang="${LOCALE.replace('-', '[-_]')}`, 'i'),
    `${pathname} is not in ${LOCALE}.`,
  )
  return html
}

/** Returns how many links it followed. The simulator accents vowels, so a link with accents is a translated one. */
function checkPages(out: string, { prefix, translated = [], kept = [] }: SampleSite): number {
  const home = new URL(`/${prefix}/`, ORIGIN)
  const html = readPage(out, home)

  for (const text of [SENTENCE, ...translated]) assert(html.includes(accent(text)), `"${text}" is not translated.`)
  for (const text of kept) assert(html.includes(text), `"${text}" is not kept.`)
  assert.match(html, /<code[^>]*>(<[^>]+>)*boat( |<[^>]+>)+launch/, 'The inline code is not kept.')

  const links = [...html.matchAll(/<a\b[^>]*\bhref="([^"#][^"]*)"[^>]*>(.*?)<\/a>/gs)].filter(([, , text = '']) =>
    /[áéíóú]/.test(text),
  )
  assert(
    links.some(([, , text = '']) => text.includes(accent(LINK_TEXT).split(' ')[0] ?? '')),
    'The link to the guide is gone.',
  )

  for (const [, href = ''] of links) {
    const url = new URL(href, home)
    if (url.origin !== ORIGIN) continue
    assert(url.pathname.startsWith(home.pathname), `The link to ${href} leaves ${LOCALE}.`)

    const page = readPage(out, url)
    if (url.hash) assert(page.includes(`id="${decodeURI(url.hash.slice(1))}"`), `${href} leads to no heading.`)
  }
  return links.length
}

async function trySite(site: SampleSite, providerEnv: Record<string, string>): Promise<number> {
  await install(site)

  // The site is below the generator's `node_modules`, where its imports are found.
  const root = join(TOOLS, site.name, 'site')
  const path = [join(TOOLS, site.name, 'node_modules/.bin'), join(PYTHON, 'bin'), process.env.PATH].join(delimiter)
  const env = { ...providerEnv, PATH: path, ASTRO_TELEMETRY_DISABLED: '1', NO_UPDATE_NOTIFIER: '1', NO_COLOR: '1' }
  const run = execa({ cwd: root, env, all: true, stdin: 'ignore' })

  rmSync(root, { recursive: true, force: true })
  writeFiles(root, site.files)
  await run('git', ['init', '-q'])

  const { all: proposal } = await run(process.execPath, [CLI, 'init', '--locale', LOCALE, '--model', 'openai/sim'])
  const [extractor, ...flags] = /Run `(sphinx-build[^`]+)`/.exec(proposal)?.[1]?.split(' ') ?? []
  if (extractor) await run(extractor, flags)

  const { all: summary } = await run(process.execPath, [CLI, 'translate'])
  assert(summary.includes(site.advice), `The summary does not say ${site.advice}:\n${summary}`)
  writeFiles(root, site.registered)
  await run(process.execPath, [CLI, 'check'])

  const [program = '', ...args] = site.build
  await run(program, args)
  return checkPages(join(root, 'out'), site)
}

const names = process.argv.slice(2)
const unknown = names.filter((name) => !SAMPLE_SITES.some((site) => site.name === name))
assert(unknown.length === 0, `Choose among ${SAMPLE_SITES.map(({ name }) => name).join(', ')}.`)

const provider = await startSimulator()

for (const site of SAMPLE_SITES.filter(({ name }) => names.length === 0 || names.includes(name))) {
  try {
    console.log(`ok    ${site.name}: ${await trySite(site, provider.env)} links stay in ${LOCALE}`)
  } catch (error) {
    console.log(`FAIL  ${site.name}, in ${join(TOOLS, site.name, 'site')}: ${(error as Error).message}`)
    process.exitCode = 1
  }
}
await provider.close()
