import { describe, expect, it } from 'vitest'
import { exampleFinder } from '../../../src/runtime/translator/example-finder.js'

const FILLER = { 'Sign out': 'Se déconnecter', 'Dark colours': 'Couleurs sombres', 'Rename it': 'Le renommer' }

/** The pairs that are shown for a text and that no person wrote as they stand. */
function termsFor(text: string, people: Record<string, string>, byModel?: true) {
  const all = Object.entries({ ...people, ...FILLER })
  const samples = all.map(([source, translation]) => ({ source, translation, byModel }))
  const shown = exampleFinder(samples, [text])(text).filter((example) => !samples.some((own) => own === example))

  return Object.fromEntries(shown.map(({ source, translation }) => [source, translation]))
}

describe("the project's terms", () => {
  const BOARD = { 'Clear the board': 'Vider le plateau', 'This board is full': 'Ce plateau est plein' }

  it('are worked out from the sentences that hold them', () => {
    expect(termsFor('Share your board', BOARD)).toEqual({ board: 'plateau' })
  })

  it('may have several words', () => {
    const people = { 'Wrong password': 'Mot de passe incorrect', 'Change password': 'Changer le mot de passe' }
    expect(termsFor('Forgot password?', people)).toEqual({ password: 'Mot de passe' })
  })

  it('keep the number of their source', () => {
    const people = { 'All boards': 'Tous les plateaux', ...BOARD }

    expect(termsFor('Share your boards', people)).toEqual({ boards: 'plateaux' })
    expect(termsFor('Share your board', people)).toEqual({ board: 'plateau' })
  })

  it.each([
    ['is used once', { 'Clear the board': 'Vider le plateau' }],
    ['has two translations', { ...BOARD, 'Ask the board': 'Demander au conseil', 'Board room': 'Salle du conseil' }],
    ['always comes with another', { 'Game board': 'Plateau ludique', 'Old game board': 'Vieux plateau ludique' }],
    ['shares its translation', { ...BOARD, 'Empty tray': 'Plateau vide', 'Lost tray': 'Plateau perdu' }],
    ['is borrowed', { 'Clear the board': 'Vider le board', 'This board is full': 'Ce board est plein' }],
    ['is an example by itself', { ...BOARD, Board: 'Plateau' }],
  ])('leave out a word that %s', (_, people) => {
    expect(termsFor('Share your board', people)).toEqual({})
  })

  it('are not learnt from a model', () => {
    expect(termsFor('Share your board', BOARD, true)).toEqual({})
  })
})
