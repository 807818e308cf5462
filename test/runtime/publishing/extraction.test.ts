import { existsSync } from 'node:fs'
import { expect, test, vi } from 'vitest'
import { l10n, Project } from '../../support/project.js'
import { accent } from '../../support/simulator.js'
import { BRANCH, config, GERMAN, hosted, MESSAGES, pot, publish, push, SOURCE, stateOf } from './hosted.js'

/** As makemessages does: adds the code's messages to each catalog, and dates it. */
const EXTRACT = `
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { dirname } from 'node:path'

for (const path of process.argv.slice(2)) {
  let text = existsSync(path) ? readFileSync(path, 'utf8') : ${JSON.stringify(pot())}
  text = '# ' + process.hrtime.bigint() + '\\n' + text.replace(/^# \\d+\\n/, '')
  for (const message of readFileSync('code.txt', 'utf8').split('\\n'))
    if (!text.includes('msgid "' + message + '"')) text += '\\nmsgid "' + message + '"\\nmsgstr ""\\n'

  mkdirSync(dirname(path), { recursive: true })
  writeFileSync(path, text)
}
if (process.env.STALL) {
  writeFileSync(process.env.STALL, '')
  while (existsSync(process.env.STALL)) await new Promise((resolve) => setTimeout(resolve, 100))
}`

function inPlace(targets = ['de']) {
  const catalogs = targets.map((locale) => `po/${locale}/app.po`)
  const extract = ['node', 'extract.mjs', ...catalogs]

  return hosted({
    'L10N.md': l10n({ source_language: 'en', model: 'openai/sim', targets, catalogs: ['po/{locale}/*.po'], extract }),
    'extract.mjs': EXTRACT,
    'code.txt': MESSAGES.join('\n'),
    ...Object.fromEntries(catalogs.map((path) => [path, pot('Open the door')])),
  })
}

test('a template that `extract` makes is published with its translations, and a new date alone is not', async () => {
  const { user, proposed, tip } = await hosted({
    'L10N.md': config({
      sources: { 'made/*.pot': 'po/{locale}/{relpath}' },
      extract: ['node', 'extract.mjs', 'made/app.pot'],
    }),
    'extract.mjs': EXTRACT,
    'code.txt': MESSAGES.join('\n'),
  })
  const before = stateOf(user)

  expect(await user.run('translate', '--publish')).toMatchObject({
    exitCode: 0,
    stderr: expect.not.stringContaining('warning'),
  })
  expect(proposed()).toEqual(['.dragoman/locks/made/app.pot/de.lock', 'made/app.pot', GERMAN])
  const published = tip()

  expect(await publish(user)).toMatchObject({ exitCode: 0, publication: { commits: 0 } })
  expect([tip(), stateOf(user), existsSync(user.path('made'))]).toEqual([published, before, false])
})

test('a template that only the branch has is translated where `extract` cannot run', async () => {
  const settings = {
    sources: { 'made/*.pot': 'po/{locale}/{relpath}' },
    extract: ['node', 'extract.mjs', 'made/app.pot'],
  }
  const { user, editOn, onBranch } = await hosted({
    'L10N.md': config({ ...settings, targets: ['de', 'pl'] }),
    'extract.mjs': EXTRACT,
    'code.txt': MESSAGES.join('\n'),
  })
  await publish(user, '--locale', 'de')
  expect(await publish(user, '--dry-run')).toMatchObject({ total: { units: 3 } })

  editOn('main', 'code.txt', 'cat', 'dog')
  expect(await publish(user, 'po/pl/app.po')).toMatchObject({ exitCode: 0, units: { translated: 3 } })
  expect(onBranch('po/pl/app.po')).toContain(accent('Feed the cat'))
})

test("it builds on the branch's catalogs, not on pseudo-localised ones in the working tree", async () => {
  const { user, sim, editOn, onBranch } = await inPlace()
  await publish(user)
  editOn(BRANCH, GERMAN, accent('Feed the cat'), 'Katze füttern')
  user.write('code.txt', [...MESSAGES, 'Water the plants'].join('\n'))
  push(user)
  await user.run('translate', '--model', 'pseudo')
  const before = stateOf(user)
  sim.reset()

  expect(await publish(user)).toMatchObject({ exitCode: 0 })
  expect(sim.strings()).toEqual(['Water the plants'])
  expect(onBranch(GERMAN)).toMatch(/dóór.*Katze füttern.*Wátér/s)
  expect(stateOf(user)).toEqual(before)
})

test('catalogs that both the base and the branch have extracted into are merged', async () => {
  const { user, sim, editOn, onBranch } = await inPlace()
  await publish(user)
  editOn(BRANCH, GERMAN, accent('Feed the cat'), 'Katze füttern')
  user.write('code.txt', [...MESSAGES, 'Water the plants'].join('\n'))
  user.write(GERMAN, `# 1\n${pot('Open the door', 'Water the plants', 'Feed the cat')}`)
  push(user)
  sim.reset()

  expect(await publish(user)).toMatchObject({ exitCode: 0, reviews: [] })
  expect(sim.strings()).toEqual(['Water the plants'])
  expect(onBranch(GERMAN)).toContain('Katze füttern')
})

test('an output that git ignores is left alone too', async () => {
  const extract = ['node', 'extract.mjs', SOURCE]
  const files = { 'L10N.md': config({ extract }), 'extract.mjs': EXTRACT, 'code.txt': MESSAGES.join('\n') }
  const { user } = await hosted({ ...files, '.gitignore': 'po/de\n' })
  await publish(user)
  user.write(GERMAN, 'my own draft')

  expect(await publish(user)).toMatchObject({ exitCode: 0 })
  expect(user.read(GERMAN)).toBe('my own draft')
})

test('two runs in one checkout both extract', async () => {
  const { user, onBranch } = await inPlace(['de', 'pl'])
  const before = stateOf(user)

  const results = await Promise.all(['de', 'pl'].map((locale) => publish(user, '--locale', locale)))

  expect(results).toMatchObject([{ exitCode: 0 }, { exitCode: 0 }])
  for (const path of [GERMAN, 'po/pl/app.po']) expect(onBranch(path)).toContain(accent('Feed the cat'))
  expect(stateOf(user)).toEqual(before)
})

test.each(['SIGKILL', 'SIGTERM'] as const)('the working tree is as it was after %s', async (signal) => {
  const { user } = await inPlace()
  const stall = new Project().path('stalled')
  user.write(GERMAN, `${user.read(GERMAN)}\n# Not committed yet\n`)
  const before = stateOf(user)

  user.env.STALL = stall
  const run = user.run('translate', '--publish')
  await vi.waitFor(() => expect(existsSync(stall)).toBe(true), { timeout: 60_000 })
  run.kill(signal)
  await run

  expect(stateOf(user)).toEqual(before)
})

test('a command that fails, or writes a broken catalog, publishes nothing and leaves no trace', async () => {
  for (const [ending, code] of [
    ['exit 1', 'EXTRACT_FAILED'],
    ['true', 'FILE_MALFORMED'],
  ]) {
    const extract = ['sh', '-c', `echo 'msgid "open' >> ${SOURCE}; echo log > new.log; rm notes.txt; ${ending}`]
    const { user, tip } = await hosted({ 'L10N.md': config({ extract }), 'notes.txt': 'kept' })
    const before = stateOf(user)

    expect(await publish(user)).toMatchObject({ exitCode: 1, error: { code } })
    expect([tip(), stateOf(user)]).toEqual(['', before])
  }
})

test("a command that fails on the branch's catalog says where to correct it", async () => {
  const extract = ['sh', '-c', `! grep -sH kaputt ${GERMAN}`]
  const { user, editOn } = await hosted({ 'L10N.md': config({ extract }) })
  await publish(user)
  editOn(BRANCH, GERMAN, accent('Feed the cat'), 'kaputt')

  expect(await publish(user)).toMatchObject({
    error: { code: 'EXTRACT_FAILED', hint: expect.stringContaining(`translation branch's version of ${GERMAN}`) },
  })
})
