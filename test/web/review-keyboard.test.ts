import { expect, it } from 'vitest'
import { parseLock } from '../../src/runtime/project/locks/lockfile.js'
import { catalogProject, GERMAN_LOCK, numbered } from '../support/catalogs.js'
import { Project } from '../support/project.js'
import { allSaved, arrivedAt, currentRow, holdRequests, openReview, statesIn, typeOver } from './review-page.js'

it('takes a reviewer through 50 strings, though the service answers nothing until the last key', async () => {
  const sources = numbered(50)
  const { project, sim, run, german } = await catalogProject(sources)
  await run()
  const drafted = german()
  const { page, errors } = await openReview(project, 'locale=de&state=flagged,machine')

  // Their letters are shortcuts too.
  const corrections = new Map([3, 4, 27, 49].map((index) => [index, `Barbara, jeder Kurier? ${index}`]))
  const REDONE = 11
  const prompts: string[] = []
  sim.options.answer = ({ body }) => {
    prompts.push(JSON.stringify(body))
    return ['Meldung Nummer 11']
  }

  const actions = await holdRequests(page, /api\/review\/(approve|edit|redo)/)
  for (const index of sources.keys()) {
    const correction = corrections.get(index)
    await page.keyboard.type(correction ? 'e' : index === REDONE ? 'rSay Meldung\n' : 'a')
    if (correction) await typeOver(page, correction)
  }
  await page.getByText('Saving 50…').waitFor()
  actions.open()
  await allSaved(page)
  await page.getByText('49 of 50 approved').waitFor()

  const reviewed = { ...drafted, [sources[REDONE]!]: ['Meldung Nummer 11'] }
  for (const [index, text] of corrections) reviewed[sources[index]!] = [text]
  expect(german()).toEqual(reviewed)
  expect(prompts).toEqual([expect.stringContaining('Say Meldung')])

  const lock = parseLock(project.read(GERMAN_LOCK), GERMAN_LOCK).filter(({ former }) => !former)
  expect(
    lock.map(({ author, approved }) => (author.kind === 'model' && approved ? 'approved' : author.kind)).sort(),
  ).toEqual([...Array(45).fill('approved'), 'model', ...Array(4).fill('person')])
  expect(await statesIn(new Project(project.snapshot()))).toEqual(
    Object.fromEntries(sources.map((key, index) => [key, index === REDONE ? 'machine' : 'approved'])),
  )

  // Another model is asked for the one string that nobody has approved.
  await run({ refresh: true, model: 'openai/another' })
  expect([prompts.length, german()]).toEqual([2, reviewed])

  // No row has left, although only one still matches the filter.
  expect(await page.locator('.unit-source').allInnerTexts()).toEqual(sources)
  expect(errors).toEqual([])
})

it('holds the keys that come before their list, and keeps its place in a long one', async () => {
  const { project, run, german } = await catalogProject([...numbered(200), 'Cart', 'Empty cart'])
  await run()
  const { page, errors } = await openReview(project, 'state=machine')
  const approved = async () =>
    Object.entries(await statesIn(project)).flatMap(([key, state]) => (state === 'approved' ? [key] : []))

  // The first page has 120 rows.
  const nextPage = await holdRequests(page, /api\/review\/list/)
  await page.getByText('Message number 118', { exact: true }).click()
  await page.keyboard.type('jaae, bitte\n')
  nextPage.open()
  await arrivedAt(page, 'Message number 122')
  await allSaved(page)
  expect(await approved()).toEqual([119, 120, 121].map((index) => `Message number ${index}`))
  expect(german()['Message number 121']).toEqual(['Mésságé númbér 121, bitte'])

  await page.waitForURL(/number\+122/)
  await page.reload()
  await arrivedAt(page, 'Message number 122')

  const results = await holdRequests(page, /api\/review\/list/)
  await page.keyboard.type('/cart\naau')
  results.open()
  await arrivedAt(page, 'Empty cart')
  await allSaved(page)
  expect((await approved()).slice(3)).toEqual(['Cart'])

  // With a Russian layout, this is the key of `a`.
  await currentRow(page).dispatchEvent('keydown', { key: 'ф', code: 'KeyA' })
  await page.getByText('2 of 2 approved').waitFor()
  expect(errors).toEqual([])
})
