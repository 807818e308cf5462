import type { VNode } from 'preact'
import { useMemo } from 'preact/hooks'
import { count, FilterSelect, leaveField, localeLabel, Pills, SearchField } from '../../parts/index.js'
import type { RouteResult } from '../../service/api.js'
import { type AddressParameters, positionParameters, setParameters, useAddress } from '../../shell/address.js'
import { filterOf } from '../filter.js'
import type { Reviewer } from '../state/reviewer.js'
import type { UnitPage } from '../state/rows.js'
import { STATE_LABELS } from '../units.js'

type Counts = UnitPage['counts']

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
  leaveField()
  focusRequest.value = 'row'
}

export function Filters({ reviewer, choices }: { reviewer: Reviewer; choices?: RouteResult<'review/choices'> }): VNode {
  const { parameters } = useAddress()
  const { locales = [], files = [], branch } = choices ?? {}

  return (
    <>
      <SearchField
        placeholder="Search keys, sources and translations"
        value={parameters.search ?? ''}
        onSearch={(search) => setFilter({ search })}
        onLeave={() => returnToList(reviewer)}
        onFocus={() => {
          reviewer.focusRequest.value = undefined
        }}
      />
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
    <FilterSelect
      label={label}
      value={chosen}
      onChoose={(value) => setFilter({ [name]: value })}
      onLeave={() => returnToList(reviewer)}
    >
      {options}
    </FilterSelect>
  )
}

export function StateFilter({ reviewer, counts }: { reviewer: Reviewer; counts: Counts | undefined }): VNode {
  const chosen = filterOf(useAddress().parameters).states
  const isOffered = STATE_CHOICES.some(([, states]) => states.join() === chosen.join())
  const choices = isOffered
    ? STATE_CHOICES
    : [...STATE_CHOICES, [chosen.map((state) => STATE_LABELS[state]).join(', '), chosen] as const]

  return (
    <Pills
      label="State"
      choices={choices.map(([label, states]) => ({
        label,
        value: states.join(),
        amount: counts && sumOf(counts, states),
      }))}
      chosen={chosen.join()}
      onChoose={(state) => {
        setFilter({ state })
        returnToList(reviewer)
      }}
    />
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
