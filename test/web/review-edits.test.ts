import { expect, it } from 'vitest'
import { accessibilityFaults, PHONE } from '../support/browser.js'
import { catalog, catalogProject, GERMAN, SOURCE, translationsIn } from '../support/catalogs.js'
import { barrier } from '../support/provider.js'
import { serve } from '../support/service.js'
import { allSaved, arrivedAt, currentRow, holdRequests, openReview, typeOver } from './review-page.js'

const JSON_CATALOGS = { sources: { 'locales/en.json': 'locales/{locale}.json' } }

it('loses nothing that is typed to another tab, a changed source, a reload or a restart', async () => {
  const { project, run } = await catalogProject([], {
    settings: JSON_CATALOGS,
    files: { 'locales/en.json': JSON.stringify({ pay: 'Pay now', ship: 'Ships today', help: 'Get help' }, null, 2) },
  })
  await run()
  const german = () => JSON.parse(project.read('locales/de.json'))
  const { page, openTab, service, address, errors } = await openReview(project)
  const editor = page.getByRole('textbox', { name: 'Translation' })

  // The other tab saves first, and this one has not heard of it when it saves.
  const other = await openTab(address)
  await arrivedAt(other, 'Pay now')
  const lists = await holdRequests(page, /api\/review\/list/)
  await other.keyboard.press('e')
  await typeOver(other, 'Jetzt zahlen')
  await allSaved(other)
  await other.close()
  await page.keyboard.press('e')
  await typeOver(page, 'Zur Kasse')

  await page.getByText('“Pay now” is not saved. It changed meanwhile.').waitFor()
  lists.open()
  await page.keyboard.press('n')
  await currentRow(page).getByRole('alert').getByText('Jetzt zahlen').waitFor()
  expect([await editor.inputValue(), german().pay]).toEqual(['Zur Kasse', 'Jetzt zahlen'])
  await page.getByRole('button', { name: 'Save mine' }).press('Enter')
  await allSaved(page)
  expect(german().pay).toBe('Zur Kasse')

  // The source changes in the middle of a word.
  await page.keyboard.press('e')
  await page.keyboard.press('Control+A')
  await page.keyboard.type('Versand mor')
  project.edit('locales/en.json', 'Ships today', 'Ships tomorrow')
  await run()
  await currentRow(page).getByRole('alert').getByRole('insertion').getByText('tomorrow').waitFor()
  await page.keyboard.type('gen')
  expect(await accessibilityFaults(page)).toEqual([])

  await page.waitForURL(/atKey=ship/)
  await page.reload()
  await arrivedAt(page, 'Ships tomorrow')
  expect(await editor.inputValue()).toBe('Versand morgen')

  // The review goes on while the service is away.
  await service.stop()
  await page.getByText('The service does not answer.').waitFor()
  await page.getByRole('button', { name: 'Save mine' }).click()
  await page.keyboard.press('e')
  await page.keyboard.press('Control+A')
  await page.keyboard.type('Hil')
  await page.getByText('1 waiting to be saved').waitFor()

  await serve(project, service)
  await page.getByText('live', { exact: true }).waitFor()
  await page.keyboard.type('fe\n')
  await allSaved(page)
  expect([german(), errors]).toEqual([{ pay: 'Zur Kasse', ship: 'Versand morgen', help: 'Hilfe' }, []])
})

it('keeps the text of a message that leaves the catalog while it is typed, and takes no key for a shortcut', async () => {
  const { project, run, german } = await catalogProject(['Open the door', 'Close it'])
  await run()
  const { page } = await openReview(project)

  await page.keyboard.type('e, ')
  project.write(SOURCE, catalog(['Open the gate', 'Close it']))
  await run()
  const untouched = project.read(GERMAN)
  await currentRow(page).getByText('The project no longer has this string.').waitFor()
  await page.keyboard.type('aber\n')

  await page.getByRole('alert').filter({ hasText: 'is not saved' }).getByText('Ópén thé dóór, aber').waitFor()
  expect(project.read(GERMAN)).toBe(untouched)
  expect(Object.keys(german())).toContain('Open the gate')
})

it('edits an Arabic plural with an input method, and says why a broken form is refused', async () => {
  const entry = { id: '%d file', plural: '%d files', comments: ['#. Under the list', '#, c-format'] }
  const { project, run } = await catalogProject([entry, '<img src=x> & more'], { settings: { targets: ['ar'] } })
  await run()
  const arabic = () => translationsIn(project.read('po/ar/app.po'))['%d file']!
  const before = arabic()
  const { page, errors } = await openReview(project)
  await page.setViewportSize(PHONE)

  expect(await currentRow(page).locator('.unit-source .variable').allInnerTexts()).toEqual(['%d', '%d'])
  expect(await page.locator('.unit-source').allInnerTexts()).toEqual([
    expect.stringContaining('Under the list'),
    '<img src=x> & more',
  ])

  await page.keyboard.press('e')
  const few = page.getByRole('textbox', { name: /few · 3, 4/ })
  expect(await few.evaluate((field) => [field.getAttribute('lang'), field.matches(':dir(rtl)')])).toEqual(['ar', true])
  await few.fill('%s ملفات')

  // The reviewer looks at it once more before the refusal comes.
  const edits = await holdRequests(page, /api\/review\/edit/)
  await page.keyboard.type('\nke\n')
  edits.open()
  await page.getByText(/“%d files?” is not saved/).waitFor()
  await page.keyboard.press('n')
  expect(await currentRow(page).getByRole('alert').innerText()).toMatch(/%[sd]/)
  expect([await few.inputValue(), arabic()]).toEqual(['%s ملفات', before])

  expect(await accessibilityFaults(page)).toEqual([])
  expect(await page.evaluate('document.documentElement.scrollWidth')).toBe(PHONE.width)

  // The first Enter only confirms the word.
  await few.fill('%d ')
  const devTools = await page.context().newCDPSession(page)
  await devTools.send('Input.imeSetComposition', { text: 'ملف', selectionStart: 3, selectionEnd: 3 })
  await devTools.send('Input.dispatchKeyEvent', { type: 'rawKeyDown', key: 'Enter', code: 'Enter' })
  await page.keyboard.insertText('ملفات')
  await page.keyboard.press('Enter')
  await allSaved(page)
  expect([arabic(), errors]).toEqual([before.with(3, '%d ملفات'), []])
})

it("shows what a changed source did to a person's text, and restores it in every locale", async () => {
  const { project, run } = await catalogProject([], {
    settings: { ...JSON_CATALOGS, targets: ['de', 'fr'] },
    files: {
      'locales/en.json': '{ "remove": "Remove this item", "removeAll": "Delete this item too" }',
      'locales/de.json': '{ "remove": "Diesen Artikel entfernen", "removeAll": "Auch diesen Artikel löschen" }',
      'locales/fr.json': '{ "remove": "Retirer cet article" }',
    },
  })
  await run()
  project.edit('locales/en.json', 'Remove this', 'Delete this')
  await run()
  const { page, errors } = await openReview(project, 'locale=de&state=flagged')
  const details = page.getByRole('complementary', { name: 'About this string' })

  await details.getByText('French (fr)').waitFor()
  expect(await details.getByRole('deletion').allInnerTexts()).toEqual(['Remove', 'Diesen Artikel entfernen'])
  expect(await details.innerText()).toContain('Auch diesen Artikel löschen')
  expect(await accessibilityFaults(page)).toEqual([])

  await page.keyboard.press('?')
  await page.getByRole('dialog', { name: 'Keys' }).getByText('earlier text back').waitFor()
  expect(await accessibilityFaults(page)).toEqual([])
  await page.keyboard.press('Escape')

  await details.getByRole('button', { name: 'Restore in all 2 locales' }).click()
  await page.getByText('2 of 2 approved').waitFor()
  await allSaved(page)
  expect(['de', 'fr'].map((locale) => JSON.parse(project.read(`locales/${locale}.json`)).remove)).toEqual([
    'Diesen Artikel entfernen',
    'Retirer cet article',
  ])
  expect(errors).toEqual([])
})

it('says why a redo failed, and lets the reviewer decide while the model is silent', async () => {
  const { project, sim, run, german } = await catalogProject(['Open the door', 'Close it'])
  await run()
  const { page, errors } = await openReview(project)
  const note = page.getByRole('textbox', { name: 'Note for the model' })

  sim.options.answer = () => ({ status: 503 })
  await page.keyboard.type('rShorter\n')
  await page.getByText(/“Open the door” is not redone.*503/).waitFor()

  const model = barrier()
  sim.options.answer = model.wait
  await page.keyboard.type('n\nk')
  await model.reached
  await page.getByRole('button', { name: 'Stop waiting' }).click()
  expect(await note.inputValue()).toBe('Shorter')

  await note.press('Enter')
  await page.keyboard.type('ke')
  await typeOver(page, 'Tür auf')
  await allSaved(page)
  expect([german()['Open the door'], errors]).toEqual([['Tür auf'], []])
})

it("lists a person's broken text as broken, until it is edited or its error is waived", async () => {
  const broken = (id: string) => ({ id, text: 'Hallo %(wer)s', comments: ['#, python-format'] })
  const entries = [broken('Hello %(who)s'), broken('Goodbye %(who)s')]
  const { project } = await catalogProject(
    entries.map((entry) => ({ ...entry, text: '' })),
    { files: { [GERMAN]: catalog(entries) } },
  )
  const { page, service } = await openReview(project)
  const badges = () => page.locator('.unit .badge').allInnerTexts()

  expect(await badges()).toEqual(['Broken', 'Broken'])
  expect(await page.locator('.unit .reason').last().innerText()).toContain('%(wer)s')
  expect((await project.run('review', 'list')).stdout).toMatch(/broken by person.*error +.*%\(wer\)s/s)

  await page.keyboard.press('e')
  await typeOver(page, 'Hallo %(who)s')
  await allSaved(page)
  await service.api('review/approve', { keys: ['Goodbye*'] })
  await page.getByText('Broken', { exact: true }).waitFor({ state: 'detached' })

  expect([await badges(), await page.locator('.unit .reason').count()]).toEqual([['Approved', 'Approved'], 1])
})
