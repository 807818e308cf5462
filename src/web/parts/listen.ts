// Turns keys into actions. Those that come while the list is loading are held, and played when it is there.
import type { Loaded } from '../service/live.js'
import type { Signal } from '../service/signal.js'
import { address } from '../shell/address.js'
import { isForList, runShortcut, type Shortcut, shortcutOf, TEXT_FIELD } from './shortcuts.js'

interface LoadingList {
  /** Whether the rows are those that the address asks for. */
  isSettled: boolean
  loaded: Pick<Signal<Loaded<unknown>>, 'value' | 'subscribe'>
}

/** Returns the function that stops it. */
export function listenToKeys<Subject>(
  shortcuts: readonly Shortcut<Subject>[],
  subject: Subject,
  rows: LoadingList,
): () => void {
  const act = (event: KeyboardEvent): void => runShortcut(shortcuts, event, subject)
  let held: KeyboardEvent[] = []
  let isPlaying = false

  function onKeyDown(event: KeyboardEvent): void {
    if (!isForList(event)) return

    if (rows.isSettled) {
      act(event)
    } else if (event.key.length === 1 || event.key === 'Backspace' || shortcutOf(shortcuts, event)) {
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

      play(event, act)
    }
    isPlaying = false
  }

  const listening = new AbortController()
  const stops = [rows.loaded.subscribe(playHeld), address.subscribe(playHeld), () => listening.abort()]
  document.addEventListener('keydown', onKeyDown, listening)
  // After a click they would act on another row than was meant.
  document.addEventListener('pointerdown', () => held.splice(0), listening)

  return () => {
    for (const stop of stops) stop()
  }
}

function focusedField(): Element | undefined {
  return document.activeElement?.closest(TEXT_FIELD) ?? undefined
}

/** An earlier one of the held keys may have opened the editor, and then this one is text. */
function play(event: KeyboardEvent, act: (event: KeyboardEvent) => void): void {
  const field = focusedField()
  const { key, shiftKey } = event

  if (!field) act(event)
  else if (key.length === 1) document.execCommand('insertText', false, key)
  else if (key === 'Backspace') document.execCommand('delete')
  else if (key === 'Enter' && shiftKey) document.execCommand('insertLineBreak')
  else field.dispatchEvent(new KeyboardEvent('keydown', { key, bubbles: true, cancelable: true }))
}
