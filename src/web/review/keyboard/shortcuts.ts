import { showDialog } from '../../parts/index.js'
import type { Reviewer } from '../state/reviewer.js'

export interface Shortcut {
  /** The first is the one that is shown. */
  keys: string[]
  /** For the line under the list. Without one, only the help names it. */
  label?: string
  description: string
  /** Whether a held key goes on acting. */
  repeats?: boolean
  run(reviewer: Reviewer): void
}

export const SEARCH_FIELD = 'review-search'
export const HELP_DIALOG = 'review-help'

export const SHORTCUTS: Shortcut[] = [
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
  { keys: ['?'], description: 'Show these keys', run: showHelp },
]

export function showHelp(): void {
  showDialog(HELP_DIALOG)
}

function focusSearch(): void {
  const field = document.querySelector<HTMLInputElement>(`#${SEARCH_FIELD}`)
  field?.focus()
  field?.select()
}

function openUnfinished(reviewer: Reviewer): void {
  const [unit] = reviewer.unfinished
  if (unit) reviewer.open(unit)
}

export function shortcutOf({ key, code }: KeyboardEvent): Shortcut | undefined {
  const find = (name: string): Shortcut | undefined => SHORTCUTS.find(({ keys }) => keys.includes(name))
  const isOtherScript = key === 'Process' || /^[^\p{ASCII}\p{Script=Latin}]+$/u.test(key)

  // With a Russian or Arabic layout, the key in the same place does it.
  return (
    find(key) ?? find(isOtherScript ? code.replace('Key', '').replace('Slash', '/').toLowerCase() : key.toLowerCase())
  )
}
