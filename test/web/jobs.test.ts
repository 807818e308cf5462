import { rmSync, truncateSync } from 'node:fs'
import { execa } from 'execa'
import type { Page } from 'playwright-core'
import { expect, it } from 'vitest'
import { DragomanError, SAMPLE_RATE, wavOf } from '../../src/runtime/contracts/index.js'
import { hasTail } from '../../src/runtime/speech/audio/capture-writer.js'
import { correctTurn } from '../../src/runtime/speech/sessions/source.js'
import { restartTranscription } from '../../src/runtime/speech/transcription/operations/jobs.js'
import { accessibilityFaults, browse, PHONE } from '../support/browser.js'
import { httpServer, type Responder } from '../support/http-server.js'
import { serveStudio } from '../support/studio-service.js'
import { marked, Studio, said, until } from '../support/transcription.js'

const INTERNAL_NAME = /\b[A-Z]+_[A-Z_]+\b|incorporating|publishing|superseded|retry_wait/

async function openJobs(studio: Studio, viewport?: typeof PHONE) {
  const { link, url } = await serveStudio(studio)
  const { page, errors } = await browse(link, viewport)
  await page.getByRole('link', { name: 'Transcription' }).click()

  /** The newest job of a session. */
  function jobOf(name: string) {
    const row = page
      .getByRole('listitem')
      .filter({ has: page.getByRole('link', { name, exact: true }) })
      .first()
    return {
      row,
      button: (label: string) => row.getByRole('button', { name: label, exact: true }),
      buttons: () => row.getByRole('button').allInnerTexts(),
      becomes: (state: string) => row.locator('.badge').getByText(state, { exact: true }).waitFor(),
    }
  }
  return { page, errors, url, jobOf }
}

async function expectFinishedLook(page: Page) {
  expect(await accessibilityFaults(page)).toEqual([])
  expect(await page.evaluate('document.documentElement.scrollWidth <= innerWidth')).toBe(true)
  expect(await page.locator('main').innerText()).not.toMatch(INTERNAL_NAME)
}

it('transcribes a file that is dropped or chosen, and leads to its session', async () => {
  const studio = new Studio()
  const { page, errors } = await openJobs(studio, PHONE)
  const start = page.getByRole('button', { name: 'Transcribe', exact: true })
  await page.getByText('of up to 4 GB').waitFor()

  await page.evaluate(`{
    const dataTransfer = new DataTransfer()
    dataTransfer.items.add(new File(['Not a recording'], 'minutes.docx'))
    document.body.dispatchEvent(new DragEvent('drop', { dataTransfer, bubbles: true, cancelable: true }))
  }`)
  await start.click()
  await page.getByRole('alert').getByText('minutes.docx').waitFor()
  expect(await page.getByRole('alert').innerText()).toContain('It is not an audio or video file')
  await expectFinishedLook(page)

  const name = '<img src=x onerror="window.ran=1"> & more'
  await page
    .getByLabel('Choose another file')
    .setInputFiles({ name: `${name}.wav`, mimeType: 'audio/wav', buffer: wavOf(marked(7)) })
  const languages = await page.getByLabel('Spoken language').getByRole('option').allInnerTexts()
  expect(languages).toEqual([...new Set(languages)])
  await page.getByLabel('Spoken language').selectOption('German')
  await page.getByRole('combobox', { name: 'Model' }).selectOption('Another…')
  await page.getByLabel('Its name').fill('counting/two')
  await page.getByText('Channels and sound tracks').click()
  await page.getByRole('combobox', { name: 'Channels' }).selectOption('Only the right')
  await start.click()
  await page.getByRole('alert').getByText('Channels are counted from 1').waitFor()
  await page.getByRole('combobox', { name: 'Channels' }).selectOption('All together')
  await start.dblclick()
  await page.getByText('Chunk 7.').first().waitFor()

  const jobs = await studio.jobs()
  expect(jobs).toMatchObject([{ sessionName: name, model: 'counting/two', language: 'de' }])
  expect(page.url()).toContain(`#/sessions/${jobs[0]?.sessionId}`)

  await page.goBack()
  await page.getByText(`${name}.wav`).waitFor()

  studio.engine.hook = () => ({ segments: [{ start: 0, end: 1, text: 'Bonjour.' }] })
  await page.getByRole('button', { name: 'Change the model or language…' }).click()
  await page.getByLabel('Spoken language').selectOption('French')
  await page.getByRole('button', { name: 'Start again' }).dblclick()
  await page.getByRole('link', { name }).last().click()
  await page.getByRole('heading', { name: 'Bonjour.' }).waitFor()

  expect(await studio.jobs()).toMatchObject([{ language: 'de' }, { language: 'fr' }])
  expect([await page.evaluate('window.ran'), errors]).toEqual([undefined, []])
})

it('gives each stopped job its reason, and a button that ends it', async () => {
  const studio = new Studio().forCommands()

  const recorder = studio.run('record', '--stdin', '--session', 'killed')
  recorder.stdin.write(Buffer.from(marked(3, 2).buffer))
  const audio = studio.path('.dragoman/state/audio')
  await until(async () => (await studio.jobs()).some(({ recordingId }) => hasTail(`${audio}/${recordingId}`, 0)))
  recorder.kill('SIGKILL')
  await recorder
  studio.configure({})

  studio.write('talk.wav', wavOf(marked(4, 40)))
  await execa('ffmpeg', ['-i', studio.path('talk.wav'), studio.path('talk.mp3')])
  const truncated = await studio.transcribe({ path: 'talk.mp3', wait: false })
  rmSync(studio.path('talk.mp3'))
  truncateSync(`${audio}/${truncated.recordingId}/chunk_000001.wav`, 1000)

  for (const path of ['replaced', 'kept']) {
    studio.addChunks([1], 0, path)
    const { id, sessionId } = await studio.transcribe({ path })
    const workspace = studio.open()
    const [{ id: turnId }] = await studio.query(`select id from turns where session_id = '${sessionId}'`)
    correctTurn(workspace, await workspace.database(), sessionId, { turnId: turnId as number, text: 'Corrected.' })
    await studio.perform(restartTranscription, { id, wait: true })
  }

  studio.addChunks([5], 0, 'keyless')
  const keyless = await studio.transcribe({ path: 'keyless', model: 'openai/any' })
  studio.addChunks([6], 0, 'undownloaded')
  studio.engine.failAt(6, new DragomanError('MODEL_NOT_DOWNLOADED', 'The model needs a download of 150 MB.'))
  await studio.transcribe({ path: 'undownloaded' })

  const { page, errors, jobOf } = await openJobs(studio)
  await jobOf('killed').becomes('cut off')
  await jobOf('talk').row.getByText('A stored chunk of talk.mp3 is damaged').waitFor()
  expect(await page.getByRole('button', { name: 'Retry' }).count()).toBe(0)
  expect(await jobOf('keyless').row.locator('code').allInnerTexts()).toContain(`dragoman jobs retry ${keyless.id}`)
  await page.setViewportSize(PHONE)
  await jobOf('keyless').button('Change the model or language…').click()
  await page.getByRole('combobox', { name: 'Model' }).selectOption('counting/one')
  expect(await accessibilityFaults(page)).toEqual([])

  await jobOf('kept').button('Keep the earlier text').dblclick()
  await jobOf('kept').becomes('cancelled')
  expect(await jobOf('kept').buttons()).toEqual(['Use the new text'])

  const cures = {
    keyless: 'Start again',
    killed: 'Finish the recording',
    talk: 'Go on without it',
    replaced: 'Use the new text',
    undownloaded: 'Download it and go on',
  }
  for (const [name, cure] of Object.entries(cures)) {
    await jobOf(name).button(cure).dblclick()
    await jobOf(name).becomes('complete')
  }

  await expectFinishedLook(page)
  expect(await studio.texts()).toEqual(expect.arrayContaining([...said(1, 3, 5, 6), '[audio missing]', 'Corrected.']))
  expect([(await studio.jobs()).length, errors]).toEqual([9, []])
})

it('aborts the request of a cancelled job, asks again at once, and holds no other job up', async () => {
  const hang: Responder = (_, response) => void response.on('close', () => aborted++)
  const answer: Responder = () => ({ body: { text: 'Heard.' } })
  let respond = hang
  let aborted = 0
  const server = await httpServer((request, response) => respond(request, response))
  const busy = await httpServer(() => ({ status: 503, headers: { 'retry-after': 300 }, body: {} }))

  const studio = new Studio()
  studio.configure({ providers: { slow: { base_url: server.url }, busy: { base_url: busy.url } } })
  async function queue(path: string, model: string) {
    // Sound of one level is not sent.
    studio.addChunks([marked(1).fill(0, SAMPLE_RATE / 2)], 0, path)
    await studio.transcribe({ path, model, wait: false })
  }

  for (const path of ['first', 'second', 'third', 'fourth']) await queue(path, 'slow/model')
  await queue('refused', 'busy/model')
  await queue('local', 'counting/one')
  const { page, errors, jobOf } = await openJobs(studio)
  await jobOf('local').becomes('complete')
  await until(() => server.received.length === 4)

  await jobOf('refused').row.getByText('Next try').waitFor()
  await jobOf('first').row.getByText('Waiting for a reply from slow/model.').waitFor()
  expect(await jobOf('refused').row.innerText()).toContain('503')
  await expectFinishedLook(page)

  await jobOf('first').button('Cancel').dblclick()
  await jobOf('first').becomes('cancelled')
  await until(() => aborted === 1)
  expect(server.received).toHaveLength(4)

  respond = answer
  await jobOf('first').button('Retry').dblclick()
  await jobOf('first').becomes('complete')
  await queue('fifth', 'slow/model')
  await jobOf('fifth').becomes('complete')
  expect([server.received.length, aborted, errors]).toEqual([6, 1, []])
})

it('finds any of many jobs, and keeps the filter and the position in the address', async () => {
  const studio = new Studio()
  studio.addChunks([1], 0, 'Älteste')
  studio.engine.failAt(1)
  await studio.transcribe({ path: 'Älteste' })
  studio.addChunks([2])
  await studio.transcribe()
  await studio.execute(`with recursive copies(number) as (select 2 union all select number + 1 from copies where number < 119)
    insert into transcription_jobs
      (id, recording_id, session_id, kind, generation, first_chunk, end_chunk, stage, status, ticket, settings, threads, created_at, updated_at)
    select id || number, recording_id, session_id, kind, number, 0, 1, stage, status, ticket, settings, threads, created_at, updated_at
    from transcription_jobs, copies where status = 'complete'`)

  const { page, jobOf } = await openJobs(studio)
  const oldest = jobOf('Älteste')
  for (const shown of ['51 to 100 of 120', '101 to 120 of 120']) {
    await page.getByRole('button', { name: 'Older' }).click()
    await page.getByText(shown).waitFor()
  }
  await oldest.row.getByRole('link').click()
  await page.goBack()
  await page.reload()
  await oldest.becomes('paused')

  await page.getByRole('button', { name: 'Need help 1' }).click()
  await page.getByRole('button', { name: 'Older' }).waitFor({ state: 'detached' })
  await page.getByRole('searchbox').fill('audio')
  await page.getByText('No job matches').waitFor()
  await page.getByRole('searchbox').fill('älte counting')
  await page.waitForURL(/state=help/)
  await page.waitForURL(/search=%C3%A4lte/)
  await page.reload()

  await oldest.becomes('paused')
  expect(await page.getByRole('list', { name: 'Jobs' }).getByRole('listitem').count()).toBe(1)
  await oldest.button('Retry').click()
  await page.getByRole('button', { name: 'Complete 1', exact: true }).waitFor()
})
