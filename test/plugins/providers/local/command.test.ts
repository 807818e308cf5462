// `dragoman translate` with the real model, which the first run downloads.
import { execaSync } from 'execa'
import { beforeAll, expect, it, vi } from 'vitest'
import { startHub } from '../../../runtime/translator/models/hub.js'
import { CLEAN_ENV, CLI, l10n, Project } from '../../../support/project.js'

beforeAll(
  () => void execaSync(process.execPath, [CLI, 'models', 'pull', 'local'], { env: CLEAN_ENV, extendEnv: false }),
)

function projectWith(messages: string[], env = {}) {
  const settings = { source_language: 'en', model: 'local', sources: { 'app.pot': '{locale}.po' }, targets: ['de'] }
  const catalog = messages.map((message) => `msgid "${message}"\nmsgstr ""\n`).join('\n')

  return new Project({ 'L10N.md': l10n(settings), 'app.pot': catalog }, env)
}

/** Empty once the process has ended, even if nobody has collected it. */
function runningState(pid: string) {
  return execaSync('ps', ['-o', 'stat=', '-p', pid], { reject: false }).stdout.replace(/^\s*Z.*/, '')
}

it('writes German with no key', async () => {
  const project = projectWith(['The file is empty.', 'Welcome, %(name)s!'])

  expect((await project.run('translate')).exitCode).toBe(0)
  expect(project.read('de.po')).toContain('msgstr "Die Datei ist leer."')
  expect(project.read('de.po')).toMatch(/msgstr ".*illkommen.*%\(name\)s!"/)
})

it('reports a download that fails, and writes no catalog', async () => {
  const hub = await startHub()
  const project = projectWith(['The file is empty.'], { ...hub.env, DRAGOMAN_CACHE_DIR: 'cache' })
  const { exitCode, stderr } = await project.run('translate')

  expect([exitCode, hub.requests.length]).toEqual([1, 1])
  expect(stderr).toContain('MODEL_DOWNLOAD_FAILED')
  expect(project.snapshot()).not.toHaveProperty(['de.po'])
})

it.each([
  ['SIGINT', 130],
  ['SIGKILL', undefined],
] as const)('leaves no process behind after %s', async (signal, exitCode) => {
  const command = projectWith(['The server could not find the page that you asked for. '.repeat(5000)]).run('translate')
  const engine = await vi.waitFor(
    () => execaSync('pgrep', ['-P', String(command.pid), '-f', 'local-engine']).stdout,
    60_000,
  )

  command.kill(signal)
  expect((await command).exitCode).toBe(exitCode)
  await vi.waitFor(() => expect(runningState(engine)).toBe(''), 30_000)
})
