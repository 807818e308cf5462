import { focusField, focusSearch, type Shortcut, showKeys } from '../parts/index.js'
import type { Reader } from './reader.js'

interface PagedList {
  move(step: -1 | 1): void
  turnPage(step: -1 | 1): void
}

export const JUMP_FIELD = 'jump'

export const EDITOR_KEYS = [
  { key: 'Enter', label: 'save' },
  { key: 'Shift+Enter', label: 'new line' },
  { key: 'Esc', label: 'discard' },
]

/** The keys of the list of sessions and of the list of turns, with those of their own between them. */
export function listShortcuts<List extends PagedList>(item: string, own: Shortcut<List>[]): Shortcut<List>[] {
  return [
    {
      keys: ['j', 'ArrowDown'],
      label: 'next',
      description: `Next ${item}`,
      repeats: true,
      run: (list) => list.move(1),
    },
    {
      keys: ['k', 'ArrowUp'],
      label: 'previous',
      description: `Previous ${item}`,
      repeats: true,
      run: (list) => list.move(-1),
    },
    ...own,
    { keys: [']', 'ArrowRight'], description: 'Next page', run: (list) => list.turnPage(1) },
    { keys: ['[', 'ArrowLeft'], description: 'Previous page', run: (list) => list.turnPage(-1) },
    { keys: ['/'], label: 'search', description: 'Search. Enter goes to the results', run: focusSearch },
    { keys: ['?'], description: 'Show these keys', run: showKeys },
  ]
}

export const TURN_SHORTCUTS = listShortcuts<Reader>('turn', [
  { keys: ['c'], label: 'correct', description: 'Correct what was said', run: (reader) => reader.edit('source') },
  {
    keys: ['e', 'Enter'],
    label: 'edit',
    description: 'Edit the translation',
    run: (reader) => reader.edit(reader.session?.language ? 'translation' : 'source'),
  },
  {
    keys: ['p', ' '],
    label: 'play',
    description: 'Play from this turn, or pause',
    run: (reader) => reader.playOrPause(),
  },
  { keys: ['s'], description: 'Stop playing', run: (reader) => reader.player.stop() },
  { keys: ['g'], label: 'go to', description: 'Go to a time or a turn', run: () => focusField(JUMP_FIELD) },
  { keys: ['f'], description: 'Follow the latest turn, or stop following', run: (reader) => reader.toggleFollowing() },
  { keys: ['a'], description: 'Show a found turn among all the others', run: (reader) => reader.showAll() },
  { keys: ['Home'], description: 'First turn', run: (reader) => reader.goToTurn(1) },
  { keys: ['End'], description: 'Last turn', run: (reader) => reader.goToTurn(Infinity) },
])
