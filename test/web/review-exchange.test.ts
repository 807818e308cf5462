import { readFileSync } from 'node:fs'
import { expect, it } from 'vitest'
import { BRANCH, GERMAN, hosted, MESSAGES, publish, stateOf } from '../runtime/publishing/hosted.js'
import { accessibilityFaults } from '../support/browser.js'
import { translationsIn } from '../support/catalogs.js'
import { allSaved, openReview, statesIn, typeOver } from './review-page.js'

it('reviews the translation branch, also through a spreadsheet, and leaves the working tree alone', async () => {
  const { user, onBranch } = await hosted()
  await publish(user)
  const before = stateOf(user)
  const { page, errors } = await openReview(user)

  await page.getByRole('combobox', { name: 'Where' }).selectOption(`Branch ${BRANCH}`)
  await page.keyboard.type('ae')
  await page.getByRole('textbox', { name: 'Translation' }).waitFor()
  await typeOver(page, 'Fenster schließen')
  await allSaved(page)

  await page.getByRole('button', { name: 'To review 1' }).click()
  await page.getByRole('button', { name: 'Export or import' }).click()
  const downloaded = page.waitForEvent('download')
  await page.getByRole('button', { name: 'Save CSV' }).click()
  const sheet = readFileSync(await (await downloaded).path(), 'utf8')
  expect(MESSAGES.filter((message) => sheet.includes(message))).toEqual(['Feed the cat'])

  const buffer = Buffer.from(sheet.replace('Fééd thé cát', 'Katze füttern'))
  await page
    .getByLabel('The file that the translator sent back')
    .setInputFiles({ name: 'de.csv', mimeType: 'text/csv', buffer })
  await page.getByText('1 corrected').waitFor()
  expect(await accessibilityFaults(page)).toEqual([])

  expect(Object.values(translationsIn(onBranch(GERMAN)))).toEqual([
    ['Ópén thé dóór'],
    ['Fenster schließen'],
    ['Katze füttern'],
  ])
  expect(Object.values(await statesIn(user, true))).toEqual(['approved', 'approved', 'approved'])
  expect([stateOf(user), errors]).toEqual([before, []])
})
