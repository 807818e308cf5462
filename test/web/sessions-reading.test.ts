import { readFileSync } from 'node:fs'
import type { Page } from 'playwright-core'
import { expect, it } from 'vitest'
import { accessibilityFaults, PHONE } from '../support/browser.js'
import { accent, respell } from '../support/simulator.js'
import { marked } from '../support/transcription.js'
import { arrivedAtTurn, button, GERMAN, panelOf, servedStudio } from './sessions-page.js'

/** Whether it is in the window, and nothing covers it. */
const isInSight = (page: Page, selector: string) =>
  page.waitForFunction(`{
    const element = document.querySelector('${selector}')
    const { x, y, width, height } = element.getBoundingClientRect()
    element.contains(document.elementFromPoint(x + width / 2, y + height / 2))
  }`)

async function savedFile(page: Page, label: string) {
  const [download] = await Promise.all([page.waitForEvent('download'), button(page, label).click()])
  return [download.suggestedFilename(), readFileSync(await download.path(), 'utf8')]
}

it('finds its way in 300 sessions and 2,000 turns by keys, keeps the place on Back, and follows', async () => {
  const { page, studio, api, append, visit, errors } = await servedStudio()
  const textOf = (position: number) => `Remark ${position}${position % 900 === 0 ? ' on the Ölpreis' : ''}.`
  const turns = Array.from({ length: 2000 }, (_, index) => ({ text: textOf(index + 1), startMs: 3000 * index }))
  await api('sessions/create', { name: 'long' })
  await api('sessions/append', { session: 'long', turns })
  await studio.execute(`
    with recursive numbers(n) as (select 1 union all select n + 1 from numbers where n < 299)
    insert into sessions (id, name, tags, created_at, updated_at) select 's' || n, 'talk ' || n, '[]', 0, 0 from numbers`)

  await visit('sessions')
  await page.locator('a:focus', { hasText: 'talk 299' }).waitFor()
  await page.keyboard.type(']jj\n')
  await page.getByRole('heading', { name: 'talk 247' }).waitFor()
  await page.goBack()
  await page.locator('a:focus', { hasText: 'talk 247' }).waitFor()
  await isInSight(page, '.pager')

  await page.keyboard.type('/ölpreis\n\n')
  await arrivedAtTurn(page, textOf(900))
  expect(await page.locator('mark').allInnerTexts()).toEqual(['Ölpreis', 'Ölpreis'])
  await page.keyboard.type('jak')
  await arrivedAtTurn(page, textOf(1799))

  await page.keyboard.type('g1:00:04\n')
  await arrivedAtTurn(page, textOf(1202))
  await page.keyboard.type('kkkk')
  await arrivedAtTurn(page, textOf(1198))
  await page.waitForURL(/at=1198/)

  await page.getByRole('link', { name: 'All sessions' }).click()
  await page.getByRole('link', { name: 'long' }).waitFor()
  expect(await page.getByRole('searchbox').inputValue()).toBe('ölpreis')
  await page.goBack()
  await arrivedAtTurn(page, textOf(1198))
  await isInSight(page, '.turn[aria-current]')

  for (let presses = 0; presses < 3; presses++) await page.keyboard.press('Tab')
  expect(await page.locator(':focus').innerText()).toBe('Earlier')

  await button(page, 'Follow the latest').click()
  await arrivedAtTurn(page, textOf(2000))
  await append(
    'long',
    Array.from({ length: 70 }, (_, index) => textOf(2001 + index)),
  )
  await page.getByText(textOf(2070)).waitFor()
  await isInSight(page, '.turn:last-child')

  await page.mouse.move(600, 400)
  await page.mouse.wheel(0, -600)
  await page.getByRole('button', { name: 'Follow the latest', pressed: false }).waitFor()
  expect(errors).toEqual([])
})

it('plays two recordings on one timeline, marks doubtful words, and saves the language that is chosen', async () => {
  const { page, studio, api, visit, errors } = await servedStudio()
  const words = ['Send', 'the', 'invoice.'].map((text, start) => ({
    text,
    start,
    end: start + 1,
    confidence: start === 2 ? 0.2 : 0.9,
  }))
  const heard = [
    { start: 0, end: 3, text: 'Send the invoice.', words, speaker: 'Agent' },
    { start: 0, end: 0.5, text: 'It is on its way.', speaker: 'Caller' },
    { start: 0, end: 25, text: 'Muchas gracias.', language: 'es' },
  ]
  studio.engine.hook = (mark) => ({ language: 'en', segments: [heard[mark - 1]!] })
  studio.addChunks([marked(1, 12), marked(2, 0.5)], 0, 'first')
  studio.addChunks([marked(3, 30), marked(3, 30)], 0, 'second')
  await api('sessions/create', { name: 'call', metadata: GERMAN })
  for (const path of ['first', 'second']) await api('jobs/transcribe', { path, session: 'call', wait: true })
  await visit('sessions/call')
  await panelOf(page).getByText('4 of 4 turns').waitFor()

  expect(await page.locator('.turn u').allInnerTexts()).toEqual(['invoice.'])
  expect(await page.locator('.turn-place').allInnerTexts()).toEqual([
    '00:00\nAgent',
    '00:12\nCaller',
    '00:12\nSpanish',
    '00:42\nSpanish',
  ])
  expect(await accessibilityFaults(page)).toEqual([])

  const player = page.getByRole('region', { name: 'Player' })
  await page.getByRole('button', { name: 'Play turn 2' }).click()
  await player.getByText(/00:1[3-9] \/ 01:12/).waitFor()
  await button(page, 'Pause').dblclick()
  await button(page, 'Play').waitFor()
  await button(page, 'Stop').click()
  await player.getByText('00:00 / 01:12').waitFor()
  expect(await page.locator('.heard').count()).toBe(0)
  await player.getByRole('slider').fill('50000')
  await page.locator('.heard[aria-current]', { hasText: '00:42' }).waitFor()

  await button(page, 'Doubtful').click()
  await page.locator('.turn', { hasText: 'Caller' }).waitFor({ state: 'detached' })
  expect(await page.locator('.source .text').first().innerText()).toBe('Send the invoice.')

  await button(page, 'Save as a file…').click()
  expect(await savedFile(page, 'Save .srt')).toEqual(['call.de.srt', expect.stringContaining(accent('invoice'))])
  await page.getByLabel('The original', { exact: true }).check()
  expect(await savedFile(page, 'Save .srt')).toEqual(['call.srt', expect.stringMatching(/invoice.*00:00:42,500 -->/s)])
  expect(errors).toEqual([])
})

it('shows a new language at once, in its own direction, at phone width', async () => {
  const { page, provider, api, visit, errors } = await servedStudio(PHONE)
  const directions = (side: string) =>
    page.locator(`.${side} .text`).evaluateAll((texts) => texts.map((text) => text.getAttribute('dir')))

  await api('sessions/create', { name: 'talk', metadata: { ...GERMAN, title: 'The quarterly planning meeting' } })
  const turns = [
    { text: 'Zoom يعمل الآن بشكل جيد.' },
    { text: 'Zoom يعمل.', language: 'ar' },
    { text: 'H2O is water.', language: 'en' },
  ]
  await api('sessions/append', { session: 'talk', turns })
  await visit('sessions/talk?language=de')
  await page.getByText(accent('H2O is water.')).waitFor()
  expect(await directions('source')).toEqual(['rtl', 'rtl', 'ltr'])

  await button(page, 'Settings').click()
  await page.getByRole('combobox', { name: 'Language' }).fill('Arabic')
  await page.keyboard.press('Enter')
  await panelOf(page).getByText('3 of 3 turns in Arabic').waitFor()
  await page.getByText(respell('H2O is water.', 'Arabic')).waitFor()
  expect(await directions('translation')).toEqual(['rtl', 'rtl', 'rtl'])

  // One word for a sentence of two turns leaves one of them without a share.
  provider.options.answer = () => ['نعم.']
  const halves = ['Yes,', 'yes.'].map((text, index) => ({ text, startMs: 500 * index, endMs: 500 * (index + 1) }))
  await api('sessions/append', { session: 'talk', turns: halves })
  await page.getByText('Translated with the rest of its sentence').waitFor()

  expect((await page.getByRole('heading', { level: 1 }).boundingBox())?.width).toBeGreaterThan(250)
  expect(await page.evaluate('document.documentElement.scrollWidth')).toBe(PHONE.width)
  expect([await accessibilityFaults(page), errors]).toEqual([[], []])
})
