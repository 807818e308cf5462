import { describe, expect, test } from 'vitest'
import { accent } from '../../support/simulator.js'
import { BRANCH, config, GERMAN, GERMAN_LOCK, hosted, MESSAGES, pot, publish, push, SOURCE } from './hosted.js'

const DOOR = accent('Open the door')
const CAT = accent('Feed the cat')
const MORE = [...MESSAGES, 'Water the plants']

async function published(files = {}) {
  const world = await hosted(files)
  await publish(world.user)
  world.sim.reset()

  /** Changes the source on the base. */
  const setMessages = (messages: string[], base = 'main') => {
    const developer = world.clone('-b', base)
    developer.write(SOURCE, pot(...messages))
    return push(developer)
  }
  return { ...world, setMessages, ci: (...args: string[]) => publish(world.clone('--depth=1'), ...args) }
}

/** The base has translations, and the branch adds one. */
async function bothHaveTheFile() {
  const world = await published()
  world.mergeInto('main', '--no-ff')
  world.setMessages(MORE)
  await world.ci()
  world.sim.reset()
  return world
}

describe("a reviewer's edit", () => {
  test('survives when the base rewords another message, and only that is sent', async () => {
    const { sim, editOn, setMessages, ci, onBranch, remote, tip } = await published()
    const edit = editOn(BRANCH, GERMAN, DOOR, 'Tür auf')
    setMessages(['Open the door', 'Close the big window', 'Feed the cat'])

    expect(await ci()).toMatchObject({ exitCode: 0, units: { adopted: 1 } })
    expect(sim.strings()).toEqual(['Close the big window'])
    expect(onBranch(GERMAN)).toContain('Tür auf')
    expect(remote.git('rev-list', BRANCH).split('\n')).toEqual(expect.arrayContaining([edit, tip('main')]))

    await ci('--refresh', '--model', 'openai/other')
    expect(onBranch(GERMAN)).toContain('Tür auf')
  })

  test('is merged by unit with a fix on the base, comments included', async () => {
    const { sim, editOn, ci, onBranch, mergeInto } = await bothHaveTheFile()
    editOn(
      BRANCH,
      GERMAN,
      `msgid "Open the door"\nmsgstr "${DOOR}"`,
      '# Kurz.\nmsgid "Open the door"\nmsgstr "Tür auf"',
    )
    editOn('main', GERMAN, CAT, 'Katze füttern')

    expect(await ci()).toMatchObject({ exitCode: 0, reviews: [] })
    expect(onBranch(GERMAN)).toMatch(/# Kurz\..*Tür auf.*Katze füttern.*Wátér/s)
    expect(onBranch(GERMAN_LOCK).match(/person/g)).toHaveLength(2)
    expect(sim.strings()).toEqual([])
    mergeInto('main', '--no-ff')
  })

  test("gives way to the base's on the same unit, which is reported once", async () => {
    const { editOn, ci, onBranch } = await bothHaveTheFile()
    editOn(BRANCH, GERMAN, CAT, 'Füttere die Katze')
    editOn('main', GERMAN, CAT, 'Katze füttern')

    expect((await ci()).reviews).toMatchObject([
      { code: 'EDIT_CONFLICT', file: GERMAN, hint: expect.stringContaining('Füttere die Katze') },
    ])
    expect(onBranch(GERMAN)).toMatch(/Katze füttern.*Wátér/s)
    expect(await ci()).toMatchObject({ reviews: [], publication: { commits: 0 } })
  })

  test("is kept over a model's text that was committed to the base", async () => {
    const { user, editOn, ci, onBranch } = await published()
    editOn(BRANCH, GERMAN, DOOR, 'Tür auf')
    await user.run('translate', '--model', 'openai/other')
    user.write(GERMAN, `# Local run\n${user.read(GERMAN)}`)
    push(user)

    expect(await ci()).toMatchObject({ exitCode: 0 })
    expect(onBranch(GERMAN)).toContain('Tür auf')
  })

  test('is kept when it comes after a squash merge', async () => {
    const { editOn, mergeInto, ci, onBranch } = await published()
    mergeInto('main', '--squash')
    editOn(BRANCH, GERMAN, DOOR, 'Tür auf')
    editOn('main', GERMAN, CAT, 'Katze füttern')

    expect(await ci()).toMatchObject({ exitCode: 0, reviews: [] })
    expect(onBranch(GERMAN)).toMatch(/Tür auf.*Katze füttern/s)
  })

  test('to a file that is no translation is kept too', async () => {
    const { editOn, setMessages, ci, onBranch } = await published({ 'notes.txt': 'a\n\n\n\nb\n' })
    editOn(BRANCH, 'notes.txt', 'a', 'reviewer')
    editOn('main', 'notes.txt', 'b', 'base')
    setMessages(MORE)

    await ci()
    expect(onBranch('notes.txt')).toBe('reviewer\n\n\n\nbase')
  })
})

describe.each(['--no-ff', '--squash'] as const)('after a merge with %s', (how) => {
  test.each(['kept', 'deleted'])('and the branch %s, the next run starts from the base', async (fate) => {
    const { sim, remote, user, mergeInto, editOn, setMessages, ci, tip } = await published()
    mergeInto('main', how)
    editOn('main', GERMAN, CAT, CAT.toUpperCase())
    if (fate === 'deleted') remote.git('branch', '-D', BRANCH)

    // The user's own clone is behind the base by now.
    const base = setMessages(MORE)
    expect(await publish(user)).toMatchObject({ exitCode: 0, reviews: [] })
    expect(remote.git('log', '--format=%P', `main..${BRANCH}`)).toBe(base)
    expect(sim.strings()).toEqual(['Water the plants'])

    mergeInto('main', how)
    const merged = tip()
    expect(await ci()).toMatchObject({ exitCode: 0, publication: { commits: 0 } })
    expect(tip()).toBe(merged)
  })
})

test('a branch that was deleted unmerged is made anew, without its history', async () => {
  const { remote, user, editOn, onBranch, tip } = await published()
  editOn(BRANCH, GERMAN, DOOR, 'Abgelehnt')
  await publish(user)
  remote.git('branch', '-D', BRANCH)

  expect(await publish(user)).toMatchObject({ exitCode: 0 })
  expect(remote.git('log', '--format=%P', `main..${BRANCH}`)).toBe(tip('main'))
  expect(onBranch(GERMAN)).toContain(DOOR)
})

test('where forced pushes are forbidden, a squashed branch goes on by a merge', async () => {
  const { remote, mergeInto, setMessages, ci, onBranch } = await published()
  remote.git('config', 'receive.denyNonFastForwards', 'true')
  mergeInto('main', '--squash')
  setMessages(MORE)

  expect(await ci()).toMatchObject({ exitCode: 0 })
  expect(onBranch(GERMAN)).toContain('Wátér')
})

test('run from main with the base set to dev, the branch is built on the current dev', async () => {
  const { user, remote, sim, clone, mergeInto, proposed } = await hosted({
    'L10N.md': config({ publish: { base: 'dev' } }),
  })
  remote.git('branch', 'dev', 'main')
  await publish(user)
  mergeInto('dev', '--squash')

  const developer = clone('-b', 'dev')
  developer.write(SOURCE, pot(...MORE))
  const dev = push(developer)
  user.write('only-on-main.txt', '')
  push(user)
  sim.reset()

  expect(await publish(clone('--depth=1'))).toMatchObject({ exitCode: 0 })
  expect(remote.git('log', '--format=%P', `dev..${BRANCH}`)).toBe(dev)
  expect([proposed('dev'), sim.strings()]).toEqual([[GERMAN_LOCK, GERMAN], ['Water the plants']])
})

test("a run from another branch does not bring its commits into the base's pull request", async () => {
  const { user, tip } = await published()
  const before = tip()
  user.git('switch', '-qc', 'feature')
  user.write(SOURCE, pot(...MORE))
  push(user)

  expect(await publish(user)).toMatchObject({ exitCode: 2, error: { code: 'BRANCH_HAS_OTHER_BASE' } })
  expect(tip()).toBe(before)
})

test('commits that were rewritten out of the base leave the branch, and its translations stay', async () => {
  const { user, remote, sim, clone, editOn, onBranch, proposed } = await hosted()
  user.write('mistake.txt', 'not for publication')
  const mistake = push(user)
  await publish(user)
  editOn(BRANCH, GERMAN, DOOR, 'Tür auf')

  user.git('rm', '-q', 'mistake.txt')
  user.write('meant.txt', '')
  user.git('add', '-A')
  user.git('commit', '-q', '--amend', '-m', 'Amended')
  user.git('push', '-qf')
  sim.reset()

  expect(await publish(clone('--depth=1'))).toMatchObject({ exitCode: 0 })
  expect(remote.git('rev-list', BRANCH)).not.toContain(mistake)
  expect([proposed(), sim.strings()]).toEqual([[GERMAN_LOCK, GERMAN], []])
  expect(onBranch(GERMAN)).toContain('Tür auf')
})

test('a shallow clone finds where a branch left its base, however long ago', async () => {
  const { user, sim, setMessages, ci, proposed } = await published()
  for (let count = 0; count < 40; count++) user.git('commit', '-q', '--allow-empty', '-m', `Commit ${count}`)
  user.git('push', '-q')
  setMessages(MORE)

  expect(await ci()).toMatchObject({ exitCode: 0 })
  expect([proposed(), sim.strings()]).toEqual([[GERMAN_LOCK, GERMAN], ['Water the plants']])
})

test("a feature that left the base before the branch did costs a shallow clone no reviewer's commit", async () => {
  const { user, remote, clone, editOn } = await hosted()
  user.git('branch', 'feature')
  user.write('later.txt', '')
  push(user)
  await publish(user)
  const edit = editOn(BRANCH, GERMAN, DOOR, 'Tür auf')

  for (let count = 0; count < 20; count++) user.git('commit', '-q', '--allow-empty', '-m', `Commit ${count}`)
  user.git('switch', '-q', 'feature')
  user.write(SOURCE, pot(...MORE))
  user.commit()
  user.git('switch', '-q', 'main')
  user.git('merge', '-q', '--no-edit', 'feature')
  user.git('push', '-q')

  expect(await publish(clone('--depth=1'))).toMatchObject({ exitCode: 0 })
  expect(remote.git('rev-list', BRANCH)).toContain(edit)
})

test('files that the base deletes after a squash merge do not come back', async () => {
  const { remote, clone, mergeInto, setMessages, ci, proposed, tip } = await published({ 'po/old.pot': pot('Old') })
  mergeInto('main', '--squash')
  const developer = clone()
  developer.git('rm', '-qr', 'po/old.pot', 'po/de/old.po', '.dragoman/locks/po/old.pot')
  push(developer)
  setMessages(MORE)

  expect(await ci()).toMatchObject({ exitCode: 0, reviews: [] })
  expect(proposed()).toEqual([GERMAN_LOCK, GERMAN])
  expect(remote.git('log', '--format=%P', `main..${BRANCH}`)).toBe(tip('main'))
})

test('a lockfile that was deleted on the branch is read from its history', async () => {
  const { clone, ci, onBranch } = await published()
  const lock = onBranch(GERMAN_LOCK)
  const reviewer = clone('-b', BRANCH)
  reviewer.git('rm', '-q', GERMAN_LOCK)
  push(reviewer)

  expect(await ci()).toMatchObject({ exitCode: 0, units: { adopted: 0, translated: 0 } })
  expect(onBranch(GERMAN_LOCK)).toBe(lock)
})

test.each([
  ['Zip the bag', 'Ring the bell'],
  ['Count the stars', 'Paint the fence'],
  ['Lock the gate', 'Light the lamp'],
])('feature branches that add "%s" and "%s" merge at no cost', async (first, last) => {
  const { user, sim } = await hosted()
  await user.run('translate')
  user.commit()

  for (const [branch, messages] of Object.entries({ one: [first, ...MESSAGES], two: [...MESSAGES, last] })) {
    user.git('switch', '-qc', branch, 'main')
    user.write(SOURCE, pot(...messages))
    await user.run('translate')
    user.commit()
  }
  try {
    user.git('merge', '-q', 'one')
  } catch {
    expect(user.git('diff', '--name-only', '--diff-filter=U')).toBe(GERMAN_LOCK)
  }
  sim.reset()

  expect(await user.json('translate')).toMatchObject({ exitCode: 0, units: { adopted: 0 } })
  expect(sim.strings()).toEqual([])
  expect(user.read(GERMAN_LOCK).match(/model:/g)).toHaveLength(5)
  expect(user.read(GERMAN_LOCK)).not.toContain('<<<')
})

test('a shallow clone fetches the history that shows what a page was translated from', async () => {
  const { user, clone, onBranch } = await hosted({
    'L10N.md': config({ sources: { 'en/*.md': '{locale}/' } }),
    'en/trip.md': '# Trip\n\nWe leave at nine.\n',
    'de/trip.md': '# Ausflug\n\nWir gehen um neun.\n',
  })
  user.edit('en/trip.md', 'nine', 'ten')
  push(user)

  expect(await publish(clone('--depth=1'))).toMatchObject({ exitCode: 0 })
  expect(onBranch('.dragoman/locks/en/trip.md/de.lock').match(/flag:.*/g)).toEqual([
    'flag:source-newer "We leave at ten."',
  ])
})
