// A reviewer commits to a file that the run is translating, in a project whose commands must judge the merge.
import { expect, test, vi } from 'vitest'
import { accent } from '../../support/simulator.js'
import { BRANCH, config, GERMAN, hosted, MESSAGES, pot, publish, push, SOURCE, stateOf } from './hosted.js'

const PLANTS = accent('Water the plants')
const PATIENTLY = { timeout: 60_000, interval: 200 }

async function editedDuringRun(check: string, slowText?: string) {
  const validation = ['sh', '-c', check]
  const world = await hosted({ 'L10N.md': config({ batch: { strings: 1 }, validation, repairs: 0 }) })
  const { user, sim, editOn } = world
  await publish(user)
  user.write(SOURCE, pot(...MESSAGES, 'Water the plants'))
  user.write('po/other.pot', pot('Ring the bell'))
  if (slowText) user.write('po/slow.pot', pot(slowText))
  push(user)

  let isEdited = false
  sim.options.answer = async ({ texts }) => {
    if (!isEdited) editOn(BRANCH, GERMAN, accent('Feed the cat'), 'Katze füttern')
    isEdited = true
    if (texts[0] === slowText) await vi.waitFor(() => expect(sim.options.answer).toBeUndefined(), PATIENTLY)
    return undefined
  }
  const untilOtherIsPublished = () => vi.waitFor(() => expect(world.proposed()).toContain('po/de/other.po'), PATIENTLY)

  return { ...world, untilOtherIsPublished }
}

test('other files are published meanwhile, and the merged one when the run ends', async () => {
  const { user, sim, onBranch, untilOtherIsPublished } = await editedDuringRun('true', 'Wait for me')
  const before = stateOf(user)

  const run = publish(user)
  await untilOtherIsPublished()
  expect(onBranch(GERMAN)).not.toContain(PLANTS)
  sim.options.answer = undefined

  expect(await run).toMatchObject({ exitCode: 0, problems: [] })
  expect(onBranch(GERMAN)).toMatch(/Katze füttern.*Wátér/s)
  expect([stateOf(user), user.git('for-each-ref', 'refs/dragoman/unpushed')]).toEqual([before, ''])
})

test('after a signal, the next run publishes the file and does not pay for it again', async () => {
  const { user, sim, onBranch, untilOtherIsPublished } = await editedDuringRun('true', 'Wait for me')

  const run = user.run('translate', '--publish')
  await untilOtherIsPublished()
  run.kill('SIGINT')
  expect((await run).exitCode).toBe(130)

  sim.options.answer = undefined
  sim.reset()
  expect(await publish(user)).toMatchObject({ exitCode: 0 })
  expect(sim.strings()).not.toContain('Water the plants')
  expect(onBranch(GERMAN)).toMatch(/Katze füttern.*Wátér/s)
})

test('a merge that the commands reject holds up neither other files nor later runs', async () => {
  const check = '! { grep -q Katze "$L10N_TARGET_PATH" && grep -q Wátér "$L10N_TARGET_PATH"; }'
  const { user, onBranch, proposed } = await editedDuringRun(check)

  expect(await publish(user)).toMatchObject({ exitCode: 1, problems: [{ code: 'MERGE_REJECTED', file: GERMAN }] })
  expect(proposed()).toContain('po/de/other.po')

  expect(await publish(user)).toMatchObject({ problems: [{ code: 'VALIDATION_FAILED', file: GERMAN }] })
  expect(onBranch(GERMAN)).toContain('Katze füttern')
  expect(onBranch(GERMAN)).not.toContain(PLANTS)
})
