// Nothing is spent before a person has seen what it will take.
import type { VNode } from 'preact'
import { useEffect, useRef } from 'preact/hooks'
import type { Estimate } from '../../runtime/runs/estimate.js'
import { ActionButton, counted, localeLabel, Show } from '../parts/index.js'
import { Figures, formatCost } from '../runs/figures.js'
import { ProblemList } from '../runs/problem-list.js'
import { call } from '../service/api.js'
import { NEVER, useQuery } from '../service/live.js'

interface EstimatePanelProps {
  locale: string | undefined
  /** The branch to publish to. Without one, the working tree is translated. */
  branch: string | undefined
  onClose(): void
}

export function EstimatePanel(props: EstimatePanelProps): VNode {
  // The figures of another selection must not stand beside the button.
  return <SingleEstimate key={`${props.locale} ${props.branch}`} {...props} />
}

function SingleEstimate({ locale, branch, onClose }: EstimatePanelProps): VNode {
  const selection = { locales: locale ? [locale] : [], publish: branch !== undefined }
  const loaded = useQuery('project/estimate', selection, { follows: NEVER })
  const title = useRef<HTMLHeadingElement>(null)

  // Not on the button, where a second Enter would start the run.
  useEffect(() => title.current?.focus(), [])

  async function start(): Promise<void> {
    await call('runs/launch', selection)
    onClose()
  }

  return (
    <section class="card panel" aria-label="Estimate">
      <h2 ref={title} tabIndex={-1}>
        Translate what is missing or outdated{locale && ` in ${localeLabel(locale)}`}
      </h2>
      <Show loaded={loaded}>{(estimate) => <Amounts estimate={estimate} branch={branch} />}</Show>
      <div class="toolbar">
        {loaded.value && <ActionButton label={branch ? 'Start and publish' : 'Start'} work={start} primary />}
        <button type="button" onClick={onClose}>
          Not now
        </button>
      </div>
    </section>
  )
}

function Amounts({ estimate, branch }: { estimate: Estimate; branch: string | undefined }): VNode {
  const { total, locales, untranscribed, displaced } = estimate
  const models = [...new Set(locales.map(({ model }) => model))].join(', ')
  const amounts = {
    Strings: total.units,
    Files: total.files,
    Requests: total.requests,
    'Tokens, about': total.inputTokens + total.outputTokens,
    'Cost, about': formatCost(total.cost),
  }
  const notes = [
    total.requests > 0 ? `They go to ${models}.` : 'No string has to go to a model.',
    untranscribed > 0 && `${counted(untranscribed, 'recording')} must be transcribed first, which is not counted.`,
    branch ? `The result is committed and pushed to ${branch}.` : 'The result is written to your files.',
  ]
  const replaced = displaced.map(({ file, translation }) => ({ code: '', file, message: translation.join('\n') }))

  return (
    <>
      <Figures amounts={amounts} />
      <p class="muted">{notes.filter(Boolean).join(' ')}</p>
      <ProblemList
        names={["person's text will move to the archive", "people's texts will move to the archive"]}
        problems={replaced}
        tone="warn"
      />
    </>
  )
}
