import { expect, it } from 'vitest'
import { parseArchive, withArchived } from '../../../src/runtime/project/locks/archive.js'

const DOOR = { source: ['Open the door'], translation: ['Tür auf'], input: '0123456789abcdef' }

it('holds a text once, also when it comes again without its key', () => {
  const archive = withArchived(undefined, [{ ...DOOR, key: 'door' }])

  expect(withArchived(archive, [{ ...DOOR, key: 'door' }])).toBeUndefined()
  expect(withArchived(archive, [DOOR])).toBeUndefined()
})

it('takes another text for the same source, and the same text for another key', () => {
  const archive = withArchived(undefined, [{ ...DOOR, key: 'door' }])

  for (const text of [
    { ...DOOR, translation: ['Öffne die Tür'] },
    { ...DOOR, key: 'gate' },
  ])
    expect(parseArchive(withArchived(archive, [text]))).toMatchObject([text, { key: 'door' }])
})
