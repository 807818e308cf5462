import type { VNode } from 'preact'

const TONES: [RegExp, string][] = [
  [/^(completed?|written|recorded|live|approved)$/, 'good'],
  [/^(running|pending|queued|scheduled|waiting|connecting|machine)$/, 'busy'],
  [/^(unavailable|interrupted|partial|stopped|flagged)$/, 'warn'],
  [/^(failed|blocked|paused|offline|signed out)$/, 'bad'],
]

/** The state gives the colour. `label` is for a state whose name is not for people. */
export function Badge({ state, label = state }: { state: string; label?: string }): VNode {
  return <span class={`badge ${TONES.find(([pattern]) => pattern.test(state))?.[1] ?? ''}`}>{label}</span>
}
