// Merging by unit, in files that git's line merge cannot settle.
import { expect, test, vi } from 'vitest'
import { accent } from '../../support/simulator.js'
import { BRANCH, config, hosted, publish, push } from './hosted.js'

const FIRST = ['Open the door', 'Close the window']
const keyed = (texts: string[], line: (key: string, text: string) => string) =>
  texts.map((text, index) => line(`k${index}`, text))

const FORMATS: Record<string, (texts: string[]) => string> = {
  json: (texts) => `{${keyed(texts, (key, text) => `"${key}": "${text}"`).join(', ')}}\n`,
  yml: (texts) => keyed(texts, (key, text) => `${key}: ${text}\n`).join(''),
  properties: (texts) => keyed(texts, (key, text) => `${key}=${text}\n`).join(''),
  ftl: (texts) => keyed(texts, (key, text) => `${key} = ${text}\n`).join(''),
  md: (texts) => texts.map((text) => `- ${text}\n`).join(''),
}

test('edits on the base and on the branch to neighbouring units are both kept', async () => {
  const sources = (texts: string[]) =>
    Object.entries(FORMATS).map(([extension, write]) => [`en/app.${extension}`, write(texts)] as const)
  const outputs = Object.keys(FORMATS).map((extension) => `de/app.${extension}`)
  const { user, sim, clone, mergeInto, onBranch } = await hosted({
    'L10N.md': config({ sources: { 'en/*': '{locale}/{relpath}' } }),
    ...Object.fromEntries(sources(FIRST)),
  })
  await publish(user)
  mergeInto('main', '--squash')
  user.git('pull', '-q')
  for (const [path, text] of sources([...FIRST, 'Feed the cat'])) user.write(path, text)
  push(user)
  await publish(user)

  const reviewer = clone('-b', BRANCH)
  for (const path of outputs) {
    reviewer.write(path, reviewer.read(path).replace(/Cl\S+ th\S+ w\S+w/, 'Fenster zu'))
    user.write(
      path,
      user.read(path).replace(/\S*p\S+n th\S+ d\S+r/, (found) => `${found.match(/^(k0=|")/)?.[0] ?? ''}Aufmachen`),
    )
  }
  push(reviewer)
  push(user)
  sim.reset()

  expect(await publish(user)).toMatchObject({ exitCode: 0, reviews: [], units: { adopted: 2 * outputs.length } })
  for (const path of outputs) expect(onBranch(path)).toMatch(/Aufmachen.*Fenster zu.*F\S+d th/s)
  expect(sim.strings()).toEqual([])
})

const CATALOG = 'Localizable.xcstrings'
const stringCatalog = (texts: string[]) =>
  `${JSON.stringify({ sourceLanguage: 'en', strings: Object.fromEntries(texts.map((text) => [text, {}])), version: '1.0' }, null, 2)}\n`

test('runs for several locales, a reviewer and the base all change one string catalog', async () => {
  const locales = ['de', 'pl', 'ja']
  const { user, sim, clone, editOn, onBranch } = await hosted({
    'L10N.md': config({ targets: locales, sources: { [CATALOG]: CATALOG } }),
    [CATALOG]: stringCatalog(FIRST),
  })
  sim.options.answer = () => vi.waitFor(() => void expect(sim.ledger.billed).toHaveLength(3), { timeout: 60_000 })
  const results = await Promise.all(locales.map((locale) => publish(clone('--depth=1'), '--locale', locale)))
  expect(results).toMatchObject(locales.map(() => ({ exitCode: 0 })))

  editOn(BRANCH, CATALOG, accent('Close the window'), 'Fenster zu')
  user.write(CATALOG, stringCatalog([...FIRST, 'Feed the cat']))
  expect(await publish(user)).toMatchObject({ error: { code: 'SOURCES_NOT_COMMITTED' } })
  push(user)
  sim.options.answer = undefined
  sim.reset()

  expect(await publish(user)).toMatchObject({ exitCode: 0, units: { adopted: 1 } })
  expect(sim.strings()).toEqual(locales.map(() => 'Feed the cat'))
  expect(onBranch(CATALOG)).toContain('Fenster zu')
  expect(await clone('-b', BRANCH).json('check')).toMatchObject({ exitCode: 0 })
})

test('a merge that the project rejects is not published', async () => {
  const validation = ['sh', '-c', '! grep -q "Aufmachen.*Fenster" "$L10N_TARGET_PATH"']
  const { user, editOn, mergeInto, tip } = await hosted({
    'L10N.md': config({ sources: { 'en/*': '{locale}/{relpath}' }, validation }),
    'en/app.json': FORMATS.json!(FIRST),
  })
  await publish(user)
  mergeInto('main', '--squash')
  editOn('main', 'de/app.json', accent('Open the door'), 'Aufmachen')
  const edit = editOn(BRANCH, 'de/app.json', accent('Close the window'), 'Fenster zu')

  expect(await publish(user)).toMatchObject({ exitCode: 1, error: { code: 'MERGE_REJECTED', file: 'de/app.json' } })
  expect(tip()).toBe(edit)
})
