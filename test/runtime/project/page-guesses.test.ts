import { describe, expect, it } from 'vitest'
import { adopted } from './team.js'

const page = (...paragraphs: string[]) => `${paragraphs.join('\n\n')}\n`
const [BOATS, ROPE, DOGS] = ['Boats leave early.', 'Bring a rope.', 'Dogs ride free.']
const [BOOTE, SEIL, HUNDE] = ['Boote fahren früh.', 'Nimm ein Seil mit.', 'Hunde fahren gratis.']

const flags = async (team: Awaited<ReturnType<typeof adopted>>) =>
  (await team.units()).flatMap(({ source, flag }) => (flag ? [[source, flag]] : []))

it("flags the model's paragraph where a person may have translated the same one", async () => {
  const team = await adopted({ 'en/a.md': page(BOATS, DOGS), 'de/a.md': page(BOOTE, HUNDE) })
  team.write({ 'en/a.md': page(BOATS, ROPE, DOGS), 'de/a.md': page(BOOTE, SEIL, HUNDE) })

  expect(await team.settle()).toEqual([ROPE])
  expect(team.project.read('de/a.md')).toContain(SEIL)
  expect(await flags(team)).toEqual([[ROPE, 'doubled']])
})

it('flags nothing beside a note that an earlier run has seen', async () => {
  const team = await adopted({ 'en/a.md': page(BOATS, DOGS), 'de/a.md': page(BOOTE, HUNDE) })
  team.write({ 'de/a.md': page(BOOTE, 'Gilt nur im Sommer.', HUNDE) })
  await team.settle()
  team.write({ 'en/a.md': page(BOATS, ROPE, DOGS) })

  expect(await team.settle()).toEqual([ROPE])
  expect(await flags(team)).toEqual([])
})

it('leaves out a deleted repeat while the paragraph before it is reworded', async () => {
  const team = await adopted({ 'en/a.md': page(BOATS, ROPE, ROPE, DOGS), 'de/a.md': page(BOOTE, SEIL, SEIL, HUNDE) })
  team.write({ 'en/a.md': page('Boats leave late.', ROPE, ROPE, DOGS), 'de/a.md': page(BOOTE, SEIL, HUNDE) })

  expect(await team.settle()).toEqual(['Boats leave late.'])
  expect(team.project.read('de/a.md').split('\n\n').slice(1)).toEqual([SEIL, `${HUNDE}\n`])
})

it("returns a person's text to its first source, after a change of case and then of words", async () => {
  const team = await adopted({ 'en/a.md': page(BOATS, ROPE), 'de/a.md': page(BOOTE, SEIL) })

  for (const wording of ['bring a rope.', 'bring two lamps.', ROPE]) {
    team.write({ 'en/a.md': page(BOATS, wording) })
    await team.settle()
  }
  expect(team.project.read('de/a.md')).toBe(page(BOOTE, SEIL))
  expect(await flags(team)).toEqual([])
})

describe('a repeated paragraph with two translations', () => {
  const files = { 'en/a.md': page(ROPE, BOATS, ROPE, DOGS), 'de/a.md': page('Denk an ein Seil.', BOOTE, SEIL, HUNDE) }

  it('loses the first translation when the first is removed', async () => {
    const team = await adopted(files)
    team.write({ 'en/a.md': page(BOATS, ROPE, DOGS) })

    expect(await team.settle()).toEqual([])
    expect(team.project.read('de/a.md')).toBe(page(BOOTE, SEIL, HUNDE))
    expect(team.project.read('.dragoman/archive/en/a.md/de.jsonl')).toContain('Denk an ein Seil.')
  })

  it('has the first translation replaced when the first is reworded', async () => {
    const team = await adopted(files)
    team.write({ 'en/a.md': page('Bring two lamps.', BOATS, ROPE, DOGS) })

    expect(await team.settle()).toEqual(['Bring two lamps.'])
    expect(team.project.read('de/a.md').split('\n\n').slice(1).join('\n\n')).toBe(page(BOOTE, SEIL, HUNDE))
    expect(await flags(team)).toEqual([['Bring two lamps.', 'source-changed']])
  })
})

describe("a paragraph that was added beside a person's translation", () => {
  const PIECE = 'Ohne eines kommst du leider nicht auf das Boot.'

  async function withPiece() {
    const team = await adopted({ 'en/a.md': page(BOATS, ROPE, DOGS), 'de/a.md': page(BOOTE, SEIL, HUNDE) })
    team.write({ 'de/a.md': page(BOOTE, 'Pack ein Seil ein.', PIECE, HUNDE) })
    await team.settle()
    return team
  }

  it.each([
    ['removed', [], []],
    ['reworded', ['Bring two lamps.'], [['Bring two lamps.', 'source-changed']]],
  ])('is pointed out when the source of that is %s', async (_, middle, otherFlags) => {
    const team = await withPiece()
    team.write({ 'en/a.md': page(BOATS, ...middle, DOGS) })
    await team.settle()

    expect(team.project.read('de/a.md')).toContain(PIECE)
    expect(await flags(team)).toEqual([[BOATS, 'left-beside'], ...otherFlags])
  })
})
