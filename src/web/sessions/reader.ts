// Where a person is in a session, and what their keys and clicks do. The place itself is kept in the address.
import { call, type RouteInput } from '../service/api.js'
import type { Loaded } from '../service/live.js'
import { Signal } from '../service/signal.js'
import { type AddressParameters, address, countIn, setParameters } from '../shell/address.js'
import { draftOf, type TurnDraft, TurnDrafts } from './drafts.js'
import { Player } from './player.js'
import { spanOf } from './timeline.js'
import type { SessionDetails, ShownTurn, TurnSide } from './types.js'

type ShowInput = RouteInput<'sessions/show'>

/** What of the current turn should take the keyboard. With `view`, the turn only comes into view. */
export type FocusRequest = 'row' | 'view' | 'any editor' | TurnSide

const PAGE = 50
/** A jump shows this many turns above the one that was asked for. */
const TURNS_ABOVE = 3
const NO_FILTER = { search: undefined, only: undefined }

export const KIND_LABELS: Record<NonNullable<ShowInput['only']>, string> = {
  doubtful: 'Doubtful',
  untranslated: 'Not translated',
  edited: 'Edited',
}

export class Reader {
  readonly loaded = new Signal<Loaded<SessionDetails>>({})
  readonly focusRequest = new Signal<FocusRequest | undefined>('any editor')
  readonly player = new Player(() => this.session?.recordings ?? [])
  /** By the session's id, which is known once it has loaded. The address may hold its name. */
  #drafts: TurnDrafts | undefined

  constructor(private readonly idOrName: string) {}

  get query(): ShowInput {
    const { language, search, only = '', after } = address.value.parameters

    return {
      session: this.idOrName,
      language: language || undefined,
      search: search?.trim() || undefined,
      only: Object.hasOwn(KIND_LABELS, only) ? (only as ShowInput['only']) : undefined,
      after: this.isFollowing ? undefined : (countIn(after) ?? 0),
      last: this.isFollowing,
      limit: PAGE,
    }
  }

  get session(): SessionDetails | undefined {
    return this.loaded.value.value
  }

  get drafts(): TurnDrafts {
    this.#drafts ??= new TurnDrafts(this.session?.id ?? this.idOrName)
    return this.#drafts
  }

  get isSettled(): boolean {
    return this.loaded.value.version === JSON.stringify(this.query)
  }

  get isFollowing(): boolean {
    return Boolean(address.value.parameters.follow)
  }

  get isFiltered(): boolean {
    return Boolean(this.query.search || this.query.only)
  }

  get current(): ShownTurn | undefined {
    const turns = this.session?.turns ?? []
    const at = countIn(address.value.parameters.at) ?? 0

    return this.isFollowing ? turns.at(-1) : (turns.findLast(({ position }) => position <= at) ?? turns[0])
  }

  receive(loaded: Loaded<SessionDetails>): void {
    const before = this.session
    const { value } = loaded
    this.loaded.value = value && before ? { ...loaded, value: this.#withEditedTurns(before, value) } : loaded
    if (!value) return

    for (const draft of this.drafts.list) {
      const successor = this.successorOf(draft)
      if (successor?.text === draft.read.source) this.drafts.move(draft, successor)
    }
    // Whoever has changed the session's language wants to see the new one.
    if (before && before.selectedLanguage !== value.selectedLanguage) setParameters({ language: undefined })
  }

  /** The turn that has taken the place of a draft's own, as after transcribing again. */
  successorOf({ turnId, read }: TurnDraft): ShownTurn | undefined {
    const { turns = [], turnCount = 0 } = this.session ?? {}
    if (this.isFiltered || !this.isSettled || turns.some(({ id }) => id === turnId)) return undefined

    return turns.find(({ position }) => position === Math.min(read.position, turnCount))
  }

  /** The turns on the screen stay as they are, also when it was following. */
  select({ position }: ShownTurn): void {
    const first = this.session?.turns[0]?.position ?? 1
    setParameters({ at: String(position), ...(this.isFollowing && { follow: undefined, after: String(first - 1) }) })
  }

  move(step: -1 | 1): void {
    const { session, current } = this
    if (!session || !current) return

    const neighbour = session.turns[session.turns.indexOf(current) + step]
    if (neighbour) this.select(neighbour)
    else this.turnPage(step, step < 0 ? current.position - 1 : undefined)
    this.focusRequest.value = 'row'
  }

  turnPage(step: -1 | 1, at?: number): void {
    const after = step < 0 ? this.session?.previous : this.session?.next
    if (typeof after === 'number') this.#show({ after: String(after), at: at?.toString() })
  }

  filter(changed: AddressParameters): void {
    setParameters({ ...changed, after: undefined, at: undefined })
    scrollTo(0, 0)
  }

  showAll(): void {
    this.goToTurn(this.current?.position ?? 1)
  }

  goToTurn(position: number, { keepsFocus = false } = {}): void {
    const at = Math.max(1, Math.min(position, this.session?.turnCount ?? 1))
    const turn = this.isFiltered ? undefined : this.session?.turns.find((one) => one.position === at)

    if (turn) this.select(turn)
    else
      setParameters({ ...NO_FILTER, follow: undefined, after: String(Math.max(0, at - 1 - TURNS_ABOVE)), at: `${at}` })
    this.focusRequest.value = keepsFocus ? 'view' : 'row'
  }

  async goToTime(atMs: number, options?: { keepsFocus: boolean }): Promise<void> {
    // The page's own query meets the same fault, and shows it.
    const found = await call('sessions/show', { session: this.idOrName, atMs, limit: 0 }).catch(() => undefined)
    if (found && address.value.id === this.idOrName) this.goToTurn(found.earlier + 1, options)
  }

  toggleFollowing(): void {
    if (!this.isFollowing) this.#show({ follow: '1', after: undefined, at: undefined })
    else if (this.current) this.select(this.current)
    else setParameters({ follow: undefined })
  }

  edit(side: TurnSide, turn = this.current): void {
    const { session } = this
    if (!session || !turn || (side === 'translation' && session.language === null)) return

    this.select(turn)
    if (!this.drafts.of({ turnId: turn.id, side })) this.drafts.set(draftOf(session, turn, side))
    this.focusRequest.value = side
  }

  open({ read, side }: TurnDraft): void {
    this.goToTurn(read.position)
    this.focusRequest.value = side
  }

  playFrom(turn: ShownTurn): void {
    const span = this.session && spanOf(this.session, turn)
    if (span && turn.recordingId !== null) void this.player.play(span.startMs)
  }

  /** After a pause it goes on, unless the person has moved to another turn since. */
  playOrPause(): void {
    const { atMs, isPlaying } = this.player.playback.value

    if (isPlaying) this.player.pause()
    else if (atMs !== undefined && this.heard === this.current) void this.player.play(atMs)
    else if (this.current) this.playFrom(this.current)
  }

  /** The turn of this page at which the player is. */
  get heard(): ShownTurn | undefined {
    const { session } = this
    const { atMs } = this.player.playback.value
    if (!session || atMs === undefined) return undefined

    const turn = session.turns.findLast((one) => (spanOf(session, one)?.startMs ?? Infinity) <= atMs)
    const mayBeLater = turn && (this.isFiltered || (turn === session.turns.at(-1) && session.next !== null))
    return mayBeLater && atMs >= (spanOf(session, turn)?.endMs ?? 0) ? undefined : turn
  }

  #show(place: AddressParameters): void {
    setParameters({ follow: undefined, ...place })
    this.focusRequest.value = 'row'
  }

  /** A turn must not leave a filter while someone types in it, as it would when its translation arrives. */
  #withEditedTurns(before: SessionDetails, now: SessionDetails): SessionDetails {
    const { current } = this
    const isSameFilter = this.isFiltered && this.isSettled && before.language === now.language
    if (!current || !isSameFilter) return now

    const isEdited = this.drafts.list.some(({ turnId }) => turnId === current.id)
    const isStillShown = now.turns.some(({ position }) => position === current.position)
    if (!isEdited || isStillShown) return now

    return { ...now, turns: [...now.turns, current].sort((a, b) => a.position - b.position) }
  }
}
