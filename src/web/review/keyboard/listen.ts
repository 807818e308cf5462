// Turns keys into actions. Those that come while the list is loading are held, and played when it is there.
import { isForList, runShortcut, shortcutOf, TEXT_FIELD } from '../../parts/index.js'
import { address } from '../../shell/address.js'
import type { Reviewer } from '../state/reviewer.js'
import { SHORTCUTS } from './shortcuts.js'

/** Returns the function that stops it. */
export function listenToKeys(reviewer: Reviewer): () => void {
  const { rows } = reviewer
  let held: KeyboardEvent[] = []
  let isPlaying = false

  function onKeyDown(event: KeyboardEvent): void {
    if (!isForList(event)) return

    if (rows.isSettled) {
      runShortcut(SHORTCUTS, event, reviewer)
    } else if (event.key.length === 1 || event.key === 'Backspace' || shortcutOf(SHORTCUTS, event)) {
      event.preventDefault()
      if (!rows.loaded.value.problem && !event.repeat) held.push(event)
    }
  }

  async function playHeld(): Promise<void> {
    // The list that they were meant for has not come.
    if (rows.loaded.value.problem) held = []
    if (isPlaying) return

    isPlaying = true
    while (held.length > 0) {
      // The page is drawn between two keys, and no new key can come between them.
      await Promise.resolve()
      const event = focusedField() || rows.isSettled ? held.shift() : undefined
      if (!event) break

      play(reviewer, event)
    }
    isPlaying = false
  }

  const listening = new AbortController()
  const stops = [rows.loaded.subscribe(playHeld), address.subscribe(playHeld), () => listening.abort()]
  document.addEventListener('keydown', onKeyDown, listening)
  // After a click they would act on another unit than was meant.
  document.addEventListener('pointerdown', () => held.splice(0), listening)

  return () => {
    for (const stop of stops) stop()
  }
}

function focusedField(): Element | undefined {
  return document.activeElement?.closest(TEXT_FIELD) ?? undefined
}

/** An earlier one of the held keys may have opened the editor, and then this one is text. */
function play(reviewer: Reviewer, event: KeyboardEvent): void {
  const field = focusedField()
  const { key, shiftKey } = event

  if (!field) runShortcut(SHORTCUTS, event, reviewer)
  else if (key.length === 1) document.execCommand('insertText', false, key)
  else if (key === 'Backspace') document.execCommand('delete')
  else if (key === 'Enter' && shiftKey) document.execCommand('insertLineBreak')
  else field.dispatchEvent(new KeyboardEvent('keydown', { key, bubbles: true, cancelable: true }))
}
