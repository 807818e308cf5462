import type { Page } from 'playwright-core'
import { perform } from '../../src/runtime/core/operation.js'
import { listUnits } from '../../src/runtime/runs/review/operations.js'
import { browse } from '../support/browser.js'
import type { Project } from '../support/project.js'
import { barrier } from '../support/provider.js'
import { serve } from '../support/service.js'

export const currentRow = (page: Page) => page.locator('.unit[aria-current]')
export const allSaved = (page: Page) => page.getByText(/^All saved/).waitFor()

/** Waits until the row with this text is the current one, and has the keyboard. */
export const arrivedAt = (page: Page, text: string) =>
  page.locator('.unit[aria-current]:focus-within', { has: page.getByText(text, { exact: true }) }).waitFor()

/** Serves the project, and opens its review screen with the query. */
export async function openReview(project: Project, query = '') {
  const service = await serve(project)
  const browser = await browse(service.link)
  const address = `${service.url}/#/review?${query}`

  await browser.page.getByText('live', { exact: true }).waitFor()
  await browser.page.goto(address)
  await browser.page.locator('.unit:focus').waitFor()
  return { ...browser, service, address }
}

/** Keeps the page's requests to these routes from the service until `open` is called. */
export async function holdRequests(page: Page, routes: RegExp) {
  const held = barrier()
  await page.route(routes, (route) => held.wait().then(() => route.continue()))
  return held
}

/** Selects the editor's text, types over it and saves. */
export async function typeOver(page: Page, text: string) {
  await page.keyboard.press('Control+A')
  await page.keyboard.type(`${text}\n`)
}

/** Each unit's state, by its key, as the files and lockfiles have it. */
export async function statesIn(project: Project, publish = false) {
  const { units } = await perform(project.workspace(), listUnits, { publish })
  return Object.fromEntries(units.map(({ key, state }) => [key, state]))
}
