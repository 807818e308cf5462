import { expect, it } from 'vitest'
import { accessibilityFaults } from '../support/browser.js'
import { accent } from '../support/simulator.js'
import { until } from '../support/transcription.js'
import { button, panelOf, servedStudio } from './sessions-page.js'

const INTERNAL_NAME = /[A-Za-z]+_[A-Za-z]+/

it('aborts a hanging request on Cancel, asks at once on Retry, and stops for good on a double click', async () => {
  const { page, provider, create, visit, api, errors } = await servedStudio()
  const { ledger } = provider
  const stateOf = async (session: string) =>
    (await api('sessions/show', { session })).metadata.translation_automation.state

  provider.options.answer = ({ texts }) => (texts[0]?.includes('hangs') ? new Promise(() => {}) : undefined)
  for (const number of [1, 2, 3, 4, 5, 6]) await create(`stuck-${number}`, [`Line ${number} hangs.`])
  await until(() => ledger.requests === 6)
  await create('free', ['This one gets through.'])
  await visit('sessions/free')
  await page.getByText(accent('This one gets through.')).waitFor()

  await visit('sessions/stuck-1')
  await button(page, 'Cancel').dblclick()
  await panelOf(page).getByText('cancelled', { exact: true }).waitFor()
  await until(() => ledger.abandoned === 1)
  expect([await stateOf('stuck-1'), ledger.requests]).toEqual(['cancelled', 7])

  await button(page, 'Retry').dblclick()
  await until(() => ledger.requests === 8)
  await panelOf(page).getByText('translating', { exact: true }).waitFor()

  await button(page, 'Turn off').dblclick()
  await button(page, 'Translate now').waitFor()
  await until(() => ledger.abandoned === 2)
  expect([await stateOf('stuck-1'), await stateOf('stuck-2'), ledger.requests]).toEqual(['disabled', 'running', 8])

  provider.options.answer = undefined
  await button(page, 'Translate now').click()
  await page.getByText(accent('Line 1 hangs.')).waitFor()
  expect(errors).toEqual([])
})

it('shows a paused job, a 503, a rejected turn and a rate limit, each with its cure', async () => {
  const { page, provider, studio, create, append, visit, api, errors } = await servedStudio()
  const shownText = () => page.locator('main').innerText()

  studio.addChunks([1])
  studio.engine.failAt(1)
  await api('jobs/transcribe', { path: 'audio', session: 'call' })
  await visit('sessions')
  await page.getByRole('listitem').getByText('paused').waitFor()
  await page.getByRole('link', { name: 'call' }).click()
  await page.getByText('The engine broke').waitFor()
  expect(await shownText()).not.toContain('Nothing has been said')
  await button(page, 'Retry').click()
  await page.locator('.turn').getByText('Chunk 1.').waitFor()

  provider.options.answer = () => ({ status: 503 })
  await create('talk', ['A plain line.', 'A cursed line.'])
  await visit('sessions/talk')
  await page.getByText(/Attempt \d of 4 failed/).waitFor()
  expect(await shownText()).toContain('waiting to retry')
  expect(await shownText()).not.toMatch(INTERNAL_NAME)

  Object.assign(provider.options, { answer: undefined, poison: 'cursed' })
  await button(page, 'Retry').click()
  await page.getByText('partly translated').waitFor()
  await button(page, 'Show them').click()
  await page.getByText('A plain line.').waitFor({ state: 'detached' })
  expect(await page.locator('.turn').innerText()).toMatch(/A cursed line.*passed the checks/s)
  expect(await shownText()).not.toMatch(INTERNAL_NAME)
  expect(await accessibilityFaults(page)).toEqual([])

  provider.options.poison = ''
  await button(page, 'Retry').click()
  await panelOf(page).getByText('2 of 2 turns').waitFor()

  // The provider's five minutes hold for a pass that is started sooner too.
  provider.options.answer = () => ({ status: 429, headers: { 'retry-after': '300' } })
  await append('talk', ['One more line.'])
  await page.getByText('waiting to retry').waitFor()
  await button(page, 'Retry').click()
  await panelOf(page).getByText('Waiting for the rate limit').waitFor()

  await button(page, 'Settings').click()
  await page.getByLabel('Model').fill('openai/other')
  provider.options.answer = undefined
  await button(page, 'Translate automatically').click()
  await panelOf(page).getByText('3 of 3 turns').waitFor()
  expect(errors).toEqual([])
})
