import type { VNode } from 'preact'
import { Dialog } from '../../parts/index.js'
import { HELP_DIALOG, SHORTCUTS } from '../keyboard/shortcuts.js'

export const EDITOR_KEYS = [
  { key: 'Enter', label: 'save and move on' },
  { key: 'Shift+Enter', label: 'new line' },
  { key: 'Esc', label: 'discard' },
]

const KEY_NAMES: Record<string, string> = { ArrowDown: '↓', ArrowUp: '↑', Escape: 'Esc' }

export function Help(): VNode {
  return (
    <Dialog id={HELP_DIALOG} title="Keys">
      <dl class="help">
        {SHORTCUTS.map(({ keys, description }) => (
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

      <h3>In the editor</h3>
      <dl class="help">
        {[...EDITOR_KEYS, { key: 'Tab', label: 'next plural form' }].map(({ key, label }) => (
          <div key={key}>
            <dt>
              <kbd>{key}</kbd>
            </dt>
            <dd>{label}</dd>
          </div>
        ))}
      </dl>
    </Dialog>
  )
}
