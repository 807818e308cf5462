import { expect, it } from 'vitest'
import { listSessions, showSession } from '../../../../src/runtime/speech/sessions/operations.js'
import { Desk, sentences } from './desk.js'

it('finds a phrase in any case and script, and takes no character for a wildcard', async () => {
  const desk = await Desk.withTalk({ auto_translate: false })
  await desk.append(['Über die\nBrücke', 'ПРИВЕТ, мир', 'Is it 100% [done]?', 'a*b ^c', 'ο δρόμος', 'Straße'])
  await desk.correct(6, 'Ruelle', 'de')
  const find = async (search: string) =>
    (await desk.perform(showSession, { search })).turns.map(({ position }) => position)

  const searches = ['über  DIE brücke', 'привет', '% [done]?', '*', '^', '?', 'ΔΡΌΜΟΣ', 'straß', 'RUELLE', 'a_b']
  expect(await Promise.all(searches.map(find))).toEqual([[1], [2], [3], [4], [4], [3], [5], [6], [6], []])
})

it('finds sessions by name, title, tag, turn and translation', async () => {
  const desk = await Desk.withTalk({ auto_translate: false, title: 'Éclair', tags: ['Bakery'] })
  await desk.create('other', {})
  await desk.append('Flour')
  await desk.correct(1, 'Mehl', 'de')

  for (const search of ['TALK', 'éclair', 'bak', 'flour', 'mehl']) {
    expect((await desk.perform(listSessions, { search })).sessions, search).toMatchObject([{ name: 'talk' }])
  }
  expect((await desk.perform(listSessions, { search: '"' })).sessions).toEqual([])
})

it.each([
  [{}, [1, 2, 3, 4, 5, 6, 7]],
  [{ only: 'untranslated' }, [1, 3, 4, 6, 7]],
])('pages forward and back through %o', async (filter, positions) => {
  const desk = await Desk.withTalk({ auto_translate: false })
  await desk.append(sentences(7))
  for (const position of [2, 5]) await desk.correct(position, 'Ein Satz', 'de')

  async function walk(first: object, way: 'next' | 'previous') {
    const pages = [await desk.perform(showSession, { ...filter, ...first, limit: 2 })]
    for (let after = pages[0]![way]; after !== null; after = pages.at(-1)![way]) {
      pages.push(await desk.perform(showSession, { ...filter, after, limit: 2 }))
    }

    for (const { turns, earlier, found } of pages) {
      expect([positions[earlier], found]).toEqual([turns[0]?.position, positions.length])
    }
    return [...new Set(pages.flatMap(({ turns }) => turns.map(({ position }) => position)))]
  }

  expect(await walk({}, 'next')).toEqual(positions)
  expect((await walk({ last: true }, 'previous')).sort()).toEqual(positions)
})
