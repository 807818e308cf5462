import type { VNode } from 'preact'
import type { RunStatus, Selection } from '../../runtime/core/run/run.js'
import { Badge } from '../parts/index.js'
import { linkTo } from '../shell/address.js'

const STATUS_LABELS: Partial<Record<RunStatus, string>> = {
  scheduled: 'waiting',
  unavailable: 'provider unavailable',
  superseded: 'taken over by a later run',
}

export function StatusBadge({ status }: { status: RunStatus }): VNode {
  return <Badge state={status} label={STATUS_LABELS[status]} />
}

export function RunLink({ id }: { id: string }): VNode {
  return <a href={linkTo(`runs/${id}`)}>Run {id}</a>
}

/** What a run was asked to do. Empty for the whole project in the working tree. */
export function describeSelection({ paths, locales, model, refresh, publish, branches }: Selection): string {
  const parts = [
    paths.map((path) => path || '.').join(', '),
    locales.length > 0 && `into ${locales.join(', ')}`,
    model && `with ${model}`,
    refresh && 'redoing older translations',
    publish && `for ${branches?.branch ?? 'the translation branch'}`,
  ]
  return parts.filter(Boolean).join(' · ')
}
