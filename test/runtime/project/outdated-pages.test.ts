// A page with no lockfile is adopted by position, so its source must be the one that it was translated from.
import { expect, it } from 'vitest'
import { adopted } from './team.js'

const page = (...blocks: string[]) => `${blocks.join('\n\n')}\n`

async function committed(source: string, translation: string) {
  const team = await adopted({ 'en/app.json': { help: 'Help' } })
  team.write({ 'en/trip.md': source, 'de/trip.md': translation })
  team.project.git('init', '-q')
  team.project.commit()

  const states = async () =>
    (await team.units()).filter(({ key }) => key !== 'help').map(({ flag, state }) => flag ?? state)
  return { ...team, states }
}

it('flags a page that was in doubt until its source changed', async () => {
  const team = await committed(
    page('Bring a rope.', 'Bring a lamp.', 'Bring a tent.'),
    page('Nimm ein Seil mit.', 'Nimm ein Zelt mit.'),
  )
  expect((await team.run()).reviews).toMatchObject([{ code: 'ALIGNMENT_IN_DOUBT' }])

  team.write({ 'en/trip.md': page('Bring a rope.', 'Bring a lamp.') })
  team.project.commit()

  expect(await team.settle()).toEqual([])
  expect(await team.states()).toEqual(['source-newer', 'source-newer'])
})

it('flags only the blocks whose words changed, also when the page gains one', async () => {
  const team = await committed(
    page('# Trip', 'Bring a long rope.', '## Start', 'We leave at nine.'),
    page('# Ausflug', 'Nimm ein langes Seil mit.', '## Beginn', 'Wir gehen um neun.'),
  )
  team.write({ 'en/trip.md': page('# Trip', 'Bring a\nlong rope.', '## Start', 'We leave at ten.', '- Be on time') })

  expect(await team.settle()).toHaveLength(1)
  expect((await team.states()).sort()).toEqual(['approved', 'approved', 'approved', 'machine', 'source-newer'])
})

it('approves a translation that was committed after its source', async () => {
  const team = await committed(page('We leave at nine.'), page('Wir gehen um neun.'))
  team.write({ 'en/trip.md': page('We leave at ten.') })
  team.project.commit()
  team.write({ 'de/trip.md': page('Wir gehen um zehn.') })
  team.project.commit()

  await team.settle()
  expect(await team.states()).toEqual(['approved'])
})

it.each([
  ['flags a page that lacks a block', '## Boats', ['machine', 'no-history']],
  ['takes a whole page as it is', undefined, ['approved']],
])('in a shallow clone, %s', async (_, added, states) => {
  const team = await committed(page('We leave at nine.'), page('Wir gehen um neun.'))
  team.write({ 'en/trip.md': page('We leave at nine!', ...(added ? [added] : [])) })
  team.project.commit()
  team.project.git('fetch', '-q', '--depth=1', `file://${team.project.root}`)

  await team.settle()
  expect((await team.states()).sort()).toEqual(states)
})
