// Single keys that act on a screen's list.
import { isComposing } from './composing.js'

export interface Shortcut<Subject> {
  /** The first is the one that is shown. */
  keys: string[]
  /** For the line under the list. Without one, only the help names it. */
  label?: string
  description: string
  /** Whether a held key goes on acting. */
  repeats?: boolean
  run(subject: Subject): void
}

export const TEXT_FIELD = 'textarea, input'
const HAS_OWN_KEYS = `${TEXT_FIELD}, select, dialog`

/** False for a key that is typed into a field, presses a control or belongs to the browser. */
export function isForList(event: KeyboardEvent): boolean {
  const target = event.target as Element
  const isPressingControl = ['Enter', ' '].includes(event.key) && target.closest('a, button, summary')
  const hasModifier = (event.ctrlKey || event.metaKey || event.altKey) && !event.getModifierState('AltGraph')

  return !(
    event.defaultPrevented ||
    hasModifier ||
    isComposing(event) ||
    isPressingControl ||
    target.closest(HAS_OWN_KEYS)
  )
}

export function shortcutOf<Subject>(
  shortcuts: readonly Shortcut<Subject>[],
  { key, code }: KeyboardEvent,
): Shortcut<Subject> | undefined {
  const find = (name: string): Shortcut<Subject> | undefined => shortcuts.find(({ keys }) => keys.includes(name))
  const isOtherScript = key === 'Process' || /^[^\p{ASCII}\p{Script=Latin}]+$/u.test(key)

  // With a Russian or Arabic layout, the key in the same place does it.
  return (
    find(key) ?? find(isOtherScript ? code.replace('Key', '').replace('Slash', '/').toLowerCase() : key.toLowerCase())
  )
}

export function runShortcut<Subject>(
  shortcuts: readonly Shortcut<Subject>[],
  event: KeyboardEvent,
  subject: Subject,
): void {
  const shortcut = shortcutOf(shortcuts, event)
  if (!shortcut) return

  event.preventDefault()
  if (shortcut.repeats || !event.repeat) shortcut.run(subject)
}
