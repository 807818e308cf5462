// The base renames what the branch has translated, and a reviewer has corrected.
import { expect, test } from 'vitest'
import { numbered } from '../../support/catalogs.js'
import { accent } from '../../support/simulator.js'
import { BRANCH, config, hosted, publish, push } from './hosted.js'

const DOOR = accent('Open the door')
const json = (messages: object) => `${JSON.stringify(messages, null, 2)}\n`
const MESSAGES = { a: 'Open the door', b: 'Close the window', c: 'Feed the cat', d: 'Ring the bell' }

async function corrected({ isOnBase }: { isOnBase: boolean }) {
  const world = await hosted({
    'L10N.md': config({ sources: { 'en/*': '{locale}/{relpath}' } }),
    'en/app.json': json(MESSAGES),
  })
  const { user, sim, mergeInto, editOn, clone } = world
  await publish(user)

  if (isOnBase) {
    mergeInto('main', '--no-ff')
    user.git('pull', '-q')
    user.edit('en/app.json', 'cat', 'dog')
    push(user)
    await publish(user)
  }
  editOn(BRANCH, 'de/app.json', DOOR, 'Tür auf')
  sim.reset()

  const pushAndPublish = () => {
    push(user)
    return publish(clone('--depth=1'))
  }
  return { ...world, pushAndPublish }
}

test.each([
  ['alone, before any merge', false, ['en/*.json']],
  ['alone', true, ['en/*.json']],
  ['with its output', true, ['en/*.json', 'de/*.json']],
  ['with its output and lockfile', true, ['en/*.json', 'de/*.json', '.dragoman/locks/en/*.json']],
])('a source that is renamed %s keeps its translations and their authors', async (_, isOnBase, paths) => {
  const { user, sim, onBranch, proposed, pushAndPublish } = await corrected({ isOnBase })
  for (const path of paths) user.git('mv', path.replace('*', 'app'), path.replace('*', 'shop'))

  expect(await pushAndPublish()).toMatchObject({ exitCode: 0, reviews: [], units: { adopted: 1 } })
  expect(sim.strings()).toEqual([])
  expect(onBranch('de/shop.json')).toContain('Tür auf')
  expect(proposed()).toEqual(['.dragoman/locks/en/shop.json/de.lock', 'de/shop.json'])
})

test.each([[['en']], [['en', 'de']]])('a correction follows a key that is renamed in %j', async (locales) => {
  const { user, sim, onBranch, pushAndPublish } = await corrected({ isOnBase: true })
  for (const locale of locales) user.edit(`${locale}/app.json`, '"a"', '"door"')

  expect(await pushAndPublish()).toMatchObject({ exitCode: 0, reviews: [] })
  expect(JSON.parse(onBranch('de/app.json'))).toMatchObject({ door: 'Tür auf', c: accent('Feed the dog') })
  expect(sim.strings()).toEqual([])
})

test('a correction to a key that the base removes is reported', async () => {
  const { user, pushAndPublish } = await corrected({ isOnBase: true })
  user.edit('en/app.json', '  "a": "Open the door",\n', '')
  user.edit('de/app.json', `  "a": "${DOOR}",\n`, '')

  expect(await pushAndPublish()).toMatchObject({ exitCode: 0, reviews: [{ hint: expect.stringContaining('Tür auf') }] })
})

test('a correction to a file that the base removes is archived, and returns with its source text', async () => {
  const { user, onBranch, pushAndPublish } = await corrected({ isOnBase: true })
  user.git('rm', '-qr', 'en/app.json', 'de/app.json', '.dragoman/locks')
  user.write('en/other.json', json({ x: 'Water the roses' }))

  expect(await pushAndPublish()).toMatchObject({ exitCode: 0, reviews: [{ file: 'de/app.json' }] })
  expect(JSON.parse(onBranch('.dragoman/archive/en/app.json/de.jsonl'))).toMatchObject({ translation: ['Tür auf'] })

  user.write('en/other.json', json({ x: 'Water the roses', y: MESSAGES.a }))
  await pushAndPublish()
  expect(JSON.parse(onBranch('de/other.json')).y).toBe('Tür auf')
})

test.each([
  ['merged into another', ['all']],
  ['split up', ['one', 'two', 'three']],
])('text that only the branch has is not paid for again when its source is %s', async (_, names) => {
  const { user, sim, onBranch, pushAndPublish } = await corrected({ isOnBase: false })
  // With so much that is new, git sees no rename.
  const fresh = (name: string) => numbered(12, name)
  user.git('rm', '-q', 'en/app.json')
  for (const [index, name] of names.entries()) {
    const moved = Object.values(MESSAGES).filter((_, at) => at % names.length === index)
    user.write(
      `en/${name}.json`,
      json(Object.fromEntries([...moved, ...fresh(name)].map((text, at) => [`k${at}`, text]))),
    )
  }

  expect(await pushAndPublish()).toMatchObject({ exitCode: 0 })
  expect(sim.strings().filter((text) => !text.includes('number'))).toEqual([])
  expect(onBranch(`de/${names[0]}.json`)).toContain('Tür auf')
})
