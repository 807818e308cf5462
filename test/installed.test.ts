// The packed package, installed outside the checkout as a user would install it.
import { cpSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { execa } from 'execa'
import { afterAll, beforeAll, expect, it, vi } from 'vitest'
import { l10n, Project } from './support/project.js'
import { simulator } from './support/provider.js'
import { serve } from './support/service.js'

const home = mkdtempSync(join(tmpdir(), 'dragoman-installed-'))
const SQLITE_BINARY = 'node_modules/better-sqlite3/build/Release/better_sqlite3.node'

beforeAll(async () => {
  // Packed from a copy without scripts, since `prepare` would rebuild the command that other tests are running.
  const { default: manifest } = await import('../package.json')
  const staged = join(home, 'staged')
  for (const path of manifest.files) cpSync(path, join(staged, path), { recursive: true })
  writeFileSync(join(staged, 'package.json'), JSON.stringify({ ...manifest, scripts: {} }))

  const inHome = execa({ cwd: home })
  const { stdout: tarball } = await inHome('npm', ['pack', '--silent', staged])
  const { stdout: plugin } = await inHome('npm', ['pack', '--silent', join(process.cwd(), 'examples/plugin')])
  writeFileSync(join(home, 'package.json'), '{"private": true}')
  await inHome('npm', ['install', '--prefer-offline', '--ignore-scripts', `./${tarball}`, `./${plugin}`])

  // SQLite's install script may compile for minutes, and has already run for this checkout.
  cpSync(SQLITE_BINARY, join(home, dirname(SQLITE_BINARY), 'better_sqlite3.node'))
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
