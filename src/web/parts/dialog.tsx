import type { ComponentChildren, VNode } from 'preact'

interface DialogProps {
  title: string
  id: string
  children: ComponentChildren
}

export function showDialog(id: string): void {
  document.querySelector<HTMLDialogElement>(`dialog#${id}`)?.showModal()
}

export function Dialog({ title, id, children }: DialogProps): VNode {
  return (
    <dialog id={id} class="card" aria-label={title}>
      <div class="heading">
        <h2 class="spacer">{title}</h2>
        <button type="button" onClick={({ currentTarget }) => currentTarget.closest('dialog')?.close()}>
          Close
        </button>
      </div>
      {children}
    </dialog>
  )
}
