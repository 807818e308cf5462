import { expect, it } from 'vitest'
import { catalogProject } from '../../../support/catalogs.js'
import { Studio } from '../../../support/transcription.js'

it('offers `translate` the embedded model', async () => {
  const { run } = await catalogProject(['Save'])

  await expect(run({ model: 'groq/m' })).rejects.toMatchObject({
    code: 'PROVIDER_AUTH',
    hint: expect.stringMatching(/GROQ_API_KEY.*--model local/),
  })
})

it('refuses a hosted translator under local_only, instead of asking for its key', async () => {
  const { run } = await catalogProject(['Save'], { settings: { local_only: true } })

  await expect(run({ model: 'groq/m' })).rejects.toMatchObject({ code: 'LOCAL_ONLY' })
})

it('refuses a hosted transcriber likewise', async () => {
  const studio = new Studio([1])
  studio.configure({ local_only: true })

  expect((await studio.transcribe({ model: 'groq/m' })).reason).toMatchObject({ code: 'LOCAL_ONLY' })
})
