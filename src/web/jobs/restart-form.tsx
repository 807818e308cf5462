import type { VNode } from 'preact'
import { useLayoutEffect, useRef, useState } from 'preact/hooks'
import type { JobView } from '../../runtime/speech/transcription/operations/views.js'
import { ActionButton, Show } from '../parts/index.js'
import { call } from '../service/api.js'
import { NEVER, useQuery } from '../service/live.js'
import { EngineFields } from './engine-fields.js'

export function RestartForm({ job, onClose }: { job: JobView; onClose(): void }): VNode {
  const [chosen, setChosen] = useState({ model: job.model, language: job.language ?? 'auto' })
  const form = useRef<HTMLFieldSetElement>(null)

  // The button that opened it is gone, and the keyboard goes on from here.
  useLayoutEffect(() => form.current?.focus(), [])

  async function restart(): Promise<void> {
    await call('jobs/restart', { id: job.id, ...chosen, download: true })
    onClose()
  }

  return (
    <fieldset ref={form} class="job-form" aria-label="Another model or language" tabIndex={-1}>
      <Show loaded={useQuery('jobs/choices', {}, { follows: NEVER })}>
        {({ models }) => <EngineFields models={models} chosen={chosen} onChange={setChosen} />}
      </Show>
      <div class="toolbar">
        <ActionButton primary label="Start again" work={restart} />
        <button type="button" onClick={onClose}>
          Back
        </button>
      </div>
    </fieldset>
  )
}
