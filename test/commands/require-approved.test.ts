import { expect, it } from 'vitest'
import { perform } from '../../src/runtime/core/operation.js'
import { checkProject, recordBaseline } from '../../src/runtime/project/survey.js'
import { approveUnits } from '../../src/runtime/runs/review/operations.js'
import { adopted } from '../runtime/project/team.js'

const ENGLISH = { hours: 'We open at nine', bye: 'Goodbye', door: 'Open the door' }

async function reviewed() {
  const team = await adopted({ 'en/my app.json': ENGLISH, 'de/my app.json': { hours: 'Ab neun sind wir da' } })
  const check = async (input = {}) => {
    const { problems } = await perform(team.project.workspace(), checkProject, { requireApproved: true, ...input })
    return problems.map(({ message }) => message)
  }
  return { ...team, check, approve: () => perform(team.project.workspace(), approveUnits, {}) }
}

it("fails on a model's and on flagged text until a person has approved it", async () => {
  const { project, write, run, check, approve } = await reviewed()
  write({ 'en/my app.json': { ...ENGLISH, hours: 'We open from ten' } })
  await run()
  await perform(project.workspace(), recordBaseline, {})

  expect(await check({ requireApproved: false })).toEqual([])
  expect(await project.json('check', '--require-approved')).toMatchObject({
    exitCode: 1,
    problems: [
      {
        code: 'TRANSLATION_UNAPPROVED',
        file: 'de/my app.json',
        line: 2,
        message: '3 de translations are not approved: 1 flagged, 2 machine.',
        hint: expect.stringContaining('`dragoman review list "de/my app.json" --locale de --state flagged,machine`'),
      },
    ],
  })

  await approve()
  expect(await check()).toEqual([])
})

it('with --allow-missing, passes over what has no text, but not over stale text that would ship', async () => {
  const { write, check, approve } = await reviewed()
  await approve()

  write({ 'en/my app.json': { ...ENGLISH, cat: 'Feed the cat' } })
  expect(await check({ allowMissing: true })).toEqual([])

  write({ 'en/my app.json': { ...ENGLISH, door: 'Lock the door' } })
  expect(await check({ allowMissing: true })).toEqual(['1 de translation is not approved: 1 stale.'])
})
