// Tells a screen's keys: the main ones in a line, and all of them in a dialog.
import type { VNode } from 'preact'
import { useLayoutEffect, useState } from 'preact/hooks'
import { Dialog, showDialog } from './dialog.js'
import type { Shortcut } from './shortcuts.js'

interface KeysProps {
  shortcuts: readonly Omit<Shortcut<never>, 'run'>[]
  editorKeys?: readonly { key: string; label: string }[]
}

const KEYS_DIALOG = 'keys'
const KEY_NAMES: Record<string, string> = {
  ArrowDown: '↓',
  ArrowUp: '↑',
  ArrowLeft: '←',
  ArrowRight: '→',
  Escape: 'Esc',
  ' ': 'Space',
}

export function showKeys(): void {
  showDialog(KEYS_DIALOG)
}

export function KeyLine({ shortcuts, editorKeys = [] }: KeysProps): VNode {
  const listKeys = shortcuts.flatMap(({ keys: [key], label }) => (label ? [{ key, label }] : []))

  return (
    <>
      <ul class="keys muted">
        {(useIsTyping() ? editorKeys : listKeys).map(({ key, label }) => (
          <li key={key}>
            <kbd>{key}</kbd> {label}
          </li>
        ))}
      </ul>
      <button type="button" class="link" onClick={showKeys}>
        All keys <kbd>?</kbd>
      </button>
    </>
  )
}

export function KeysDialog({ shortcuts, editorKeys = [] }: KeysProps): VNode {
  return (
    <Dialog id={KEYS_DIALOG} title="Keys">
      <KeyTable rows={shortcuts} />
      {editorKeys.length > 0 && <h3>In the editor</h3>}
      <KeyTable rows={editorKeys.map(({ key, label }) => ({ keys: [key], description: label }))} />
    </Dialog>
  )
}

function KeyTable({ rows }: { rows: KeysProps['shortcuts'] }): VNode {
  return (
    <dl class="help">
      {rows.map(({ keys, description }) => (
        <div key={description}>
          <dt>
            {keys.map((key) => (
              <kbd key={key}>{KEY_NAMES[key] ?? key}</kbd>
            ))}
          </dt>
          <dd>{description}</dd>
        </div>
      ))}
    </dl>
  )
}

function useIsTyping(): boolean {
  const [isTyping, setIsTyping] = useState(false)

  useLayoutEffect(() => {
    const follow = ({ target }: Event): void => setIsTyping(target instanceof HTMLTextAreaElement)
    document.addEventListener('focusin', follow)
    return () => document.removeEventListener('focusin', follow)
  }, [])

  return isTyping
}
