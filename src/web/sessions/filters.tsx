import type { VNode } from 'preact'
import {
  count,
  counted,
  FilterSelect,
  isComposing,
  leaveField,
  localeLabel,
  Pills,
  SearchField,
} from '../parts/index.js'
import { countIn, setParameters, useAddress } from '../shell/address.js'
import { KIND_LABELS, type Reader } from './reader.js'
import { JUMP_FIELD } from './shortcuts.js'
import { hasTimes, momentIn } from './timeline.js'
import type { SessionDetails } from './types.js'

interface FiltersProps {
  reader: Reader
  session: SessionDetails
}

function returnToList({ focusRequest }: Reader): void {
  leaveField()
  focusRequest.value = 'row'
}

export function TurnFilters({ reader, session }: FiltersProps): VNode {
  const { search = '' } = useAddress().parameters
  const kinds = Object.entries(KIND_LABELS).filter(([kind]) => kind !== 'untranslated' || session.language)

  return (
    <div class="list-bar">
      <search class="toolbar">
        <SearchField
          placeholder="Search turns, speakers and translations"
          value={search}
          onSearch={(typed) => reader.filter({ search: typed })}
          onLeave={() => returnToList(reader)}
          onFocus={() => {
            reader.focusRequest.value = undefined
          }}
        />
        <JumpField reader={reader} session={session} />
        <LanguageChoice reader={reader} session={session} />
      </search>
      <div class="toolbar">
        <Pills
          label="Turns to show"
          choices={[{ value: '', label: 'All' }, ...kinds.map(([value, label]) => ({ value, label }))]}
          chosen={reader.query.only ?? ''}
          onChoose={(only) => {
            reader.filter({ only })
            returnToList(reader)
          }}
        />
        {/* This bar stays in view when the state at the top does not. */}
        {session.metadata.translation_error && (
          <button type="button" class="link bad reason" onClick={() => scrollTo(0, 0)}>
            Why translation stopped
          </button>
        )}
        {reader.isFiltered && (
          <small class="muted" role="status">
            {reader.isSettled && `${count(session.found)} of ${counted(session.turnCount, 'turn')}`}
          </small>
        )}
      </div>
    </div>
  )
}

function JumpField({ reader, session }: FiltersProps): VNode {
  const isTimed = hasTimes(session)

  function onKeyDown(event: KeyboardEvent): void {
    const field = event.currentTarget as HTMLInputElement
    if (event.key === 'Escape') returnToList(reader)
    if (event.key !== 'Enter' || isComposing(event)) return

    event.preventDefault()
    const typed = field.value.trim()
    const atMs = momentIn(typed)
    const position = countIn(typed.replace(',', ''))

    if (atMs !== undefined && isTimed) {
      void reader.goToTime(atMs)
    } else if (position !== undefined) {
      reader.goToTurn(position)
    } else {
      field.setCustomValidity(`Type ${isTimed ? 'a time such as 12:30, or ' : ''}the number of a turn.`)
      field.reportValidity()
    }
  }

  return (
    <input
      id={JUMP_FIELD}
      enterkeyhint="go"
      autocomplete="off"
      aria-label="Go to a time or a turn"
      placeholder={isTimed ? 'Go to 12:30' : 'Go to turn'}
      onKeyDown={onKeyDown}
      onInput={({ currentTarget }) => currentTarget.setCustomValidity('')}
    />
  )
}

function LanguageChoice({ reader, session }: FiltersProps): VNode | null {
  const { selectedLanguage, language, tracks } = session
  // The selected language has no track until its first pass.
  const named = [selectedLanguage, ...tracks.map((track) => track.language), language]
  const languages = [...new Set(named)].filter((one) => one !== null)
  if (languages.length < 2) return null

  return (
    <FilterSelect
      label="Translation"
      value={reader.query.language ?? selectedLanguage ?? ''}
      onChoose={(chosen) => setParameters({ language: chosen === selectedLanguage ? undefined : chosen })}
      onLeave={() => returnToList(reader)}
    >
      {languages.map((one) => (
        <option key={one} value={one}>
          {localeLabel(one)}
        </option>
      ))}
    </FilterSelect>
  )
}
