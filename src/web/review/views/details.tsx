// What helps to judge the current unit.
import type { ComponentChildren, VNode } from 'preact'
import { useEffect, useState } from 'preact/hooks'
import type { UnitDetails } from '../../../runtime/runs/review/schemas.js'
import { localeLabel, Notice } from '../../parts/index.js'
import { isConnectionProblem } from '../../service/api.js'
import { useQuery } from '../../service/live.js'
import type { UnitDraft } from '../state/drafts.js'
import { canRestore, type Reviewer } from '../state/reviewer.js'
import { editableForms, formsOf, idOf, isSameText, keyLabel, placeOf, type UnitView } from '../units.js'
import { isWide } from './screen-width.js'
import { StateBadge } from './state-badge.js'
import { Difference, Forms } from './unit-text.js'

interface DetailsProps {
  reviewer: Reviewer
  unit: UnitView
}

/** A unit that the reviewer only passes on the way is not asked about. */
const DWELL_MS = 120
const AUTHORS: Record<string, string> = { person: 'a person', copy: 'copying the source', pseudo: 'the pseudo-locale' }

export function Details(props: DetailsProps): VNode {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, which the keyboard must be able to do
    <aside class="details" aria-label="About this string" tabIndex={0}>
      <DetailsOfUnit key={`${idOf(props.unit)} ${props.unit.version}`} {...props} />
    </aside>
  )
}

function DetailsOfUnit({ reviewer, unit }: DetailsProps): VNode {
  const [hasDwelt, setHasDwelt] = useState(false)
  useEffect(() => {
    const timer = setTimeout(() => setHasDwelt(true), DWELL_MS)
    return () => clearTimeout(timer)
  }, [])

  const input = hasDwelt ? { ...placeOf(unit), publish: reviewer.publish, offline: true } : undefined
  const { value: details, problem } = useQuery('review/show', input, { isCostly: true })
  const isToldElsewhere = problem && (isConnectionProblem(problem) || problem.code === 'UNIT_NOT_FOUND')

  return (
    <>
      <Facts unit={unit} details={details} draft={reviewer.decisions.openDraftOf(unit)} />
      <Notice problem={isToldElsewhere ? undefined : problem} />
      {details?.findings.map(({ message, severity }) => (
        <Notice key={message} problem={{ message }} tone={severity === 'error' ? 'bad' : 'warn'} />
      ))}
      <Earlier unit={unit} earlier={unit.earlier ?? details?.earlier} />
      {details && <Similar reviewer={reviewer} unit={unit} similar={details.similar} />}
      {details && <OtherLocales reviewer={reviewer} unit={unit} others={details.otherLocales} />}
    </>
  )
}

/** A long one starts folded where it would push the next rows out of view. */
function Part({ title, isLong, children }: { title: string; isLong?: boolean; children: ComponentChildren }): VNode {
  return (
    <details open={!isLong || isWide.value}>
      <summary>{title}</summary>
      <div class="examples">{children}</div>
    </details>
  )
}

function Facts({ unit, details, draft }: { unit: UnitView; details?: UnitDetails; draft?: UnitDraft }): VNode {
  const forms = draft?.kind === 'edit' ? draft.texts : formsOf(unit.translation)
  const length = Math.max(0, ...forms.map((form) => [...form].length))
  const facts = {
    Key: keyLabel(unit) && <code>{keyLabel(unit)}</code>,
    Source: <code>{[unit.sourceFile, details?.sourceLine].filter(Boolean).join(':')}</code>,
    'Written by': unit.author && (AUTHORS[unit.author] ?? unit.author),
    Context: details?.context !== keyLabel(unit) && details?.context,
    Length: details?.maxLength && `${length} of ${details.maxLength} characters at most`,
  }

  return (
    <dl>
      {Object.entries(facts)
        .filter(([, value]) => value)
        .map(([name, value]) => (
          <div key={name}>
            <dt class="muted">{name}</dt>
            <dd>{value}</dd>
          </div>
        ))}
    </dl>
  )
}

function Earlier({ unit, earlier }: { unit: UnitView; earlier: UnitDetails['earlier'] }): VNode | null {
  if (!earlier) return null

  return (
    <>
      {earlier.source && !isSameText(earlier.source, unit.source) && (
        <Part title="How the source changed">
          <Difference before={earlier.source} after={unit.source} locale={unit.sourceLocale} />
        </Part>
      )}
      {!isSameText(earlier.translation, unit.translation) && (
        <Part title="How the translation changed">
          <Difference before={earlier.translation} after={unit.translation} locale={unit.locale} />
        </Part>
      )}
    </>
  )
}

function Similar({ reviewer, unit, similar }: DetailsProps & { similar: UnitDetails['similar'] }): VNode | null {
  if (similar.length === 0) return null

  return (
    <Part title="Similar translations" isLong>
      {similar.map(({ source, translation }) => (
        <div key={`${source} ${translation}`} class="example">
          <div class="muted">
            <Forms text={source} locale={unit.sourceLocale} variables={unit.variables} />
          </div>
          <button
            type="button"
            title="Put it in the editor"
            onClick={() => reviewer.edit(editableForms(unit).with(0, translation))}
          >
            Use
          </button>
          <Forms text={translation} locale={unit.locale} variables={unit.variables} />
        </div>
      ))}
    </Part>
  )
}

function OtherLocales({ reviewer, unit, others }: DetailsProps & { others: UnitView[] }): VNode | null {
  const translated = others.filter(({ translation }) => translation !== undefined)
  const restorable = others.map((other) => reviewer.decisions.expected(other)).filter(canRestore)
  if (translated.length === 0) return null

  function restoreAll(): void {
    for (const other of restorable) reviewer.decisions.send({ kind: 'restore', unit: other })
    reviewer.restore()
  }

  return (
    <Part title="Other locales" isLong>
      {canRestore(unit) && restorable.length > 0 && (
        <button type="button" onClick={({ detail }) => detail <= 1 && restoreAll()}>
          Restore in all {restorable.length + 1} locales
        </button>
      )}
      {translated.map((other) => (
        <div key={other.locale} class="example">
          <small class="muted">{localeLabel(other.locale)}</small>
          {(other.state !== 'approved' || other.error) && <StateBadge unit={other} />}
          <Forms text={other.translation} locale={other.locale} variables={other.variables} />
        </div>
      ))}
    </Part>
  )
}
