// Problems of one kind, all of them under their count, each with a link to where it is put right.
import type { VNode } from 'preact'
import type { RunProblem } from '../../runtime/core/run/run.js'
import { count, counted, Hint, LocaleText } from '../parts/index.js'
import { linkToUnits } from '../shell/address.js'
import { useShowMore } from './show-more.js'
import { RunLink } from './wording.js'

/** A fault that `status` finds has a `key`, and its `file` is the output. */
export interface ListedProblem extends RunProblem {
  key?: string
  runId?: string
  /** It lies on the translation branch. */
  publish?: boolean
}

interface ProblemListProps {
  /** What one of them is called, and what several are. */
  names: [one: string, many: string]
  problems: readonly ListedProblem[]
  /** Only the bad ones are unfolded at first. */
  tone?: 'bad' | 'warn'
}

export function ProblemList({ names, problems, tone = 'bad' }: ProblemListProps): VNode | null {
  const { shown, more } = useShowMore(problems)
  if (problems.length === 0) return null

  const title = counted(problems.length, ...names)
  return (
    <details class={`problems card ${tone}`} open={tone === 'bad'}>
      <summary>{title}</summary>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it. */}
      <section aria-label={title} tabIndex={0}>
        <ul>
          {shown.map((problem, index) => (
            <ProblemItem key={index} problem={problem} />
          ))}
        </ul>
        {more}
      </section>
    </details>
  )
}

function ProblemItem({ problem }: { problem: ListedProblem }): VNode {
  const { file, line, message, hint, locale, key, runId, publish: branch } = problem

  return (
    <li>
      <p class="toolbar">
        <code class="spacer">{line ? `${file}:${line}` : file}</code>
        {file && locale && key !== undefined && (
          <a href={linkToUnits({ file, locale, branch, at: { file, locale, key } })}>Open the string</a>
        )}
        {runId && <RunLink id={runId} />}
      </p>
      <p class="text">{message}</p>
      <RejectedTexts problem={problem} />
      {hint && <Hint text={hint} />}
    </li>
  )
}

function RejectedTexts({ problem }: { problem: ListedProblem }): VNode | null {
  const { rejected = [], rejectedCount = 0, output: file, locale, publish: branch } = problem
  if (!file || !locale || rejected.length === 0) return null

  return (
    <>
      {rejected.map(({ key, source, text }) => (
        <div key={key} class="rejected">
          <div>
            <small class="muted">Source</small>
            <LocaleText locale={undefined}>{source}</LocaleText>
          </div>
          <div>
            <small class="muted">Rejected text</small>
            {text ? <LocaleText locale={locale}>{text}</LocaleText> : <p class="muted">The model gave none.</p>}
          </div>
          <a href={linkToUnits({ file, locale, branch, at: { file, locale, key } })}>Translate by hand</a>
        </div>
      ))}
      {rejectedCount > rejected.length && (
        <a href={linkToUnits({ file, locale, branch, state: 'missing,stale' })}>
          and {count(rejectedCount - rejected.length)} more in this file
        </a>
      )}
    </>
  )
}
