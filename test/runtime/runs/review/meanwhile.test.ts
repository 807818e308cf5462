// What else happens while someone reviews.
import { describe, expect, it } from 'vitest'
import { perform } from '../../../../src/runtime/core/operation.js'
import { startTranslation } from '../../../../src/runtime/runs/operations.js'
import { approveUnits, editUnits, listUnits } from '../../../../src/runtime/runs/review/operations.js'
import { httpServer } from '../../../support/http-server.js'
import { barrier } from '../../../support/provider.js'
import { config, hosted, push } from '../../publishing/hosted.js'
import { reviewing } from './desk.js'

const SOURCE = { door: 'Open the door', window: 'Close the window' }
const MORE = { ...SOURCE, cat: 'Feed the cat', dog: 'Walk the dog' }

describe('a unit that has moved on', () => {
  it('is refused to the second of two tabs, with both versions', async () => {
    const desk = await reviewing({ 'en/app.json': SOURCE })
    const unit = await desk.find('door')

    const results = await Promise.all(['Tür auf', 'Mach auf'].map((text) => desk.edit({ edits: [{ ...unit, text }] })))
    const [written] = results.flatMap(({ units }) => units)
    const [refusal] = results.flatMap(({ refused }) => refused)

    expect(refusal).toMatchObject({ code: 'EDIT_CONFLICT', current: written })
    expect([refusal.text, desk.json().door].sort()).toEqual(['Mach auf', 'Tür auf'])
    expect(await desk.edit({ edits: [{ ...unit, text: desk.json().door }] })).toMatchObject({ units: [], problems: [] })

    for (const action of [desk.approve, desk.unapprove, desk.redo, desk.restore])
      expect((await action({ units: [unit] })).refused).toMatchObject([{ code: 'EDIT_CONFLICT' }])
  })

  it('is refused when its source has changed', async () => {
    const desk = await reviewing({ 'en/app.json': SOURCE })
    const unit = await desk.find('door')
    desk.write({ 'en/app.json': { ...SOURCE, door: 'Lock the door' } })
    const before = desk.project.snapshot()

    const edits = [
      { ...unit, text: 'Tür auf' },
      { ...unit, version: undefined, source: SOURCE.door, text: 'Tür auf' },
    ]
    expect((await desk.edit({ edits })).refused).toMatchObject([
      { code: 'EDIT_CONFLICT', text: 'Tür auf', current: { source: 'Lock the door', state: 'stale' } },
      { code: 'SOURCE_CHANGED' },
    ])
    expect(desk.project.snapshot()).toEqual(before)
  })

  it('keeps an edit that was made while the model worked on a redo', async () => {
    const desk = await reviewing({ 'en/app.json': SOURCE })
    const model = barrier()
    desk.sim.options.answer = model.wait

    const redoing = desk.redo({ keys: ['door'] })
    await model.reached
    await desk.edit({ keys: ['door'], text: 'Tür auf' })
    model.open()

    expect([(await redoing).refused, desk.json().door]).toMatchObject([[{ code: 'EDIT_CONFLICT' }], 'Tür auf'])
  })

  it('keeps a text that was approved while the model worked on a redo', async () => {
    const desk = await reviewing({ 'en/app.json': SOURCE })
    const { door } = desk.json()
    const model = barrier()
    desk.sim.options.answer = () => model.wait().then(() => ['Mach die Tür auf'])

    const redoing = desk.redo({ keys: ['door'] })
    await model.reached
    await desk.approve({ keys: ['door'] })
    model.open()

    expect((await redoing).refused).toMatchObject([{ code: 'EDIT_CONFLICT', current: { state: 'approved' } }])
    expect(desk.json().door).toBe(door)
  })
})

describe('during a run', () => {
  it('a reviewer need not wait for the model, and neither loses anything', async () => {
    const desk = await reviewing({ 'en/app.json': SOURCE })
    const model = barrier()
    desk.sim.options.answer = model.wait
    desk.write({ 'en/app.json': MORE })

    const running = desk.run()
    await model.reached
    await desk.approve({ keys: ['window'] })
    await desk.edit({ keys: ['door'], text: 'Tür auf' })
    await desk.edit({ keys: ['cat'], text: 'Füttere die Katze' })
    model.open()

    expect((await running).exitCode).toBe(0)
    expect(desk.json()).toMatchObject({ door: 'Tür auf', cat: 'Füttere die Katze', dog: 'Wálk thé dóg' })
    expect(await desk.states()).toEqual({ door: 'approved', window: 'approved', cat: 'approved', dog: 'machine' })
  })

  it('a reviewer waits for the file that is being validated', async () => {
    let command: ReturnType<typeof barrier> | undefined
    const { url } = await httpServer(async () => ({ body: (await command?.wait()) ?? '' }))
    const validation = [[process.execPath, '-e', `fetch(${JSON.stringify(url)})`]]
    const desk = await reviewing({ 'en/app.json': SOURCE }, { validation })
    desk.write({ 'en/app.json': MORE })
    command = barrier()

    const running = desk.run()
    await command.reached
    const reporter = { ...desk.project.workspace().reporter, info: command.open }
    await perform(desk.project.workspace({ reporter }), approveUnits, { keys: ['door'] })

    expect((await running).exitCode).toBe(0)
    expect(await desk.states()).toEqual({ door: 'approved', window: 'machine', cat: 'machine', dog: 'machine' })
  })

  it("a reviewer's commits and the run's are merged on the translation branch", async () => {
    const { sim, user, clone } = await hosted({
      'L10N.md': config({ sources: { 'en.json': '{locale}.json' } }),
      'en.json': JSON.stringify(SOURCE, null, 2),
    })
    const workspace = user.workspace()
    const publish = { publish: true }
    await perform(workspace, startTranslation, publish)

    user.write('en.json', JSON.stringify(MORE, null, 2))
    push(user)
    const model = barrier()
    sim.options.answer = model.wait

    const running = perform(workspace, startTranslation, publish)
    await model.reached
    const asLastSeen = async () => (await perform(workspace, listUnits, { ...publish, offline: true })).counts.approved
    expect(await asLastSeen()).toBe(0)
    await perform(workspace, approveUnits, { ...publish, keys: ['window'] })
    expect(await asLastSeen()).toBe(1)
    await perform(workspace, editUnits, {
      ...publish,
      edits: ['door', 'cat'].map((key) => ({ file: 'de.json', locale: 'de', key, text: `Von Hand: ${key}` })),
    })
    model.open()

    expect((await running).problems).toEqual([])
    expect((await perform(clone().workspace(), listUnits, { ...publish, order: 'file' })).units).toMatchObject([
      { translation: 'Von Hand: door', state: 'approved' },
      { translation: 'Clósé thé wíndów', state: 'approved' },
      { translation: 'Von Hand: cat', state: 'approved' },
      { translation: 'Wálk thé dóg', state: 'machine' },
    ])
  })
})
