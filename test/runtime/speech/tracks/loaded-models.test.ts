import { expect, it } from 'vitest'
import { builtin } from '../../../../src/plugins/builtin.js'
import type { ProviderEntry } from '../../../../src/runtime/contracts/index.js'
import { barrier } from '../../../support/provider.js'
import { accent } from '../../../support/simulator.js'
import { AUTOMATIC, Desk } from './desk.js'

/** A service whose default model loads with its first request, and stays broken once it has failed. */
async function withEmbeddedModel() {
  const model = { loads: 0, loaded: 0, onRequest: async (): Promise<unknown> => undefined }
  const connect = () => {
    let isLoaded = false
    let failure: unknown

    return {
      async translate({ items }: { items: readonly { text: string }[] }) {
        if (!isLoaded) Object.assign(model, { loads: model.loads + 1, loaded: model.loaded + 1 })
        isLoaded = true
        await model.onRequest().catch((error) => (failure = error))
        if (failure) throw failure
        return { strings: items.map(({ text }) => accent(text)) }
      },
      async close() {
        if (isLoaded) model.loaded--
      },
    }
  }

  const entry: ProviderEntry = { name: 'embedded', example: 'embedded', load: async () => ({ connect }) }
  const desk = await Desk.withTalk({}, { model: 'embedded' })
  await desk.restart({ plugins: [{ providers: [entry] }, builtin] })
  return { desk, model }
}

it('serves turn after turn and several sessions with one loaded model, until it is idle or the service stops', async () => {
  const { desk, model } = await withEmbeddedModel()
  await desk.create('other', AUTOMATIC)

  for (const text of ['One', 'Two']) {
    await desk.settle(4 * 60_000)
    await Promise.all([desk.append(text), desk.append(text, 'other')])
    await desk.settle()
  }
  expect(await desk.translations('other')).toEqual([accent('One'), accent('Two')])
  expect(model).toMatchObject({ loads: 1, loaded: 1 })

  await desk.settle(6 * 60_000)
  expect(model.loaded).toBe(0)

  await desk.append('Three')
  await desk.settle()
  await desk.controller?.shutDown()
  expect(model).toMatchObject({ loads: 2, loaded: 0 })
})

it('keeps a model that is in use, however long that takes', async () => {
  const { desk, model } = await withEmbeddedModel()
  const request = barrier()
  model.onRequest = () => request.wait()
  await desk.append('One')
  await request.reached

  await desk.tick(2000)
  const { loaded } = model
  request.open()
  expect(loaded).toBe(1)
})

it('gives the retry a new model after a failure', async () => {
  const { desk, model } = await withEmbeddedModel()
  model.onRequest = () => Promise.reject(new Error('Out of memory'))
  await desk.append('One')
  await desk.settle()
  expect([await desk.state(), model.loaded]).toEqual(['retry_wait', 0])

  model.onRequest = async () => undefined
  await desk.settle(30_000)
  expect(await desk.translations()).toEqual([accent('One')])
})
