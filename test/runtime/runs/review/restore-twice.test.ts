import { expect, it } from 'vitest'
import { reviewing } from './desk.js'

it('a second restore changes nothing, in a keyed file or a page, also after a run', async () => {
  const desk = await reviewing({
    'en/app.json': { door: 'Open the door' },
    'de/app.json': { door: 'Erste' },
    'en/app.md': 'Feed the cat\n',
    'de/app.md': 'Erste\n',
  })
  const keys = (await desk.list()).units.map(({ key }) => key)
  const texts = async () => (await desk.list()).units.map(({ translation }) => translation)
  for (const text of ['Zweite', 'Dritte']) for (const key of keys) await desk.edit({ keys: [key], text })

  expect((await desk.restore({ keys })).units).toHaveLength(2)
  const restored = desk.project.snapshot()
  await desk.run()

  expect(await desk.restore({ keys })).toMatchObject({ units: [], problems: [] })
  expect([await texts(), desk.project.snapshot()]).toEqual([['Zweite', 'Zweite'], restored])

  const { version } = (await desk.list({ keys: ['door'] })).units[0]
  await desk.restore({ keys: ['door'], version })
  expect(desk.json()).toEqual({ door: 'Dritte' })
})

it('a second restore after a change of the source does not go further back', async () => {
  const desk = await reviewing({ 'en/app.json': { door: 'Open the door' }, 'de/app.json': { door: 'Erste' } })
  await desk.edit({ keys: ['door'], text: 'Zweite' })

  for (const source of ['Open that door', 'Open this door']) {
    desk.write({ 'en/app.json': { door: source } })
    await desk.run()
    await desk.restore({ keys: ['door'] })
    await desk.restore({ keys: ['door'] })

    expect(desk.json()).toEqual({ door: 'Zweite' })
  }
})
