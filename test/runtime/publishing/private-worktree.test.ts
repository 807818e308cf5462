// With --publish, the project's commands run in a worktree of their own.
import { existsSync, readdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs'
import { describe, expect, test, vi } from 'vitest'
import { Project } from '../../support/project.js'
import { accent } from '../../support/simulator.js'
import { BRANCH, config, GERMAN, hosted, MESSAGES, pot, publish, push, SOURCE, script, stateOf } from './hosted.js'

const shell = (line: string) => ['sh', '-c', line]
const WORKTREES = '.git/dragoman/worktrees'

/** A command that stops until the test lets it go on. */
function pause() {
  const mark = new Project().path('paused')
  return {
    line: `if [ ! -e ${mark}.over ]; then touch ${mark}.over ${mark}; while [ -e ${mark} ]; do sleep 0.05; done; fi`,
    reached: () => vi.waitFor(() => expect(existsSync(mark)).toBe(true), { timeout: 60_000 }),
    end: () => rmSync(mark),
  }
}

function addMessage(user: Project, message: string) {
  user.write(SOURCE, pot(...MESSAGES, message))
  push(user)
}

describe('what the user saves', () => {
  test.each(['extract', 'validation'])('during `%s` stays, and is neither sent nor pushed', async (setting) => {
    const { line, reached, end } = pause()
    const { user, remote, sim } = await hosted({ 'L10N.md': config({ [setting]: shell(line) }) })
    const saved = { [SOURCE]: pot('Secret plan'), 'po/draft.pot': pot('Secret draft'), [GERMAN]: 'msgid "Secr' }

    const run = publish(user)
    await reached()
    for (const [path, text] of Object.entries(saved)) user.write(path, text)
    end()

    expect(await run).toMatchObject({ exitCode: 0, publication: { pushed: true } })
    expect(user.snapshot()).toMatchObject(saved)
    expect(sim.strings().join() + remote.git('log', '--all', '-p')).not.toContain('Secr')
  })

  test('and has not committed is not extracted', async () => {
    const extract = shell(`cat code/* >> ${SOURCE}`)
    const entry = (text: string) => `\nmsgid "${text}"\nmsgstr ""\n`
    const { user, sim } = await hosted({ 'L10N.md': config({ extract }), 'code/a': entry('Committed') })
    user.write('code/a', entry('Edited'))
    user.write('code/b', entry('Untracked'))

    expect(await publish(user)).toMatchObject({ exitCode: 0 })
    expect(sim.strings().sort()).toEqual([...MESSAGES, 'Committed'].sort())
  })

  test('as a new source is still asked to be committed', async () => {
    const { user } = await hosted({ 'L10N.md': config({ extract: ['true'] }) })
    user.write('po/new.pot', pot('Something else'))

    expect(await publish(user)).toMatchObject({ error: { code: 'SOURCES_NOT_COMMITTED' } })
  })
})

describe('the commands', () => {
  test('find what git ignores, in the project and above it, and write no output through a link', async () => {
    const validation = shell(
      '../node_modules/.bin/lint && test -e .venv/bin/python -a -e po/de/notes && echo new > .env',
    )
    const { user, sim, remote } = await hosted({
      'L10N.md': '',
      '.gitignore': 'node_modules/\n.env\nde/\n',
      'web/L10N.md': config({ validation }),
      [`web/${SOURCE}`]: pot('Hello'),
    })
    script(user, 'node_modules/.bin/lint', 'grep -q Hélló "$L10N_TARGET_PATH"')
    user.write('web/.venv/.gitignore', '*\n')
    for (const path of ['.venv/bin/python', '.env', 'po/de/notes', GERMAN]) user.write(`web/${path}`, 'mine')
    const before = stateOf(user)

    expect(await publish(new Project({}, sim.env, user.path('web')))).toMatchObject({ exitCode: 0 })
    expect(remote.git('show', `${BRANCH}:web/${GERMAN}`)).toContain('Hélló')
    expect(stateOf(user)).toEqual(before)
  })

  test("find the candidate through a monorepo's links to its own packages", async () => {
    const validation = shell(
      'grep -q dóór node_modules/@shop/texts/de/app.po && test -e node_modules/@shop/other/index.js',
    )
    const { user } = await hosted({ 'L10N.md': config({ validation }), '.gitignore': 'node_modules/\n' })
    user.write('node_modules/@shop/other/index.js', '')
    symlinkSync('../../po', user.path('node_modules/@shop/texts'))

    expect(await publish(user)).toMatchObject({ exitCode: 0 })
    expect(readdirSync(user.path('node_modules/@shop/texts'))).toEqual(['app.pot'])
  })

  test('find submodules as they are committed', async () => {
    const theme = new Project({ 'rules.txt': 'committed' })
    theme.git('init', '-q')
    theme.commit()
    const validation = shell('grep -q committed theme/rules.txt && git -C theme diff --quiet && rm theme/rules.txt')
    const { user } = await hosted({ 'L10N.md': config({ validation }) })
    user.git('-c', 'protocol.file.allow=always', 'submodule', '-q', 'add', theme.root, 'theme')
    push(user)
    user.write('theme/rules.txt', 'edited')
    const before = stateOf(user)

    expect(await publish(user)).toMatchObject({ exitCode: 0 })
    expect([stateOf(user), user.git('-C', 'theme', 'status', '--porcelain')]).toEqual([before, ' M rules.txt'])
  })

  test('find the content of files that git stores through a filter, which is not run', async () => {
    const validation = shell('grep -q picture logo.png && ! grep -q edited draft.png')
    const { user } = await hosted({ 'L10N.md': config({ validation }), '.gitattributes': '*.png filter=big\n' })
    user.git('config', 'filter.big.clean', 'tr a-z A-Z')
    user.git('config', 'filter.big.smudge', 'false')
    user.git('config', 'filter.big.required', 'true')
    for (const path of ['logo.png', 'draft.png']) user.write(path, 'picture')
    push(user)
    user.write('draft.png', 'edited')

    expect(await publish(user)).toMatchObject({ exitCode: 0 })
  })

  test('find a shallow, sparse clone as sparse, but with all its catalogs', async () => {
    const extract = shell('test ! -e assets && grep -q Katze out/de/app.po')
    const { clone, onBranch } = await hosted({
      'L10N.md': config({ extract, sources: { 'po/*.pot': 'out/{locale}/' } }),
      'assets/film': '',
      'out/de/app.po': pot(...MESSAGES).replace('cat"\nmsgstr ""', 'cat"\nmsgstr "Katze füttern"'),
    })
    const ci = clone('--depth=1', '--sparse')
    ci.git('sparse-checkout', 'set', 'po')

    expect(await publish(ci)).toMatchObject({ exitCode: 0 })
    expect(onBranch('out/de/app.po')).toMatch(/dóór.*Katze füttern/s)
  })

  test("are the checkout's, whatever someone has pushed to the branch", async () => {
    const { user, editOn } = await hosted({ 'L10N.md': config({ validation: ['sh', 'lint'] }), lint: 'exit 0' })
    await publish(user)
    editOn(BRANCH, 'lint', '0', '1')
    addMessage(user, 'Water the plants')

    expect(await publish(user)).toMatchObject({ exitCode: 0 })
  })

  test("cannot reach the user's index when a git hook has started the run", async () => {
    const { user } = await hosted({ 'L10N.md': config({ validation: ['git', 'add', '-A'] }) })
    Object.assign(user.env, { GIT_DIR: user.path('.git'), GIT_INDEX_FILE: user.path('.git/index') })
    const before = stateOf(user)

    expect([(await publish(user)).exitCode, stateOf(user)]).toEqual([0, before])
  })

  test("are quoted with the project's own paths", async () => {
    const validation = shell('! grep -Hs dóór "$L10N_TARGET_PATH"')
    const { user } = await hosted({ 'L10N.md': config({ validation, repairs: 0 }) })

    expect((await publish(user)).problems[0].message).toContain(`\n${user.path(GERMAN)}:`)
  })

  test.each([
    ['validation', ': > "$L10N_TARGET_PATH"', { problems: [{ code: 'VALIDATION_DAMAGED_FILE' }] }],
    ['extract', `: > ${GERMAN}`, { error: { code: 'EXTRACT_FAILED', file: GERMAN } }],
  ])('of `%s` cannot get an emptied file pushed', async (setting, line, outcome) => {
    const { user, tip } = await hosted({ 'L10N.md': config({ [setting]: shell(line) }), [GERMAN]: pot(...MESSAGES) })

    expect([await publish(user), tip()]).toMatchObject([{ exitCode: 1, ...outcome }, ''])
  })
})

describe('the worktree', () => {
  test("is used again, with nothing of the last run, and is not among the user's", async () => {
    const log = new Project().path('log')
    const validation = shell(`ls -i big >> ${log}; test ! -e junk && grep -q kept notes && echo > junk && echo > notes`)
    const { user } = await hosted({ 'L10N.md': config({ validation }), big: '', notes: 'kept' })
    await publish(user)
    addMessage(user, 'Water the plants')

    expect(await publish(user)).toMatchObject({ exitCode: 0 })
    expect(new Set(readFileSync(log, 'utf8').trim().split('\n')).size).toBe(1)
    expect(user.git('worktree', 'list').split('\n')).toHaveLength(1)
  })

  test('is not shared with a run beside it, and is deleted after a kill', async () => {
    const { line, reached, end } = pause()
    const validation = shell(`${line}; test "$L10N_LOCALE" = de || test ! -e ${GERMAN}`)
    const { user, onBranch } = await hosted({ 'L10N.md': config({ targets: ['de', 'pl'], validation }) })
    const before = stateOf(user)

    const german = user.run('translate', '--publish', '--locale', 'de')
    await reached()
    expect(await publish(user, '--locale', 'pl')).toMatchObject({ exitCode: 0 })
    german.kill('SIGKILL')
    await german
    end()
    expect(stateOf(user)).toEqual(before)

    const abandoned = readdirSync(user.path(`${WORKTREES}/0`))[0]
    expect(await publish(user)).toMatchObject({ exitCode: 0, usage: { requests: 0 } })
    expect(onBranch(GERMAN)).toContain(accent('Feed the cat'))
    expect(readdirSync(user.path(`${WORKTREES}/0`))).not.toContain(abandoned)
  })
})
