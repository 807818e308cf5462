import type { VNode } from 'preact'
import { count } from './numbers.js'

interface PillsProps {
  label: string
  choices: readonly { value: string; label: string; amount?: number }[]
  chosen: string
  onChoose(value: string): void
}

/** A filter whose few choices are all in view. */
export function Pills({ label, choices, chosen, onChoose }: PillsProps): VNode {
  return (
    <fieldset class="states" aria-label={label}>
      {choices.map(({ value, label, amount }) => (
        <button key={value} type="button" aria-pressed={value === chosen} onClick={() => onChoose(value)}>
          {label} {amount !== undefined && <span>{count(amount)}</span>}
        </button>
      ))}
    </fieldset>
  )
}
