// Where a person is in the list of sessions. The place itself is kept in the address.
import { leaveField } from '../parts/index.js'
import type { RouteInput, RouteResult } from '../service/api.js'
import type { Loaded } from '../service/live.js'
import { Signal } from '../service/signal.js'
import { type AddressParameters, address, countIn, goTo, linkTo, setParameters } from '../shell/address.js'
import type { ListedSession } from './types.js'

type ListInput = RouteInput<'sessions/list'>

const PAGE = 50
/** In place of an id, for a page that has not loaded yet. */
const LAST_ON_PAGE = 'last'

export const STATE_FILTERS: { value: string; label: string; states?: ListInput['states'] }[] = [
  { value: '', label: 'All' },
  { value: 'failed', label: 'Translation failed', states: ['blocked', 'retry_wait'] },
  { value: 'active', label: 'Translating', states: ['pending', 'running'] },
  { value: 'translated', label: 'Translated', states: ['completed'] },
  { value: 'stopped', label: 'Stopped', states: ['cancelled', 'disabled'] },
]

export class SessionList {
  readonly loaded = new Signal<Loaded<RouteResult<'sessions/list'>>>({})
  /** Whether the current session should take the keyboard and come into view. */
  readonly wantsFocus = new Signal(true)

  get query(): ListInput & { offset: number } {
    const { search, state, skip } = address.value.parameters
    const states = STATE_FILTERS.find(({ value }) => value === state)?.states

    return { search: search?.trim() || undefined, states, offset: countIn(skip) ?? 0, limit: PAGE }
  }

  get isSettled(): boolean {
    return this.loaded.value.version === JSON.stringify(this.query)
  }

  get sessions(): ListedSession[] {
    return this.loaded.value.value?.sessions ?? []
  }

  get current(): ListedSession | undefined {
    const { at } = address.value.parameters
    return this.sessions.find(({ id }) => id === at) ?? this.sessions.at(at === LAST_ON_PAGE ? -1 : 0)
  }

  select({ id }: ListedSession): void {
    setParameters({ at: id })
  }

  move(step: -1 | 1): void {
    const { sessions, current } = this
    const neighbour = current && sessions[sessions.indexOf(current) + step]

    if (neighbour) this.select(neighbour)
    else this.turnPage(step, step < 0 ? LAST_ON_PAGE : undefined)
    this.wantsFocus.value = true
  }

  turnPage(step: -1 | 1, at?: string): void {
    const { offset } = this.query
    if (step < 0 ? offset === 0 : !this.loaded.value.value?.more) return

    const skip = offset + step * PAGE
    setParameters({ skip: skip > 0 ? String(skip) : undefined, at })
    this.takeKeyboard()
  }

  /** While the rows load, Enter must wait for them rather than follow the link of an old one. */
  takeKeyboard(): void {
    leaveField()
    this.wantsFocus.value = true
  }

  filter(changed: AddressParameters): void {
    setParameters({ ...changed, skip: undefined, at: undefined })
  }

  /** A session that was found by what is said in it opens at those turns. */
  linkTo({ id, name, title, tags }: ListedSession): string {
    const { search = '' } = this.query
    const isNamed = [name, title, ...tags].join('\n').toLowerCase().includes(search.toLowerCase())

    return linkTo(`sessions/${id}`, { search: isNamed ? undefined : search })
  }

  open(session = this.current): void {
    if (!session) return

    this.select(session)
    goTo(this.linkTo(session))
  }
}
