import type { VNode } from 'preact'
import { useEffect, useLayoutEffect, useRef } from 'preact/hooks'
import { isComposing } from './composing.js'

const SEARCH_FIELD = 'search'
const TYPING_PAUSE_MS = 250

interface SearchFieldProps {
  placeholder: string
  value: string
  onSearch(typed: string): void
  /** Called for Enter, Escape and the down arrow, which go on to the results. */
  onLeave?(): void
  onFocus?(): void
}

/** A screen has one. It searches when the typing pauses. */
export function SearchField({ placeholder, value, onSearch, onLeave, onFocus }: SearchFieldProps): VNode {
  const field = useRef<HTMLInputElement>(null)
  const timer = useRef<ReturnType<typeof setTimeout> | undefined>(undefined)
  const searched = useRef(value)

  useEffect(() => () => clearTimeout(timer.current), [])
  useLayoutEffect(() => {
    searched.current = value
    if (field.current && field.current.value !== value) field.current.value = value
  }, [value])

  function apply(): void {
    clearTimeout(timer.current)
    const typed = field.current?.value
    if (typed === undefined || typed === searched.current) return

    searched.current = typed
    onSearch(typed)
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (isComposing(event) || !['Enter', 'Escape', 'ArrowDown'].includes(event.key)) return

    event.preventDefault()
    apply()
    onLeave?.()
  }

  return (
    <input
      ref={field}
      id={SEARCH_FIELD}
      type="search"
      dir="auto"
      placeholder={placeholder}
      aria-label="Search"
      onKeyDown={onKeyDown}
      onFocus={onFocus}
      onInput={() => {
        clearTimeout(timer.current)
        timer.current = setTimeout(apply, TYPING_PAUSE_MS)
      }}
    />
  )
}

export function focusSearch(): void {
  focusField(SEARCH_FIELD)
}

/** Keys then go to the list again. */
export function leaveField(): void {
  if (document.activeElement instanceof HTMLElement) document.activeElement.blur()
}

/** What is typed next replaces its text. */
export function focusField(id: string): void {
  const field = document.querySelector<HTMLInputElement>(`#${id}`)
  field?.focus()
  field?.select()
}
