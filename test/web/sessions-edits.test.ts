import { expect, it } from 'vitest'
import { accessibilityFaults } from '../support/browser.js'
import { accent } from '../support/simulator.js'
import { typeOver } from './review-page.js'
import { arrivedAtTurn, button, GERMAN, servedStudio } from './sessions-page.js'

it('keeps an edited translation and an open editor when the recording is transcribed again', async () => {
  const { page, studio, api, visit, errors } = await servedStudio()
  studio.addChunks([1, 2])
  await api('sessions/create', { name: 'talk', metadata: GERMAN })
  const { job } = await api('jobs/transcribe', { path: 'audio', session: 'talk', wait: true })
  await visit('sessions/talk')
  await page.getByText(accent('Chunk 2.')).waitFor()

  await page.keyboard.press('e')
  await typeOver(page, 'Erster Teil.')
  await page.getByText('edited', { exact: true }).waitFor()
  await page.keyboard.type('jc Half')

  await api('jobs/restart', { id: job.id, wait: true })
  const again = await api('jobs/restart', { id: job.id, model: 'counting/two', wait: true })
  await page.reload()
  await page.locator('textarea:focus').waitFor()
  await page.keyboard.type(' typed.\n')
  await page.getByText('corrected', { exact: true }).waitFor()

  expect(again.job).toMatchObject({ status: 'complete', generation: 3, model: 'counting/two' })
  expect(await page.locator('.translation .text').first().innerText()).toBe('Erster Teil.')
  expect(await studio.texts()).toEqual(['Chunk 1.', 'Chunk 2. Half typed.'])

  // Other words would cost the edits, so a person decides.
  studio.engine.hook = (mark) => ({ language: 'en', segments: [{ start: 0, end: 1, text: `Part ${mark}.` }] })
  await page.keyboard.type('e')
  await page.keyboard.insertText(' Noch offen')
  await api('jobs/restart', { id: job.id, model: 'counting/three' })
  await button(page, 'Keep the earlier text').waitFor()
  expect(await page.locator('main').innerText()).not.toMatch(/[A-Z]+_[A-Z]+/)
  expect(await page.getByText('Erster Teil.').count()).toBe(1)

  await button(page, 'Use the new text').click()
  await page.getByText('Part 2.', { exact: true }).waitFor()
  await button(page, 'Use it for turn 2').click()
  expect(await page.locator('textarea:focus').inputValue()).toContain('Noch offen')
  expect(errors).toEqual([])
})

it('keeps what is typed while 200 turns arrive, and through a reload and a restart of the service', async () => {
  const { page, create, append, visit, stop, startAgain, studio, errors } = await servedStudio()
  await create('talk', ['We meet at nine.'], {})
  await visit('sessions/talk?follow=1')
  await arrivedAtTurn(page, 'We meet at nine.')

  await page.keyboard.type('c Or')
  await append(
    'talk',
    Array.from({ length: 200 }, (_, index) => `Remark ${index}.`),
  )
  await page.getByText('of 201').waitFor()
  await page.keyboard.type(' at')

  await page.reload()
  await page.locator('textarea:focus').waitFor()
  await stop()
  await page.keyboard.type(' ten.\n')
  await page.locator('.editor').getByText('The service does not answer.').waitFor()
  await startAgain()
  await page.getByText('live', { exact: true }).waitFor()

  await button(page, 'Later').click()
  await page.getByText('Your correction of turn 1 is not saved').waitFor()
  await button(page, 'Open').click()
  await page.locator('textarea:focus').waitFor()
  await page.keyboard.press('Enter')
  await arrivedAtTurn(page, 'We meet at nine. Or at ten.')

  expect([(await studio.texts())[0], errors]).toEqual(['We meet at nine. Or at ten.', []])
})

it("refuses the second of two tabs' saves with both texts, for a translation and for a correction", async () => {
  const { page, openTab, url, create, visit, api, errors } = await servedStudio()
  await create('talk', ['We ship on Friday.'])
  await visit('sessions/talk')
  const other = await openTab(`${url}/#/sessions/talk`)
  const saved = async () => (await api('sessions/show', { session: 'talk' })).turns[0]

  for (const [key, read] of [
    ['e', async () => (await saved()).translation.text],
    ['c', async () => (await saved()).text],
  ] as const) {
    for (const tab of [page, other]) await tab.locator('.translation .text').waitFor()
    for (const tab of [page, other]) await tab.keyboard.press(key)
    await typeOver(page, 'From the first tab')
    await arrivedAtTurn(page, 'From the first tab')

    const refusal = other.waitForResponse((response) => response.status() === 409)
    await typeOver(other, 'From the second tab')
    await refusal
    await button(other, 'Save mine').waitFor()

    expect(await other.getByRole('alert').innerText()).toContain('From the first tab')
    expect([await other.locator('textarea').inputValue(), await read()]).toEqual([
      'From the second tab',
      'From the first tab',
    ])
    if (key === 'e') expect(await accessibilityFaults(other)).toEqual([])

    await button(other, 'Save mine').click()
    await other.locator('textarea').waitFor({ state: 'detached' })
    await page.getByText('From the first tab').waitFor({ state: 'detached' })
    expect(await read()).toBe('From the second tab')
  }
  expect(errors).toEqual([])
})
