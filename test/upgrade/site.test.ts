// The first release read these pages differently. If this fails, mend the code and not the fixture.
import { cpSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it } from 'vitest'
import { Project } from '../support/project.js'
import { simulator } from '../support/provider.js'
import { accent } from '../support/simulator.js'
import { FIXTURES } from './shop.js'

it('translates only what was copied, mends what a model wrote, and keeps all that people did', async () => {
  const provider = await simulator()
  const project = new Project({}, provider.env)
  cpSync(join(FIXTURES, 'site'), project.root, { recursive: true })
  project.git('init', '-q')
  project.commit()

  const pages = () => ['de', 'fr', 'pl'].map((locale) => project.read(`src/content/docs/${locale}/index.md`))
  const [german, french, polish = ''] = pages()
  const copied = ['Fresh bread every morning.', 'Order', 'The old oven']

  const coverage = async () => (await project.json('status')).coverage
  const settled = { stale: 0, missing: 0, flagged: 0 }

  expect(await coverage()).toMatchObject([settled, settled, { ...settled, missing: copied.length }])
  expect(await project.json('translate')).toMatchObject({ exitCode: 0, problems: [] })
  expect(provider.strings().map((text) => text.replace(/<\/?m1>/g, ''))).toEqual(copied)

  const mended = (page = '') =>
    page
      .replace(' large.png', ' ../large.png')
      .replace(accent('w = flour + water'), 'w = flour + water')
      .replace(accent('recipes'), 'recipes')
  const completed = copied
    .reduce((page, text) => page.replace(text, accent(text)), polish)
    .replaceAll('/order/', '/pl/order/')
    .replace('lang: en', 'lang: pl')
  expect(pages()).toEqual([german, french, completed].map(mended))

  const files = project.snapshot()
  expect(Object.keys(files).filter((path) => path.includes('archive'))).toEqual([])
  expect(await coverage()).toMatchObject([settled, settled, settled])

  await project.json('translate')
  expect(project.snapshot()).toEqual(files)
})
