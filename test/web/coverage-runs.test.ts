// Coverage and Runs while a run is going on, waiting or failing.
import { existsSync } from 'node:fs'
import { expect, it } from 'vitest'
import { perform } from '../../src/runtime/core/operation.js'
import { launchTranslation, listRuns } from '../../src/runtime/runs/operations.js'
import { accessibilityFaults, browse, PHONE } from '../support/browser.js'
import { catalogProject, GERMAN, numbered } from '../support/catalogs.js'
import { hurriedClock } from '../support/clock.js'
import { Project } from '../support/project.js'
import { barrier } from '../support/provider.js'
import { serve } from '../support/service.js'
import { until } from '../support/transcription.js'
import { openCoverage, partsOf } from './coverage-page.js'

it('counts a file once it is accepted, and shows what validation rejected', async () => {
  const script = [
    'grep -qs Ópén "$L10N_TARGET_PATH" || exit 0',
    'touch judging',
    'until test -e verdict; do sleep 0.05; done',
    `echo 'no accents in "Open the door"'; exit 1`,
  ].join('\n')
  const { project } = await catalogProject(['Open the door', 'Close'], {
    settings: { validation: ['sh', '-c', script], repairs: 0 },
  })
  const { page, currentRun, tiles, listed, translateNow, errors } = await openCoverage(project)

  await translateNow()
  await until(() => existsSync(project.path('judging')))
  expect(project.read(GERMAN)).toContain('Ópén')
  await page.reload()
  await currentRun.getByText('Checking and saving').waitFor()
  expect(await currentRun.innerText()).toContain('0 of 1 file saved')
  expect(await tiles.locator('strong').innerText()).toBe('0%')

  project.write('verdict', '')
  const failure = listed('1 failure')
  expect(await failure.innerText()).toMatch(/po\/de\/app.po.*no accents in.*Open the door.*Ópén thé dóór/s)
  expect(await failure.getByRole('link', { name: 'Translate by hand' }).getAttribute('href')).toContain('atKey=Open')
  expect(await accessibilityFaults(page)).toEqual([])

  await failure.getByRole('link', { name: /^Run / }).click()
  await page.getByRole('heading', { name: /^Run .* failed/ }).waitFor()
  expect(await listed('1 failure').innerText()).toContain('Ópén thé dóór')
  expect([await accessibilityFaults(page), errors]).toEqual([[], []])
})

it('goes on with its runs when the service is stopped and started', async () => {
  const reply = barrier()
  const { project } = await catalogProject(['Open'], { provider: { answer: reply.wait } })
  const first = await serve(project)
  const { tiles, translateNow } = partsOf(await browse(first.link))

  await translateNow()
  await reply.reached
  await first.stop('SIGINT')
  reply.open()
  const { api } = await serve(project, first)

  await tiles.getByText('100%').waitFor()
  await until(async () => (await api('runs/list?active=true')).runs.length === 0)
  expect((await api('runs/list')).runs).toMatchObject([{ status: 'completed' }, { status: 'interrupted' }])
})

it('shows the estimate first, and has one run however often it is asked, which Cancel ends', async () => {
  const reply = barrier()
  const { project, sim } = await catalogProject(['Open', 'Close'], {
    settings: { providers: { openai: { price: { input: 1000, output: 1000 } } } },
    provider: { answer: reply.wait },
  })
  const { page, openTab, url, workspace, button, currentRun, goTo } = await openCoverage(project, PHONE)

  await button('Translate now').dblclick()
  await button('Start').waitFor()
  await page.keyboard.press('Enter')
  expect(await page.getByRole('region', { name: 'Estimate' }).innerText()).toMatch(/Strings\s2.*Cost, about\s\d/s)
  expect([await accessibilityFaults(page), sim.ledger.requests]).toEqual([[], 0])

  await button('Start').dblclick()
  await reply.reached
  expect(await perform(workspace, launchTranslation, {})).toMatchObject({ isNew: false, run: { status: 'running' } })

  await goTo('Runs')
  await page.getByRole('heading', { name: 'Runs' }).waitFor()
  const { x, width } = (await button('Cancel').boundingBox())!
  expect(x + width).toBeLessThan(PHONE.width)
  await goTo('Coverage')
  await page.getByRole('row', { name: 'po/app.pot' }).waitFor()
  await currentRun.waitFor()
  expect(await button('Translate now').count()).toBe(0)

  await (await openTab(url)).getByRole('button', { name: 'Cancel' }).click()
  await button('Translate now').waitFor()
  expect((await perform(workspace, listRuns, {})).runs).toMatchObject([{ status: 'cancelled' }])
  expect(sim.ledger.requests).toBe(1)

  await goTo('Runs')
  await page.getByRole('row', { name: 'cancelled' }).waitFor()
  expect(await accessibilityFaults(page)).toEqual([])
})

it("follows another process's run through one catalog, and says when a reply does not come", async () => {
  const [middle, last] = [barrier(), barrier()]
  const { project } = await catalogProject(numbered(30), {
    settings: { batch: { strings: 10 } },
    provider: {
      answer: ({ texts }) => {
        if (texts.includes('Message number 29')) return last.wait()
        return texts.includes('Message number 15') ? middle.wait() : undefined
      },
    },
  })
  const { page, currentRun, tiles } = await openCoverage(project)
  await tiles.getByText('30 missing').waitFor()

  const translating = project.run('translate')
  await currentRun.getByText('10 of 30 strings translated').waitFor()
  middle.open()
  await tiles.getByText('20 of 30 in this run').waitFor()
  await currentRun.getByText(/Without one, it asks again in \d+:\d\d/).waitFor()
  expect(await currentRun.innerText()).toContain('Waiting for a reply from openai/sim.')
  expect(await accessibilityFaults(page)).toEqual([])

  last.open()
  await translating
  await tiles.getByText('all 30 translated').waitFor()
  await currentRun.waitFor({ state: 'detached' })
})

it.each([429, 503])('says why a run waits after a %i, and until when', async (status) => {
  const { project } = await catalogProject(['Open'], {
    provider: { answer: () => ({ status, headers: { 'retry-after': '300' } }) },
  })
  const { currentRun, translateNow } = await openCoverage(project)

  await translateNow()
  await currentRun.getByText(/Next try in \d+:\d\d/).waitFor()
  expect(await currentRun.innerText()).toMatch(new RegExp(`Waiting to try openai/sim again. .*${status}`))
})

it('says when a continuation starts, and what keeps it from starting', async () => {
  const { project, run } = await catalogProject(['Open'], {
    settings: { providers: { openai: { attempts: 1 } } },
    provider: { answer: () => ({ status: 503, headers: { 'retry-after': '300' } }) },
  })
  const { continuation } = await run({}, { clock: hurriedClock() })
  const { page, workspace, currentRun, button } = await openCoverage(new Project({}, {}, project.root))

  await currentRun.getByText(/It continues in \d+:\d\d/).waitFor()
  expect(await currentRun.innerText()).toContain('503')

  const { $client } = await workspace.database()
  $client.prepare("update runs set run = replace(run, ?, '2000-01-01T00:00:00.000Z')").run(continuation!.dueAt)
  await currentRun.getByText('OPENAI_API_KEY is not set').waitFor()
  expect(await currentRun.innerText()).not.toContain('It continues')
  expect(await accessibilityFaults(page)).toEqual([])
  expect((await project.run('runs', 'list')).stdout).toContain('OPENAI_API_KEY is not set')

  await button('Cancel').click()
  await button('Translate now').waitFor()
})

it("quotes a person's replaced text as it was written", async () => {
  const { project, run } = await catalogProject([], {
    settings: { sources: { 'en.json': '{locale}.json' } },
    files: { 'en.json': '{ "how": "This is how" }', 'de.json': '{ "how": "So geht`s" }' },
  })
  await run()
  project.edit('en.json', 'This is how', 'This is the way')
  await run()
  const { page, goTo } = await openCoverage(project)

  await goTo('Runs')
  await page.getByRole('link', { name: /^Run / }).first().click()
  await page.getByText('1 thing to look at').click()
  expect(await page.getByText('It was:').innerText()).toBe('It was: So geht`s')
})
