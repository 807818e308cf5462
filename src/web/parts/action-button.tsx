import type { VNode } from 'preact'
import { useLayoutEffect, useRef } from 'preact/hooks'
import { useAction } from '../service/live.js'
import { Notice } from './notice.js'

interface ActionButtonProps {
  label: string
  work: () => Promise<unknown>
  primary?: boolean
}

/** Acts once, and stays busy until the page shows the result. */
export function ActionButton(props: ActionButtonProps): VNode {
  // With another label it is another button, so that a second Enter cannot do the opposite of the first.
  return <SingleActionButton key={props.label} {...props} />
}

function SingleActionButton({ label, work, primary }: ActionButtonProps): VNode {
  const { busy, problem, run } = useAction()
  const button = useRef<HTMLButtonElement>(null)

  // A button such as Cancel goes once it has worked. The keyboard then stays where it was, rather than at the top.
  useLayoutEffect(() => {
    const own = button.current
    const parent = own?.parentElement

    return () => {
      if (parent && document.activeElement === own) Object.assign(parent, { tabIndex: -1 }).focus()
    }
  }, [])

  return (
    <>
      <button
        ref={button}
        type="button"
        class={primary ? 'primary' : ''}
        aria-busy={busy}
        onClick={() => run(work)}
        onKeyDown={(event) => event.repeat && event.key === 'Enter' && event.preventDefault()}
      >
        {label}
      </button>
      <Notice problem={problem} />
    </>
  )
}
