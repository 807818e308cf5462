// The packed package, installed outside the checkout as a user would install it.
import { cpSync, mkdtempSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { execa } from 'execa'
import { afterAll, beforeAll, expect, it, onTestFinished, vi } from 'vitest'
import { offerPrebuiltSqlite } from '../scripts/prebuilt-sqlite.js'
import { l10n, Project } from './support/project.js'
import { simulator } from './support/provider.js'
import { serve } from './support/service.js'

const home = mkdtempSync(join(tmpdir(), 'dragoman-installed-'))
const SMALL_PROJECT = {
  'L10N.md': l10n({ source_language: 'en', targets: ['de'], model: 'pseudo', sources: { 'en.json': '{locale}.json' } }),
  'en.json': '{"a": "Bye"}',
}
let prebuilt: Record<string, string>

beforeAll(async () => {
  // Packed from a copy without scripts, since `prepare` would rebuild the command that other tests are running.
  const { default: manifest } = await import('../package.json')
  const staged = join(home, 'staged')
  for (const path of manifest.files) cpSync(path, join(staged, path), { recursive: true })
  cpSync('node20-sqlite', join(staged, 'node_modules/dragoman-node20-sqlite'), { recursive: true })
  writeFileSync(join(staged, 'package.json'), JSON.stringify({ ...manifest, scripts: {} }))

  const inHome = execa({ cwd: home })
  const { stdout: tarball } = await inHome('npm', ['pack', '--silent', staged])
  const { stdout: plugin } = await inHome('npm', ['pack', '--silent', join(process.cwd(), 'examples/plugin')])
  writeFileSync(join(home, 'package.json'), '{"private": true}')
  prebuilt = await offerPrebuiltSqlite(join(home, 'prebuilt'))
  await inHome({ env: prebuilt })('npm', ['install', '--prefer-offline', `./${tarball}`, `./${plugin}`])
}, 600_000)

afterAll(() => rmSync(home, { recursive: true, force: true }))

function installedProject(files: Record<string, string>, env: Record<string, string>) {
  const project = new Project(files, env, mkdtempSync(join(home, 'project-')))
  project.cli = join(home, 'node_modules/.bin/dragoman')
  return project
}

it('translates with a built-in format and with a plugin from another package', async () => {
  const sim = await simulator()
  const sources = { 'en/*': '{locale}/' }
  const config = l10n({
    source_language: 'en',
    targets: ['de'],
    model: 'openai/sim',
    sources,
    plugins: ['dragoman-plugin-example'],
  })
  const project = installedProject(
    { 'L10N.md': config, 'en/app.lang': 'hi=Hello\n', 'en/page.md': '# Hello\n', 'en/app.json': '{"a": "Bye"}' },
    sim.env,
  )

  expect(await project.json('translate')).toMatchObject({ exitCode: 0 })
  expect(['de/app.lang', 'de/page.md', 'de/app.json'].map((path) => project.read(path))).toEqual([
    'hi=Hélló\n',
    expect.stringContaining('Hélló'),
    '{"a": "Byé"}',
  ])
})

it("gives a plugin's author the contract tests, and types for all that the plugin imports", async () => {
  const cwd = join(home, 'plugin')
  cpSync('examples/plugin', cwd, { recursive: true })
  const types = ['--typeRoots', join(process.cwd(), 'node_modules/@types'), '--types', 'node']
  const checks = ['--noEmit', '--strict', '--allowJs', '--checkJs', '--module', 'nodenext', ...types]

  await execa(join(process.cwd(), 'node_modules/.bin/tsc'), [...checks, 'index.js', 'language-files.test.js'], { cwd })
  expect((await execa('npm', ['test'], { cwd })).stdout).toContain('changes only the line of a changed unit')
})

it.each(['README.md', 'docs/installation.md'])('is the file that %s names', (page) => {
  const [tarball] = readdirSync(home).filter((name) => /^dragoman-\d.*\.tgz$/.test(name))

  expect(new Set(readFileSync(page, 'utf8').match(/dragoman-\S+\.tgz/g))).toEqual(new Set([tarball]))
})

it('has no dependency with an install script, at which pnpm would stop', () => {
  const { packages } = JSON.parse(readFileSync(join(home, 'package-lock.json'), 'utf8'))
  const withScripts = Object.keys(packages).filter(
    (path) => packages[path].hasInstallScript && !packages[path].inBundle,
  )

  expect(withScripts).toEqual([])
})

it('translates where no install script has run, as with pnpm', async () => {
  rmSync(join(home, 'node_modules/dragoman/node_modules/dragoman-node20-sqlite/installed'), {
    recursive: true,
    force: true,
  })
  const project = installedProject(SMALL_PROJECT, prebuilt)

  expect(await project.json('translate')).toMatchObject({ exitCode: 0 })
  expect(project.read('de.json')).not.toBe(project.read('en.json'))
})

it('names the cure when the binary of SQLite does not load', async () => {
  const binaries = readdirSync(join(home, 'node_modules'), { recursive: true, encoding: 'utf8' })
    .filter((path) => path.includes('better-sqlite3') && path.endsWith('.node'))
    .map((path) => join(home, 'node_modules', path))
  for (const path of binaries) {
    renameSync(path, `${path}.kept`)
    writeFileSync(path, 'Built for something else')
    onTestFinished(() => renameSync(`${path}.kept`, path))
  }

  const project = installedProject(SMALL_PROJECT, {})

  expect(await project.json('translate')).toMatchObject({
    exitCode: 1,
    error: { code: 'NATIVE_MODULE_FAILED', hint: expect.stringMatching(/`npm run .*` in .*better-sqlite3/) },
  })
})

it('retries a failed pass after the real thirty seconds, across a restart of the service', async () => {
  const askedAt: number[] = []
  const sim = await simulator({ answer: () => (askedAt.push(Date.now()) === 1 ? { status: 503 } : undefined) })
  const project = installedProject({}, sim.env)
  const reaches = (service: Awaited<ReturnType<typeof serve>>, state: string) =>
    vi.waitUntil(
      async () => {
        const session = await service.api('sessions/show?session=standup')
        return session.metadata.translation_automation.state === state && session
      },
      { timeout: 90_000, interval: 200 },
    )

  const first = await serve(project)
  await first.api('sessions/create', {
    name: 'standup',
    metadata: { auto_translate: true, translation_language: 'de' },
  })
  await first.api('sessions/append', { session: 'standup', turns: [{ text: 'We ship on Friday.' }] })
  const deadline = Date.parse((await reaches(first, 'retry_wait')).metadata.translation_automation.next_retry_at)
  await first.stop()

  const second = await serve(project)
  expect((await fetch(second.url)).status).toBe(200)
  const { turns } = await reaches(second, 'completed')

  expect(turns).toMatchObject([{ revision: 1, translation: { text: 'Wé shíp ón Frídáy.', revision: 1 } }])
  expect(askedAt).toHaveLength(2)
  expect(deadline - askedAt[0]!).toBeGreaterThanOrEqual(30_000)
  expect(askedAt[1]).toBeGreaterThanOrEqual(deadline)
}, 240_000)
