import { readdirSync } from 'node:fs'
import { describe, expect, test, vi } from 'vitest'
import { Project } from '../../support/project.js'
import { accent } from '../../support/simulator.js'
import {
  BRANCH,
  config,
  GERMAN,
  GERMAN_LOCK,
  hosted,
  MESSAGES,
  pot,
  publish,
  push,
  SOURCE,
  script,
  stateOf,
} from './hosted.js'

const PATIENTLY = { timeout: 60_000, interval: 100 }
const never = () => new Promise<undefined>(() => {})

test('publishes validated files with their lockfiles, and leaves a dirty checkout as it was', async () => {
  const validation = ['sh', '-c', 'grep -q dóór "$L10N_TARGET_PATH"']
  const { user, proposed, onBranch, clone } = await hosted({
    'L10N.md': config({ targets: ['de', 'pl'], validation }),
    'notes.txt': 'committed\n',
  })
  user.write('notes.txt', 'staged\n')
  user.git('add', 'notes.txt')
  user.write('notes.txt', 'dirty\n')
  user.write(GERMAN, 'an untracked draft\n')
  const before = stateOf(user)

  const result = await publish(user)

  expect(result).toMatchObject({ exitCode: 0, publication: { branch: BRANCH, pushed: true } })
  expect(stateOf(user)).toEqual(before)
  expect(proposed()).toEqual([GERMAN_LOCK, GERMAN_LOCK.replace('de.', 'pl.'), GERMAN, 'po/pl/app.po'])
  expect(onBranch(GERMAN)).toContain(accent('Open the door'))
  expect(await clone('-b', BRANCH).json('check')).toMatchObject({ exitCode: 0 })
})

test('publishes 13 catalogs in four locales, in commits that each pair outputs with their lockfiles', async () => {
  const catalog = (index: number) => pot(...Array.from({ length: 67 }, (_, line) => `Message ${line} of part ${index}`))
  const sources = Array.from({ length: 12 }, (_, index) => [`po/part${index}.pot`, catalog(index)])
  const { user, remote, proposed, clone } = await hosted({
    'L10N.md': config({ targets: ['de', 'pl', 'ja', 'ar'] }),
    ...Object.fromEntries(sources),
  })

  expect(await publish(user)).toMatchObject({ exitCode: 0 })
  expect(proposed()).toHaveLength(104)
  expect(await clone('-b', BRANCH).json('check')).toMatchObject({ exitCode: 0 })

  for (const commit of remote.git('rev-list', `main..${BRANCH}`).split('\n')) {
    const paths = remote.git('diff', '--name-only', `${commit}^`, commit).split('\n')
    const locks = paths.filter((path) => path.endsWith('.lock'))
    const outputs = locks.map((lock) => lock.replace(/.*\/(\w+)\.pot\/(\w+)\.lock/, 'po/$2/$1.po'))
    expect(paths.toSorted()).toEqual([...locks, ...outputs].sort())
  }
})

test('commits no file that failed validation', async () => {
  const validation = ['sh', '-c', 'test "$L10N_LOCALE" = de || ! test -e "$L10N_TARGET_PATH"']
  const { user, proposed } = await hosted({ 'L10N.md': config({ targets: ['de', 'pl'], validation, repairs: 0 }) })

  expect(await publish(user)).toMatchObject({ exitCode: 1, problems: [{ code: 'VALIDATION_FAILED' }] })
  expect(proposed()).toEqual([GERMAN_LOCK, GERMAN])
})

test('with nothing new there is no request, commit or push, even when the base has moved', async () => {
  const { user, sim, tip, clone } = await hosted()
  await publish(user)
  const published = tip()
  user.write('code.js', '')
  push(user)
  sim.reset()

  const fresh = clone('--depth=1')
  fresh.env.OPENAI_API_KEY = undefined

  expect(await publish(fresh)).toMatchObject({ exitCode: 0, publication: { commits: 0, pushed: false } })
  expect([tip(), sim.strings()]).toEqual([published, []])
})

test('after a kill, a fresh shallow clone translates only the files that are not on the branch', async () => {
  const { user, sim, tip, clone, proposed } = await hosted(
    { 'L10N.md': config({ batch: { strings: 1 } }), 'po/late.pot': pot('Wait for me') },
    { answer: ({ texts }) => (texts.includes('Wait for me') ? never() : undefined) },
  )
  const run = user.run('translate', '--publish')
  await vi.waitFor(() => expect(tip()).not.toBe(''), PATIENTLY)
  run.kill('SIGKILL')
  await run
  expect(proposed()).toEqual([GERMAN_LOCK, GERMAN])

  sim.options.answer = undefined
  sim.reset()
  expect(await publish(clone('--depth=1'))).toMatchObject({ exitCode: 0 })
  expect(sim.strings()).toEqual(['Wait for me'])
  expect(proposed()).toContain('po/de/late.po')
})

describe('a signal', () => {
  test('publishes what is finished', async () => {
    const validation = [
      'sh',
      '-c',
      'case "$L10N_TARGET_PATH" in *late.po) touch "$MARKS/late"; sleep 100;; *) touch "$MARKS/first";; esac',
    ]
    const marks = new Project()
    const marked = (name: string) => vi.waitFor(() => expect(readdirSync(marks.root)).toContain(name), PATIENTLY)
    const { user, sim, proposed } = await hosted({
      'L10N.md': config({ batch: { strings: 1 }, validation }),
      'po/late.pot': pot('Wait for me'),
    })
    sim.options.answer = async ({ texts }) => {
      if (texts.includes('Wait for me')) await marked('first')
      return undefined
    }
    user.env.MARKS = marks.root
    const before = stateOf(user)

    const run = user.run('translate', '--publish')
    await marked('late')
    run.kill('SIGTERM')

    expect((await run).exitCode).toBe(143)
    expect(proposed()).toEqual([GERMAN_LOCK, GERMAN])
    expect(stateOf(user)).toEqual(before)
  })

  test('ends a run whose push hangs, and the next run pushes its commit', async () => {
    const { user, remote, sim, proposed } = await hosted()
    script(remote, 'hooks/pre-receive', 'touch pushing; while test -e pushing; do sleep 0.1; done; exit 1')

    const run = user.run('translate', '--publish')
    await vi.waitFor(() => expect(readdirSync(remote.root)).toContain('pushing'), PATIENTLY)
    run.kill('SIGINT')
    expect((await run).exitCode).toBe(130)

    script(remote, 'hooks/pre-receive', 'rm -f pushing')
    sim.reset()
    expect(await publish(user)).toMatchObject({ exitCode: 0, files: [] })
    expect(proposed()).toEqual([GERMAN_LOCK, GERMAN])
  })
})

test('a continuation goes on with the branch that its chain began with', async () => {
  const { user, sim, tip, remote, proposed } = await hosted({}, { answer: never })
  const run = user.run('translate', '--publish')
  await vi.waitFor(() => expect(sim.strings()).not.toEqual([]), PATIENTLY)
  run.kill('SIGKILL')
  await run

  sim.options.answer = undefined
  user.git('switch', '-qc', 'feature')
  user.write('L10N.md', config({ publish: { branch: 'elsewhere' } }))
  user.commit()

  expect(await user.json('recover')).toMatchObject({ exitCode: 0, runs: [{ publication: { branch: BRANCH } }] })
  expect(remote.git('rev-parse', `${BRANCH}^`)).toBe(tip('main'))
  expect(proposed()).toEqual([GERMAN_LOCK, GERMAN])
})

test('a dry run counts what the branch lacks, and pushes nothing', async () => {
  const { user, tip } = await hosted()
  await publish(user)
  const published = tip()
  user.write(SOURCE, pot(...MESSAGES, 'Water the plants'))
  push(user)

  expect(await publish(user, '--dry-run')).toMatchObject({ total: { units: 1 } })
  expect(tip()).toBe(published)
})

describe('sources', () => {
  test.each([SOURCE, 'po/new.pot'])('must be committed: %s', async (path) => {
    const { user, sim, tip } = await hosted()
    user.write(path, pot('Something else'))

    expect(await publish(user)).toMatchObject({
      exitCode: 2,
      error: { code: 'SOURCES_NOT_COMMITTED', message: expect.stringContaining(path) },
    })
    expect([sim.strings(), tip()]).toEqual([[], ''])
  })

  test('need not be pushed yet', async () => {
    const { user, onBranch } = await hosted()
    user.write(SOURCE, pot('Water the plants'))
    user.commit()

    expect(await publish(user)).toMatchObject({ exitCode: 0 })
    expect(onBranch(GERMAN)).toContain(accent('Water the plants'))
  })

  test('need a repository', async () => {
    const project = new Project({ 'L10N.md': config(), [SOURCE]: pot('Hello') })
    expect(await publish(project)).toMatchObject({ exitCode: 2, error: { code: 'PUBLISH_NEEDS_GIT' } })
  })
})

describe('pseudo-localised text', () => {
  test('is published only for a pseudo-locale', async () => {
    const { user, proposed } = await hosted({ 'L10N.md': config({ model: 'pseudo', targets: ['de', 'en-XA'] }) })

    expect(await publish(user)).toMatchObject({ exitCode: 2, error: { code: 'PSEUDO_NOT_PUBLISHED' } })
    expect(await publish(user, '--locale', 'en-XA')).toMatchObject({ exitCode: 0 })
    expect(proposed()).toEqual([GERMAN_LOCK.replace('de.', 'en-XA.'), 'po/en_XA/app.po'])
  })

  test('in the working tree stays there', async () => {
    const { user, sim, onBranch } = await hosted()
    await user.run('translate', '--model', 'pseudo')

    expect(await publish(user)).toMatchObject({ exitCode: 0 })
    expect(sim.strings().sort()).toEqual(MESSAGES.toSorted())
    expect(onBranch(GERMAN_LOCK)).not.toContain('pseudo')
  })

  test('on the base holds a file back until all of it is replaced', async () => {
    const { user, sim, tip, onBranch } = await hosted({}, { poison: 'cat' })
    await user.run('translate', '--model', 'pseudo')
    push(user)

    expect((await publish(user)).problems).toContainEqual(expect.objectContaining({ code: 'PSEUDO_TEXT_REMAINS' }))
    expect(tip()).toBe('')

    sim.options.poison = ''
    sim.reset()
    expect(await publish(user)).toMatchObject({ exitCode: 0 })
    expect(sim.strings()).toEqual(['Feed the cat'])
    expect(onBranch(GERMAN_LOCK)).not.toContain('pseudo')
  })
})
