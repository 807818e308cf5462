import type { ComponentChildren, VNode } from 'preact'
import { useRef } from 'preact/hooks'

interface FilterSelectProps {
  label: string
  value: string
  onChoose(value: string): void
  /** Gives the keyboard back to the list. */
  onLeave(): void
  children: ComponentChildren
}

/** A choice above a list that has keys of its own. */
export function FilterSelect({ label, value, onChoose, onLeave, children }: FilterSelectProps): VNode {
  const isByPointer = useRef(false)

  return (
    <select
      aria-label={label}
      value={value}
      onPointerDown={() => {
        isByPointer.current = true
      }}
      onKeyDown={({ key }) => {
        isByPointer.current = false
        if (key === 'Escape') onLeave()
      }}
      onChange={({ currentTarget }) => {
        onChoose(currentTarget.value)
        // Otherwise the next shortcut would pick the option that begins with its letter.
        if (isByPointer.current) onLeave()
      }}
    >
      {children}
    </select>
  )
}
