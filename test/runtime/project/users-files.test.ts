import { existsSync, mkdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs'
import { describe, expect, it, vi } from 'vitest'
import { digest } from '../../../src/runtime/core/digest.js'
import { catalog, catalogProject, GERMAN, GERMAN_LOCK, SOURCE } from '../../support/catalogs.js'
import { l10n, Project } from '../../support/project.js'

const shell = (line: string) => ['sh', '-c', line]
const HALF_DONE = catalog([{ id: 'Quit', text: 'Beenden' }])
const copyNamedIn = (warnings: string) => readFileSync(/is kept as (\S+)\.$/m.exec(warnings)![1]!, 'utf8')

function pages(files: Record<string, string> = {}, settings: object = {}) {
  const config = {
    source_language: 'en',
    model: 'pseudo',
    targets: ['de'],
    sources: { 'en/*': '{locale}/' },
    ...settings,
  }
  const project = new Project({ 'L10N.md': l10n(config), 'en/tea.md': 'Tea is served at four.\n', ...files })
  project.git('init', '-q')
  return project
}

it.each([
  ['de/tea.md', '../en/tea.md'],
  ['de/tea.md', '../en/cake.md'],
  ['de', 'en'],
])('an output is refused where %s links to %s', async (link, destination) => {
  const project = pages({ 'en/cake.md': 'There is cake.\n' })
  if (link !== 'de') mkdirSync(project.path('de'))
  symlinkSync(destination, project.path(link))

  expect(await project.json('translate')).toMatchObject({ exitCode: 2, error: { code: 'OUTPUT_IS_SOURCE' } })
  expect(project.read('en/tea.md') + project.read('en/cake.md')).toBe('Tea is served at four.\nThere is cake.\n')
})

describe('an output that is not checked out is passed over', () => {
  it('in a sparse checkout', async () => {
    const project = pages({ 'de/tea.md': 'Um vier gibt es Tee.\n' }, { targets: ['de', 'fr'] })
    project.commit()
    project.git('sparse-checkout', 'set', 'en', 'fr', '.dragoman')

    expect(await project.run('translate')).toMatchObject({ exitCode: 0, stderr: expect.stringContaining('de/tea.md') })
    expect(['de', 'fr'].map((folder) => existsSync(project.path(folder)))).toEqual([false, true])
  })

  it('in a submodule', async () => {
    const project = pages()
    project.commit()
    project.git('update-index', '--add', '--cacheinfo', `160000,${project.git('rev-parse', 'HEAD')},de`)

    expect((await project.run('translate')).stderr).toContain('de/tea.md is passed over')
    expect(existsSync(project.path('de/tea.md'))).toBe(false)
  })
})

describe('lockfiles that git ignores', () => {
  it.each(['*.lock', 'locks/', '.dragoman/*', 'de.*'])('by %s are taken back in', async (pattern) => {
    const project = pages({ '.gitignore': `${pattern}\n` })
    await project.run('translate')
    project.commit()

    expect(project.git('ls-files', '.dragoman')).toBe('.dragoman/.gitignore\n.dragoman/locks/en/tea.md/de.lock')
  })

  it('include an archive that the run is about to start', async () => {
    const project = pages({ 'en/app.yml': 'tea: Tea\nmilk: Milk\n', 'de/app.yml': 'tea: Tee\nmilk: Milch\n' })
    await project.run('translate')
    project.write('.gitignore', '*.jsonl\n')
    project.write('en/app.yml', 'tea: Tea\n')
    await project.run('translate')
    project.commit()

    expect(project.git('ls-files', '.dragoman/archive')).toBe('.dragoman/archive/en/app.yml/de.jsonl')
  })

  it('with their whole folder fail `check`, which names the pattern', async () => {
    const project = pages({ '.gitignore': 'dist\n.dragoman\n', 'de/tea.md': 'Um vier gibt es Tee.\n' })

    expect((await project.run('translate')).stderr).toContain('".dragoman" in .gitignore:2')
    expect(await project.json('check')).toMatchObject({ exitCode: 1, problems: [{ code: 'LOCKFILES_IGNORED' }] })

    project.git('add', '--force', '.dragoman/locks')
    expect(await project.json('check')).toMatchObject({ exitCode: 0 })
  })

  it.each(['', '*.lock\nde/\n'])('need no cure under %j', async (patterns) => {
    const project = pages({ '.gitignore': patterns })
    await project.run('translate')

    expect(existsSync(project.path('.dragoman/.gitignore'))).toBe(false)
  })
})

describe('what a passing command leaves', () => {
  it.each([
    ['nothing', ': >', ''],
    ['half an entry', `echo 'msgid "open' >>`, 'msgid "open'],
    ["other words for a person's", 'sed -i s/Beenden/Schluss/', 'Schluss'],
    ['a broken variable', `sed -i '/^msgstr/s/%s//'`, 'Ópén "'],
  ])('is not saved if it is %s, and is kept elsewhere', async (_, line, trace) => {
    const { project } = await catalogProject([{ id: 'Open %s', comments: ['#, c-format'] }, 'Quit'], {
      settings: { validation: shell(`${line} "$L10N_TARGET_PATH"`) },
      files: { [GERMAN]: HALF_DONE },
    })
    const { exitCode, stdout, stderr } = await project.run('translate')

    expect([exitCode, project.read(GERMAN), existsSync(project.path(GERMAN_LOCK))]).toEqual([1, HALF_DONE, false])
    expect(stdout + stderr).toContain('cannot be saved')
    expect(copyNamedIn(stderr)).toContain(trace)
  })
})

describe("another run's candidate", () => {
  it('is not counted by `status`, and not seen by the commands of `translate` or `check`', async () => {
    const mark = new Project().path('paused')
    const pause = `touch ${mark}; while [ -e ${mark} ]; do sleep 0.05; done`
    const validation = shell(`grep -q Ópén ${GERMAN} || exit 0; [ $L10N_LOCALE = de ] && { ${pause}; }; exit 1`)
    const { project } = await catalogProject(['Open', 'Quit'], {
      settings: { targets: ['de', 'fr'], validation, repairs: 0 },
      files: { [GERMAN]: HALF_DONE },
    })

    const german = project.run('translate', '--locale', 'de')
    await vi.waitFor(() => expect(existsSync(mark)).toBe(true), { timeout: 60_000 })
    expect((await project.json('status', '--locale', 'de')).coverage).toMatchObject([{ translated: 1, missing: 1 }])

    const others = [project.run('translate', '--locale', 'fr'), project.run('check', '--allow-missing')]
    await Promise.all(
      others.map((run) => new Promise((done) => run.stderr.on('data', (said) => /Waiting/.test(said) && done(said)))),
    )
    // The German run tries its file once more at its end.
    const releasing = setInterval(() => rmSync(mark, { force: true }), 20)
    const results = await Promise.all([german, ...others]).finally(() => clearInterval(releasing))

    expect(results.map(({ exitCode }) => exitCode)).toEqual([1, 0, 0])
  })
})

describe('after a crash', () => {
  it('the text from before validation is kept, if the file has been edited since', async () => {
    const { project } = await catalogProject(['Open', 'Quit'], {
      settings: { validation: shell(': > "$L10N_TARGET_PATH"; kill -9 $PPID') },
      files: { [GERMAN]: HALF_DONE },
    })
    await project.run('translate')

    expect(copyNamedIn((await project.run('status')).stderr)).toBe(HALF_DONE)
  })

  it("the uncommitted text in an earlier release's journal of `extract` is kept", async () => {
    const { project } = await catalogProject(['Quit'], { files: { [GERMAN]: catalog(['Quit']) } })
    const journal = `.dragoman/state/undo/${digest(project.root)}.extraction`
    const contents = { [GERMAN]: btoa(HALF_DONE), [SOURCE]: btoa(project.read(SOURCE)) }
    project.write(journal, JSON.stringify({ owner: { machine: 'gone', pid: 1 }, stamps: {}, contents }))

    const { stderr } = await project.run('status')
    expect([copyNamedIn(stderr), stderr.includes(SOURCE)]).toEqual([HALF_DONE, false])
    expect(existsSync(project.path(journal))).toBe(false)
  })
})
