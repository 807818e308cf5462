/**
 * The second half of a double click would undo a toggle, or land on the button that has taken the first one's place.
 * Only a pager counts every click, since people turn pages quickly.
 */
export function ignoreDoubleClicks(): void {
  function onClick(event: MouseEvent): void {
    const button = (event.target as Element).closest('button')
    if (event.detail < 2 || !button || button.closest('.pager')) return

    event.preventDefault()
    event.stopPropagation()
  }

  document.addEventListener('click', onClick, { capture: true })
}
