import type { VNode } from 'preact'
import { useEffect, useLayoutEffect, useMemo, useRef } from 'preact/hooks'
import { count, isComposing, localeLabel } from '../../parts/index.js'
import type { RouteResult } from '../../service/api.js'
import { type AddressParameters, address, positionParameters, setParameters, useAddress } from '../../shell/address.js'
import { filterOf } from '../filter.js'
import { SEARCH_FIELD } from '../keyboard/shortcuts.js'
import type { Reviewer } from '../state/reviewer.js'
import type { UnitPage } from '../state/rows.js'
import { STATE_LABELS } from '../units.js'

type Counts = UnitPage['counts']

const TYPING_PAUSE_MS = 250
const STATE_CHOICES: [label: string, states: (keyof Counts)[]][] = [
  ['All', []],
  ['To review', ['flagged', 'machine']],
  ...(['flagged', 'stale', 'missing', 'approved'] as const).map((state): [string, (keyof Counts)[]] => [
    STATE_LABELS[state],
    [state],
  ]),
]

function setFilter(changed: AddressParameters): void {
  setParameters({ ...changed, ...positionParameters(undefined) })
}

function returnToList({ focusRequest }: Reviewer): void {
  ;(document.activeElement as HTMLElement | null)?.blur()
  focusRequest.value = 'row'
}

export function Filters({ reviewer, choices }: { reviewer: Reviewer; choices?: RouteResult<'review/choices'> }): VNode {
  const { parameters } = useAddress()
  const { locales = [], files = [], branch } = choices ?? {}

  return (
    <>
      <Search reviewer={reviewer} search={parameters.search ?? ''} />
      <Choice
        reviewer={reviewer}
        name="locale"
        label="Locale"
        none="All locales"
        values={locales}
        labelOf={localeLabel}
      />
      <Choice reviewer={reviewer} name="file" label="File" none="All files" values={files} labelOf={fileLabel} />
      {(branch || parameters.branch) && (
        <Choice
          reviewer={reviewer}
          name="branch"
          label="Where"
          none="Working tree"
          values={['1']}
          labelOf={() => `Branch ${branch ?? 'of translations'}`}
        />
      )}
    </>
  )
}

function fileLabel(value: string): string {
  const [first = '', ...others] = value.split('\n')
  return others.length > 0 ? `${first} and ${others.length} more` : first
}

interface ChoiceProps {
  reviewer: Reviewer
  /** Of its parameter in the address. */
  name: string
  label: string
  none: string
  values: string[]
  labelOf(value: string): string
}

function Choice({ reviewer, name, label, none, values, labelOf }: ChoiceProps): VNode {
  const chosen = useAddress().parameters[name] ?? ''
  const isByPointer = useRef(false)
  // A project may have thousands of files, and the screen is drawn with each key.
  const options = useMemo(
    () =>
      [...new Set(['', ...values, chosen])].map((value) => (
        <option key={value} value={value}>
          {value ? labelOf(value) : none}
        </option>
      )),
    [values, chosen],
  )

  return (
    <select
      aria-label={label}
      value={chosen}
      onPointerDown={() => {
        isByPointer.current = true
      }}
      onKeyDown={({ key }) => {
        isByPointer.current = false
        if (key === 'Escape') returnToList(reviewer)
      }}
      onChange={({ currentTarget }) => {
        setFilter({ [name]: currentTarget.value })
        // Otherwise the next shortcut would pick the option that begins with its letter.
        if (isByPointer.current) returnToList(reviewer)
      }}
    >
      {options}
    </select>
  )
}

function Search({ reviewer, search }: { reviewer: Reviewer; search: string }): VNode {
  const field = useRef<HTMLInputElement>(null)
  const timer = useRef<ReturnType<typeof setTimeout> | undefined>(undefined)

  useEffect(() => () => clearTimeout(timer.current), [])
  useLayoutEffect(() => {
    if (field.current && field.current.value !== search) field.current.value = search
  }, [search])

  function apply(): void {
    clearTimeout(timer.current)
    const typed = field.current?.value
    if (typed !== undefined && typed !== (address.value.parameters.search ?? '')) setFilter({ search: typed })
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (isComposing(event) || !['Enter', 'Escape', 'ArrowDown'].includes(event.key)) return

    event.preventDefault()
    apply()
    returnToList(reviewer)
  }

  return (
    <input
      ref={field}
      id={SEARCH_FIELD}
      type="search"
      dir="auto"
      placeholder="Search keys, sources and translations"
      aria-label="Search"
      onKeyDown={onKeyDown}
      onFocus={() => {
        reviewer.focusRequest.value = undefined
      }}
      onInput={() => {
        clearTimeout(timer.current)
        timer.current = setTimeout(apply, TYPING_PAUSE_MS)
      }}
    />
  )
}

export function StateFilter({ reviewer, counts }: { reviewer: Reviewer; counts: Counts | undefined }): VNode {
  const chosen = filterOf(useAddress().parameters).states
  const isOffered = STATE_CHOICES.some(([, states]) => states.join() === chosen.join())
  const choices = isOffered
    ? STATE_CHOICES
    : [...STATE_CHOICES, [chosen.map((state) => STATE_LABELS[state]).join(', '), chosen] as const]

  return (
    <fieldset class="states" aria-label="State">
      {choices.map(([label, states]) => (
        <button
          key={label}
          type="button"
          aria-pressed={states.join() === chosen.join()}
          onClick={() => {
            setFilter({ state: states.join() })
            returnToList(reviewer)
          }}
        >
          {label} {counts && <span>{count(sumOf(counts, states))}</span>}
        </button>
      ))}
    </fieldset>
  )
}

/** No states stand for all of them. */
function sumOf(counts: Counts, states: readonly string[]): number {
  const counted = Object.entries(counts).filter(([state]) => states.length === 0 || states.includes(state))
  return counted.reduce((sum, [, amount]) => sum + amount, 0)
}

export function Progress({ counts }: { counts: Counts }): VNode {
  const all = sumOf(counts, [])

  return (
    <div class="review-progress">
      <small class="muted">
        {count(counts.approved)} of {count(all)} approved
      </small>
      <progress value={counts.approved} max={all || 1} aria-label="Approved" />
    </div>
  )
}
