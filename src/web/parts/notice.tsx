import type { ComponentChildren, VNode } from 'preact'
import type { Problem } from '../../runtime/contracts/index.js'
import { isConnectionProblem } from '../service/api.js'
import type { Loaded } from '../service/live.js'

/** Up to the first colon outside backticks. What follows may be a user's text, as in "It was: …". */
const OWN_WORDS = /^(?:`[^`]*`|(?!: )[^`])*/

/** Shows `backticked` words of Dragoman's own hints as code. */
export function Hint({ text }: { text: string }): VNode {
  const [own = ''] = OWN_WORDS.exec(text) ?? []

  return (
    <p class="muted">
      {own.split('`').map((part, index) => (index % 2 ? <code key={part}>{part}</code> : part))}
      {text.slice(own.length)}
    </p>
  )
}

interface NoticeProps {
  problem: Omit<Problem, 'code'> | null | undefined
  tone?: 'bad' | 'warn' | 'busy' | 'good'
  /** The cure: buttons and links. */
  children?: ComponentChildren
}

export function Notice({ problem, tone = 'bad', children }: NoticeProps): VNode | null {
  if (!problem) return null

  return (
    <div class={`notice ${tone}`} role={tone === 'bad' || tone === 'warn' ? 'alert' : 'status'}>
      <p>
        {problem.file && <code>{problem.line ? `${problem.file}:${problem.line}` : problem.file} </code>}
        {problem.message}
      </p>
      {problem.hint && <Hint text={problem.hint} />}
      {children && <div class="toolbar">{children}</div>}
    </div>
  )
}

export function Notices({ problems = [], tone }: { problems?: Problem[]; tone?: NoticeProps['tone'] }): VNode {
  return (
    <>
      {problems.map((problem) => (
        <Notice key={JSON.stringify(problem)} problem={problem} tone={tone} />
      ))}
    </>
  )
}

export function Empty({ title, hint, children }: { title: string; hint: string; children?: ComponentChildren }): VNode {
  return (
    <div class="empty">
      <h2>{title}</h2>
      <Hint text={hint} />
      {children}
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
      {/* The page as a whole says when it has no connection. */}
      <Notice problem={problem && !isConnectionProblem(problem) ? problem : undefined} />
      {value === undefined ? !problem && <p class="empty muted">Loading…</p> : children(value)}
    </>
  )
}
