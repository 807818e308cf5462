import { expect, it } from 'vitest'
import { accessibilityFaults, browse, PHONE } from '../support/browser.js'
import { catalogProject } from '../support/catalogs.js'
import { Project } from '../support/project.js'
import { simulator } from '../support/provider.js'
import { mcpClient, serve } from '../support/service.js'
import { respell } from '../support/simulator.js'
import { marked, Studio, until } from '../support/transcription.js'

const MARKUP = '<img src=x onerror="window.ran=1"> Ship it.'

it('five views show one waiting retry, and the page can cancel, retry and edit', async () => {
  const sim = await simulator({ answer: () => ({ status: 503, headers: { 'retry-after': '300' } }) })
  const project = new Project({}, sim.env)
  const { url, link, api } = await serve(project)
  const show = () => api('sessions/show?session=standup')
  const { id } = await api('sessions/create', {
    name: 'standup',
    metadata: { auto_translate: true, translation_language: 'ar' },
  })
  await api('sessions/append', { session: id, turns: [{ text: MARKUP }] })

  const stored = await until(async () => {
    const automation = (await show()).metadata.translation_automation
    return automation.state === 'retry_wait' && automation
  })
  const tool = await (await mcpClient(project)).callTool({ name: 'sessions_show', arguments: { session: 'standup' } })
  const watching = project.run('sessions', 'watch', 'standup')
  let watched = ''
  watching.stdout.on('data', (text) => {
    watched += text
  })
  await until(() => watched.includes(stored.reason))

  const { page, requested, errors } = await browse(link)
  await page.getByRole('link', { name: 'Sessions' }).click()
  await page.getByRole('link', { name: 'standup' }).waitFor()
  expect(await accessibilityFaults(page)).toEqual([])
  await page.getByRole('link', { name: 'standup' }).press('Enter')
  const panel = page.getByRole('region', { name: 'Automatic translation' })

  expect(stored).toMatchObject({ attempts: 1, reason: 'TRANSLATION_PROVIDER_ERROR' })
  expect((await project.json('sessions', 'show', 'standup')).metadata.translation_automation).toEqual(stored)
  expect(tool.structuredContent).toMatchObject({ metadata: { translation_automation: stored } })
  for (const fact of [stored.state, stored.next_retry_at]) expect(watched).toContain(fact)
  expect(await panel.locator('time').getAttribute('datetime')).toBe(stored.next_retry_at)
  expect(await panel.innerText()).toMatch(/waiting to retry.*503/s)

  expect(await page.locator('.source p').innerText()).toBe(MARKUP)
  expect(await page.evaluate('window.ran')).toBeUndefined()
  expect(await accessibilityFaults(page)).toEqual([])

  await panel.getByRole('button', { name: 'Cancel' }).press('Enter')
  await panel.getByText('cancelled', { exact: true }).waitFor()
  expect(await panel.evaluate((own) => own.matches(':focus-within'))).toBe(true)
  expect((await show()).metadata.translation_automation).toMatchObject({ state: 'cancelled', next_retry_at: null })

  // The provider's five minutes also hold back every request that shares its key.
  ;(await project.workspace().database()).$client.exec('delete from pacing')
  sim.options.answer = undefined
  await panel.getByRole('button', { name: 'Retry' }).click()
  await page.getByText(respell('Ship it.', 'Arabic')).waitFor()

  await page.getByRole('button', { name: 'Edit translation of turn 1' }).press('Enter')
  await page.keyboard.press('Control+A')
  await page.keyboard.insertText('أرسلها الآن')
  await page.keyboard.press('Enter')
  await page.getByText('edited', { exact: true }).waitFor()

  expect((await show()).turns[0].translation).toMatchObject({ text: 'أرسلها الآن', origin: 'person' })
  expect(await page.locator('.translation p').evaluate((text) => text.matches(':dir(rtl)'))).toBe(true)
  expect([page.url().includes('token'), requested.filter((address) => !address.startsWith(url)), errors]).toEqual([
    false,
    [],
    [],
  ])
})

it('keeps an edit in its language, and tells of a partial export, a deleted session and a stopped service', async () => {
  const project = new Project({}, (await simulator()).env)
  const { url, link, api, stop } = await serve(project)
  const session = 'standup'
  await api('sessions/create', { name: session, metadata: { translation_language: 'de' } })
  await api('sessions/append', { session, turns: [{ text: 'Hello' }, { text: 'Goodbye' }] })
  const { page, errors } = await browse(link)
  await page.goto(`${url}/#/sessions/${session}`)

  await page.getByRole('button', { name: 'Edit translation of turn 1' }).click()
  await page.keyboard.insertText('Hallo')
  await api('sessions/set', { session, metadata: { translation_language: 'fr' } })
  await page.getByText('turns in French').waitFor()
  await page.reload()
  await page.locator('textarea:focus').waitFor()
  await page.keyboard.press('Enter')
  await page.getByRole('textbox', { name: 'translation of turn 1' }).waitFor({ state: 'detached' })
  expect((await api('sessions/show', { session })).tracks).toMatchObject([{ language: 'de', translated: 1 }])

  await page.getByRole('combobox', { name: 'Translation' }).selectOption('de')
  await page.getByText('Hallo').waitFor()
  await page.getByRole('button', { name: 'Save as a file' }).click()
  await page.getByText('1 turn has no translation').waitFor()

  await api('sessions/delete', { session })
  await page.getByText('There is no session').waitFor()
  expect(await page.getByText('Goodbye').count()).toBe(0)

  await stop()
  await page.getByText('The service does not answer.').waitFor()
  expect(errors).toEqual([])
})

it('shows coverage and runs as they change, and says when it is not signed in', async () => {
  const { project } = await catalogProject(['Open', 'Close'], { settings: { targets: ['de', 'fr'] } })
  const { url, link } = await serve(project)
  const { page, errors } = await browse(url)
  await page.getByRole('heading', { name: 'Not signed in' }).waitFor()
  expect(await accessibilityFaults(page)).toEqual([])

  await page.goto(link)
  const row = page.getByRole('row', { name: 'po/app.pot' })
  await row.getByText('0%').first().waitFor()
  await project.run('translate', '--locale', 'de')
  await row.getByText('100%').waitFor()
  expect(await row.locator('.cell').allInnerTexts()).toEqual(['100%', '0%'])

  await page.getByRole('button', { name: 'Translate now' }).click()
  await page.getByRole('button', { name: 'Start' }).click()
  await row.getByText('100%').nth(1).waitFor()
  await page.getByRole('link', { name: 'Runs' }).click()
  const completed = page.getByRole('row', { name: 'completed' })
  await completed.nth(1).waitFor()
  await completed.first().getByRole('link').click()

  expect(await page.getByRole('row', { name: 'po/fr/app.po' }).innerText()).toContain('written')
  expect(errors).toEqual([])
})

it('shows a job with its chunks, and plays its recording on from one chunk to the next', async () => {
  const studio = new Studio().forCommands()
  studio.addChunks([marked(1, 0.5), marked(2, 20)])
  await studio.run('transcribe', 'audio')
  const { page, errors } = await browse((await serve(studio)).link, PHONE)
  await page.getByRole('heading', { name: 'No files to translate' }).or(page.getByRole('alert')).waitFor()

  await page.getByRole('link', { name: 'Transcription' }).click()
  await page.getByText('complete', { exact: true }).waitFor()
  expect(await accessibilityFaults(page)).toEqual([])
  await page.getByRole('link', { name: 'audio' }).click()
  await page.getByRole('button', { name: 'Play turn 1' }).click()
  await page.getByRole('button', { name: 'Pause turn 2' }).click()

  expect([await page.locator('.stamp.pause').count(), errors]).toEqual([0, []])
})
