// The small pieces that every view uses.

import type { ComponentChildren, VNode } from 'preact'
import { useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks'
import type { Problem } from '../runtime/contracts/index.js'
import { clockTime } from '../runtime/speech/transcripts/timestamps.js'
import { UNREACHABLE } from './api.js'
import { type Loaded, useAction } from './live.js'

const TONES: [RegExp, string][] = [
  [/^(completed?|written|recorded|live)$/, 'good'],
  [/^(running|pending|queued|scheduled|waiting|connecting)$/, 'busy'],
  [/^(retry_wait|unavailable|interrupted|partial|stopped)$/, 'warn'],
  [/^(failed|blocked|paused|offline)$/, 'bad'],
]

export const count = (amount: number): string => amount.toLocaleString('en')

export function Badge({ state }: { state: string }): VNode {
  return <span class={`badge ${TONES.find(([pattern]) => pattern.test(state))?.[1] ?? ''}`}>{state}</span>
}

/** Shows `backticked` words of Dragoman's own hints as code. */
function Hint({ text }: { text: string }): VNode {
  return (
    <p class="muted">{text.split('`').map((part, index) => (index % 2 ? <code key={part}>{part}</code> : part))}</p>
  )
}

export function Notice({
  problem,
  tone = 'bad',
}: {
  problem: Problem | null | undefined
  tone?: 'bad' | 'warn'
}): VNode | null {
  if (!problem) return null

  return (
    <div class={`notice ${tone}`} role="alert">
      <p>
        {problem.file && <code>{problem.line ? `${problem.file}:${problem.line}` : problem.file} </code>}
        {problem.message}
      </p>
      {problem.hint && <Hint text={problem.hint} />}
    </div>
  )
}

export function Empty({ title, hint }: { title: string; hint: string }): VNode {
  return (
    <div class="empty">
      <h2>{title}</h2>
      <Hint text={hint} />
    </div>
  )
}

export function Show<Value>({
  loaded,
  children,
}: {
  loaded: Loaded<Value>
  children: (value: Value) => ComponentChildren
}): VNode {
  const { value, problem } = loaded

  return (
    <>
      {/* The page as a whole says when it is offline. */}
      <Notice problem={problem?.code === UNREACHABLE.code ? undefined : problem} />
      {value === undefined ? !problem && <p class="empty muted">Loading…</p> : children(value)}
    </>
  )
}

export function ActionButton({
  label,
  work,
  primary,
}: {
  label: string
  work: () => Promise<unknown>
  primary?: boolean
}): VNode {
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
      <button ref={button} type="button" class={primary ? 'primary' : ''} aria-busy={busy} onClick={() => run(work)}>
        {label}
      </button>
      <Notice problem={problem} />
    </>
  )
}

export function Table({ headings, children }: { headings: string[]; children: ComponentChildren }): VNode {
  return (
    <div class="card scroll">
      <table>
        <thead>
          <tr>
            {headings.map((heading) => (
              <th key={heading} scope="col">
                {heading}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>{children}</tbody>
      </table>
    </div>
  )
}

export function When({ at }: { at: string }): VNode {
  return (
    <time dateTime={at}>{new Date(at).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'short' })}</time>
  )
}

/** Only shows a stored deadline. The retry itself is the service's. */
export function Countdown({ to }: { to: string }): VNode {
  const [now, setNow] = useState(Date.now())
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), 500)
    return () => clearInterval(timer)
  }, [])

  const leftMs = Date.parse(to) - now
  return (
    <time dateTime={to} title={to}>
      {leftMs > 0 ? `in ${clockTime(leftMs + 999)}` : 'now'}
    </time>
  )
}
