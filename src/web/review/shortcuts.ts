import { focusSearch, type Shortcut, showKeys } from '../parts/index.js'
import type { Reviewer } from './state/reviewer.js'

export const SHORTCUTS: Shortcut<Reviewer>[] = [
  { keys: ['j', 'ArrowDown'], label: 'next', description: 'Next string', repeats: true, run: (own) => own.move(1) },
  {
    keys: ['k', 'ArrowUp'],
    label: 'previous',
    description: 'Previous string',
    repeats: true,
    run: (own) => own.move(-1),
  },
  { keys: ['a'], label: 'approve', description: 'Approve it as it is, and move on', run: (own) => own.approve() },
  { keys: ['e', 'Enter'], label: 'edit', description: 'Edit the translation', run: (own) => own.edit() },
  { keys: ['r'], label: 'redo', description: 'Ask the model again, with a note', run: (own) => own.askForRedo() },
  { keys: ['b'], label: 'restore', description: "Bring a person's earlier text back", run: (own) => own.restore() },
  {
    keys: ['u'],
    label: 'undo',
    description: 'Undo an approval, or get replaced or discarded text back in the editor',
    run: (own) => own.undo(),
  },
  { keys: ['n'], description: 'Go to a string that was not saved', run: openUnfinished },
  { keys: ['Escape'], description: 'Discard what is typed and not saved', run: (own) => own.discard() },
  { keys: ['/'], label: 'search', description: 'Search. Enter goes to the results', run: focusSearch },
  { keys: ['?'], description: 'Show these keys', run: showKeys },
]

export const EDITOR_KEYS = [
  { key: 'Enter', label: 'save and move on' },
  { key: 'Shift+Enter', label: 'new line' },
  { key: 'Esc', label: 'discard' },
]

function openUnfinished(reviewer: Reviewer): void {
  const [unit] = reviewer.unfinished
  if (unit) reviewer.open(unit)
}
