import { readdirSync, utimesSync } from 'node:fs'
import { expect, it } from 'vitest'
import { browse } from '../support/browser.js'
import { Project } from '../support/project.js'
import { serve } from '../support/service.js'

it('keeps more tabs live than a browser has connections, whatever links they were opened with', async () => {
  const { url, link, api } = await serve(new Project())
  const { page, openTab, errors } = await browse(link)
  await page.getByText('live', { exact: true }).waitFor()

  const tabs = []
  for (const hash of ['#token=from-an-earlier-start', '#token=abc%', '#token=%E2%82%AC', '#/%?%', '', '']) {
    tabs.push(await openTab(`${url}/${hash}`))
  }
  for (const tab of tabs) await tab.getByRole('link', { name: 'Sessions' }).click()

  await api('sessions/create', { name: 'first' })
  for (const tab of tabs) await tab.getByRole('link', { name: 'first' }).waitFor()

  // This tab has been reading the events for all of them.
  await page.close()
  await api('sessions/create', { name: 'second' })
  for (const tab of tabs) await tab.getByRole('link', { name: 'second' }).waitFor()
  expect(errors).toEqual([])
})

it('lets a browser in after a restart for a week, but not with the old token or under a new DRAGOMAN_TOKEN', async () => {
  const project = new Project()
  const send = (url: string, route: string, secret: string) =>
    fetch(`${url}/api/${route}`, { method: 'POST', headers: { authorization: `Bearer ${secret}` } })

  const first = await serve(project)
  const { key } = await (await send(first.url, 'sign-in', first.token)).json()
  await first.stop()

  const { url } = await serve(project)
  expect((await send(url, 'sessions/list', key)).status).toBe(200)
  expect((await send(url, 'sessions/list', first.token)).status).toBe(401)
  expect((await send(url, 'sign-in', key)).status).toBe(401)

  project.env.DRAGOMAN_TOKEN = 'a-token-chosen-after-a-leak'
  expect((await send((await serve(project)).url, 'sessions/list', key)).status).toBe(401)

  const [record] = readdirSync(project.path('.dragoman/state/browsers'))
  const lastMonth = new Date(Date.now() - 30 * 24 * 3600 * 1000)
  utimesSync(project.path(`.dragoman/state/browsers/${record}`), lastMonth, lastMonth)
  expect((await send(url, 'sessions/list', key)).status).toBe(401)
})
