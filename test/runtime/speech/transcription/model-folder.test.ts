import { expect, test } from 'vitest'
import { Studio } from '../../../support/transcription.js'

test("a model's folder in L10N.md starts at that file, and one in a flag at the current folder", async () => {
  const studio = new Studio([1])
  studio.configure({ transcription: { model: 'counting/./models/mine' } })
  const inSubfolder = () => studio.open({ cwd: studio.path('audio') })

  await studio.transcribe({ path: '.' }, inSubfolder())
  studio.engine.failAt(1)
  const paused = await studio.transcribe({ path: '.', model: 'counting/./other' }, inSubfolder())

  expect(await studio.retry(paused.id)).toMatchObject({ status: 'complete', model: 'counting/./audio/other' })
  expect(studio.engine.opened.map(({ model }) => model)).toEqual(
    ['models/mine', 'audio/other', 'audio/other'].map((path) => studio.path(path)),
  )
})
