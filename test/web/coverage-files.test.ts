// What Coverage says of a project's files.
import { expect, it } from 'vitest'
import { perform } from '../../src/runtime/core/operation.js'
import { approveUnits, editUnits } from '../../src/runtime/runs/review/operations.js'
import { BRANCH, hosted, MESSAGES, pot, SOURCE } from '../runtime/publishing/hosted.js'
import { accessibilityFaults, PHONE } from '../support/browser.js'
import { catalog, catalogProject, GERMAN, numbered } from '../support/catalogs.js'
import { l10n, Project } from '../support/project.js'
import { until } from '../support/transcription.js'
import { openCoverage } from './coverage-page.js'

const JSON_FILES = { source_language: 'en', model: 'pseudo', sources: { 'en/*.json': '{locale}/{basename}.json' } }

it('names the file, line and cause when a source or an output cannot be read', async () => {
  const project = new Project({
    'L10N.md': l10n({ ...JSON_FILES, targets: ['de', 'fr'] }),
    'en/app.json': '{\n  "open": "Open",,\n  "close": "Close"\n}\n',
    'de/app.json': '{\n  "open": "Öffnen"\n}\n',
    'fr/app.json': '{\n<<<<<<< HEAD\n  "open": "Ouvrir"\n=======\n  "open": "Ouvrez"\n>>>>>>> other\n}\n',
  })
  const { page, tiles, listed } = await openCoverage(project)

  expect(await listed('1 file cannot be read').innerText()).toMatch(/^en\/app.json:2\s+\w/)
  expect(await page.locator('.cell').allInnerTexts()).toEqual(['unreadable', 'unreadable'])

  project.write('en/app.json', '{\n  "open": "Open"\n}\n')
  await page.reload()
  expect(await listed('1 file cannot be read').innerText()).toMatch(/^fr\/app.json:2\s+The file has a merge conflict/)
  expect(await tiles.locator('strong').allInnerTexts()).toEqual(['100%', 'Unknown'])
  expect(await accessibilityFaults(page)).toEqual([])
})

it('lists every broken translation and every failure under its count, also after a reload', async () => {
  const broken = numbered(23, '%s').map((id) => ({ id, text: '%d Stück', comments: ['#, c-format'] }))
  const { project, sim, run } = await catalogProject(
    [...broken.map(({ text: _, ...entry }) => entry), ...numbered(4, 'Poison')],
    {
      settings: { targets: ['de', 'fr'] },
      files: { [GERMAN]: catalog(broken) },
      provider: { poison: 'Poison' },
    },
  )
  const { page, workspace, listed, translateNow, tiles } = await openCoverage(project)

  await page.getByRole('combobox', { name: 'Locale' }).selectOption('de')
  await translateNow()
  await listed('4 failures').first().waitFor()

  // A run for another locale has not tried them again.
  sim.options.poison = ''
  await run({ locales: ['fr'] })
  await page.reload()
  await listed('4 failures').first().waitFor()
  expect([await listed('4 failures').count(), await listed('23 broken translations').count()]).toEqual([4, 23])
  expect(await tiles.innerText()).toMatch(/4 missing\s+23 broken/)

  await listed('4 failures').getByRole('link', { name: 'Translate by hand' }).first().click()
  await page.getByText('Poison number 0').first().waitFor()
  await perform(workspace, editUnits, { locales: ['de'], keys: ['Poison number 0'], text: ['Gift Nummer 0'] })
  await page.goBack()
  await listed('3 failures').first().waitFor()

  await translateNow()
  await tiles.getByText('100%').waitFor()
  expect(await page.getByText(/\d failures?/).count()).toBe(0)
  expect(await tiles.innerText()).not.toContain('all 27')
})

it('shows what awaits review, and leads to it', async () => {
  const { project, run } = await catalogProject(['Open', 'Close'], { settings: { mark_fuzzy: true } })
  await run()
  const { page, tiles } = await openCoverage(project)

  expect(await tiles.getByRole('link', { name: '2 to review' }).getAttribute('href')).toContain('state=flagged')
  expect(await tiles.innerText()).not.toContain('translated')
  expect(await page.locator('.cell').innerText()).toBe('2 to review')
})

it("counts a model's unread text as the review screen does", async () => {
  const { project, run } = await catalogProject(['Open', 'Close', 'Save'])
  await run()
  await perform(project.workspace(), approveUnits, { keys: ['Save'] })
  const { page, tiles } = await openCoverage(project)

  await tiles.getByRole('link', { name: '2 to review' }).click()
  await page.getByRole('button', { name: 'To review 2', pressed: true }).waitFor()
  expect(await page.locator('.unit-source').allInnerTexts()).toEqual(['Open', 'Close'])
})

it('shows the work on the translation branch, and adds to it there', async () => {
  const { user, onBranch } = await hosted()
  await user.run('translate', '--publish')
  const { page, tiles, translateNow } = await openCoverage(user)

  await tiles.getByText('all 3 translated').waitFor()
  expect(await page.getByRole('link', { name: BRANCH }).getAttribute('aria-current')).toBe('true')
  expect(await page.locator('.cell').getAttribute('href')).toContain('branch=1')
  await page.getByRole('link', { name: 'Your files' }).click()
  await tiles.getByText('3 missing').waitFor()

  user.write(SOURCE, pot(...MESSAGES, 'Water the plants'))
  user.commit()
  await page.getByRole('link', { name: BRANCH }).click()
  await page.reload()
  await tiles.getByText('1 missing').waitFor()
  expect(await accessibilityFaults(page)).toEqual([])

  await translateNow()
  await tiles.getByText('all 4 translated').waitFor()
  await until(() => onBranch(GERMAN).includes('Wátér'))
})

it('has a row for each catalog, however its path spells the locale', async () => {
  const paths = ['po/de.po', 'po/pt_BR.po', 'locale/de/LC_MESSAGES/app.po', 'locale/pt_BR/LC_MESSAGES/app.po']
  const catalogs = ['po/{locale}.po', 'locale/{locale}/LC_MESSAGES/*.po']
  const project = new Project({
    'L10N.md': l10n({ source_language: 'en', targets: ['de', 'pt-BR'], catalogs }),
    ...Object.fromEntries(paths.map((path) => [path, catalog([{ id: 'Open', text: 'Auf' }, 'Close'])])),
  })
  const { page } = await openCoverage(project)

  await page.getByRole('rowheader').first().waitFor()
  expect(await page.getByRole('rowheader').allInnerTexts()).toEqual(['locale/{locale}/LC_MESSAGES/app.po', catalogs[0]])
  expect(await page.getByRole('cell').allInnerTexts()).toEqual(Array(4).fill('50%'))
})

it('keeps the headings and file names of a large grid in view on a phone, and its filters in the address', async () => {
  const targets = 'ar cs da de el es fi fr he hu it ja ko nb nl pl pt ro sv tr'.split(' ')
  const files = Array.from({ length: 101 }, (_, index) => [`en/page${index}.json`, '{"open": "Open"}'])
  const project = new Project({ 'L10N.md': l10n({ ...JSON_FILES, targets }), ...Object.fromEntries(files) })
  const { page, button } = await openCoverage(project, PHONE)
  const grid = page.getByRole('region', { name: 'Files by locale' })
  const isOnTop = (selector: string) =>
    grid.locator(selector).evaluate((own) => {
      const { x, y, width, height } = own.getBoundingClientRect()
      return own.contains(own.ownerDocument.elementFromPoint(x + width / 2, y + height / 2))
    })

  await button('Show more').click()
  await grid.locator('tbody tr:nth-child(101)').waitFor()
  await grid.evaluate((own) => own.scrollTo(own.scrollWidth, own.scrollHeight))
  await page.evaluate('scrollTo(0, document.body.scrollHeight)')
  expect([await isOnTop('thead th:last-child'), await isOnTop('tbody tr:last-child th')]).toEqual([true, true])
  expect(await page.evaluate('document.documentElement.scrollWidth')).toBe(PHONE.width)

  await page.getByRole('combobox', { name: 'Locale' }).selectOption('ja')
  await page.getByRole('searchbox').fill('page10')
  await page.waitForURL(/search=page10/)
  await page.reload()
  await grid.waitFor()
  expect(await grid.locator('th').allInnerTexts()).toEqual(['File', 'ja', 'en/page10.json', 'en/page100.json'])
})
