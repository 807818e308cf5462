// A run that is under way or waiting: how far it is, what holds it up, and Cancel.
import type { VNode } from 'preact'
import type { RunProgress } from '../../runtime/core/run/run.js'
import { ActionButton, count, counted, toneOfWait, Wait } from '../parts/index.js'
import { call } from '../service/api.js'
import type { ListedRun } from './activity.js'
import { describeSelection, RunLink } from './wording.js'

export function ActiveRun({ run }: { run: ListedRun }): VNode {
  const { id, status, progress, selection, dueAt } = run
  const isScheduled = status === 'scheduled'
  const waiting =
    run.waiting ?? (isScheduled ? { code: '', message: 'An earlier run ended early.', until: dueAt } : undefined)

  return (
    <section class={`active-run card ${toneOfWait(waiting)}`} aria-label="Current run">
      <div class="heading">
        <div class="spacer">
          <h2 aria-live="polite">{isScheduled ? 'Waiting to continue' : stageOf(progress)}</h2>
          <small class="muted">
            <RunLink id={id} /> {describeSelection(selection)}
          </small>
        </div>
        <ActionButton label="Cancel" work={() => call('runs/cancel', { id })} />
      </div>
      {!isScheduled && <Counts progress={progress} />}
      {waiting && <Wait waiting={waiting} next={isScheduled ? 'It continues' : undefined} />}
    </section>
  )
}

function stageOf(progress: RunProgress | undefined): string {
  if (!progress) return 'Preparing'

  const { translated, failed, total } = progress.units
  return translated + failed < total ? 'Translating' : 'Checking and saving'
}

function Counts({ progress }: { progress: RunProgress | undefined }): VNode {
  if (!progress) return <p class="muted">Finding out what has to be translated.</p>

  const { units, files } = progress
  const failed = (amount: number): VNode | false => amount > 0 && <b class="toned bad">, {count(amount)} failed</b>
  // The last tenth is for the files, so that the bar is not full while one can still be turned down.
  const share = (done: number, total: number): number => (total === 0 ? 1 : done / total)
  const whole =
    0.9 * share(units.translated + units.failed, units.total) + 0.1 * share(files.saved + files.failed, files.total)

  return (
    <div>
      <progress value={whole} aria-label="Progress of the run" />
      <p class="toolbar">
        <span class="spacer">
          {count(units.translated)} of {counted(units.total, 'string')} translated{failed(units.failed)}
        </span>
        <span>
          {count(files.saved)} of {counted(files.total, 'file')} saved{failed(files.failed)}
        </span>
      </p>
    </div>
  )
}
