// The part of the list that is on the page: the units around the current one, kept up to date.
import { call, problemOf, type RouteResult } from '../../service/api.js'
import { keepLoading, type Loaded } from '../../service/live.js'
import { Signal } from '../../service/signal.js'
import { address, positionParameters, setParameters } from '../../shell/address.js'
import { filterOf, positionOf } from '../filter.js'
import { idOf, placeOf, type UnitPlace, type UnitView } from '../units.js'

export interface UnitPage extends RouteResult<'review/list'> {
  /** The filter that it answers. */
  filterText: string
  /** The id of the current unit, once the project has lost it. Its row stays, as someone may be typing there. */
  gone?: string
}

const PAGE_SIZE = 120
/** The page moves along when the current unit is this near its edge. */
const MARGIN = 25
/** In between, the translation branch is read as it was last fetched or pushed. */
const FETCH_EVERY_MS = 60_000

const currentFilterText = (): string => JSON.stringify(filterOf(address.value.parameters))
const position = (): UnitPlace | undefined => positionOf(address.value.parameters)

export class UnitRows {
  readonly loaded = new Signal<Loaded<UnitPage>>({})

  /** The page is centred on it. It changes only near an edge, so that rows hold still. */
  #centre = position()
  #filterText = currentFilterText()
  /** A move past the page's edge, which is made when the next page has come. */
  #waitingStep = 0
  #latestRequest = 0
  #fetchedAt = 0
  #answeredSinceRequest: UnitView[] = []

  /** Returns the function that stops it. */
  follow(answered: Signal<UnitView | undefined>): () => void {
    const stops = [
      keepLoading(() => this.#load(), { isCostly: true }),
      address.subscribe(() => address.value.screen === 'review' && this.#followAddress()),
      answered.subscribe(() => answered.value && this.#replace(answered.value)),
    ]

    return () => {
      this.#latestRequest++
      for (const stop of stops) stop()
    }
  }

  get units(): UnitView[] {
    return this.loaded.value.value?.units ?? []
  }

  get index(): number {
    return indexOf(position(), this.units)
  }

  get isAtStart(): boolean {
    return this.index <= 0 && !this.#hasMore(-1)
  }

  /** Whether the page answers the address. Until then, nobody knows which unit a key is meant for. */
  get isSettled(): boolean {
    const isAnswered = this.loaded.value.value?.filterText === currentFilterText()
    return isAnswered && this.#waitingStep === 0 && (this.index >= 0 || this.units.length === 0)
  }

  select(place: UnitPlace | undefined): void {
    setParameters(positionParameters(place))
  }

  move(step: 1 | -1): void {
    const next = this.units[this.index + step]

    if (next) {
      this.select(next)
    } else if (this.#hasMore(step)) {
      this.#waitingStep = step
      this.#centreOnPosition()
    }
  }

  #hasMore(step: 1 | -1): boolean {
    const { offset = 0, total = 0 } = this.loaded.value.value ?? {}
    return step < 0 ? offset > 0 : offset + this.units.length < total
  }

  #followAddress(): void {
    const { index, units } = this
    const isNewFilter = this.#filterText !== currentFilterText()
    const isNearEdge = (index < MARGIN && this.#hasMore(-1)) || (index >= units.length - MARGIN && this.#hasMore(1))
    const isAskedFor = Math.abs(indexOf(this.#centre, units) - index) < MARGIN

    this.#filterText = currentFilterText()
    if (isNewFilter) this.#waitingStep = 0

    if (!isNewFilter && !position() && units[0] && this.loaded.value.value?.offset === 0) this.select(units[0])
    else if (isNewFilter || (index < 0 && units.length > 0) || (isNearEdge && !isAskedFor)) this.#centreOnPosition()
  }

  #centreOnPosition(): void {
    this.#centre = position()
    void this.#load()
  }

  async #load(): Promise<void> {
    const request = ++this.#latestRequest
    const filterText = this.#filterText
    const around = this.#centre
    const shown = this.loaded.value.value?.filterText === filterText ? this.loaded.value.value : undefined
    const offline = Date.now() - this.#fetchedAt < FETCH_EVERY_MS

    this.#answeredSinceRequest = []
    if (!offline) this.#fetchedAt = Date.now()

    const answer = await call('review/list', {
      ...filterOf(address.value.parameters),
      offline,
      order: 'file',
      limit: PAGE_SIZE,
      offset: around && shown?.offset,
      around,
      // A row stays when an action takes it out of the filter.
      keep: [...(shown?.units ?? []), ...(around ? [around] : [])].map(placeOf),
    }).catch(problemOf)
    if (request !== this.#latestRequest) return

    if ('code' in answer) {
      this.#waitingStep = 0
      this.loaded.value = { value: this.loaded.value.value, problem: answer }
    } else {
      this.#show(this.#answeredSinceRequest.reduce(withUnit, { ...answer, filterText }), Boolean(shown))
    }
  }

  #show(page: UnitPage, isSameFilter: boolean): void {
    const { index } = this
    const place = position()
    const isAbsent = place !== undefined && indexOf(place, page.units) < 0

    // It may only be outside this page.
    if (isAbsent && indexOf(this.#centre, [place]) < 0) {
      this.#centreOnPosition()
      return
    }

    const lost = isAbsent && isSameFilter ? this.units[index] : undefined
    const value = lost ? { ...page, units: page.units.toSpliced(index, 0, lost), gone: idOf(lost) } : page
    const next = value.units[Math.max(0, indexOf(place, value.units) + this.#waitingStep)]

    this.#waitingStep = 0
    this.loaded.value = { value }
    if (next && indexOf(place, [next]) < 0) this.select(next)
  }

  #replace(unit: UnitView): void {
    const { value, problem } = this.loaded.value

    // A list that is on its way may have been read before this unit changed.
    this.#answeredSinceRequest.push(unit)
    if (value) this.loaded.value = { value: withUnit(value, unit), problem }
  }
}

function indexOf(place: UnitPlace | undefined, units: UnitPlace[]): number {
  return units.findIndex(
    ({ file, locale, key }) => key === place?.key && locale === place.locale && file === place.file,
  )
}

/** The page with a unit's new version in its row, and in the counts. */
export function withUnit(page: UnitPage, unit: UnitView): UnitPage {
  const index = indexOf(unit, page.units)
  const earlier = page.units[index]
  if (!earlier || earlier === unit) return page

  const counts = { ...page.counts }
  counts[earlier.state]--
  counts[unit.state]++
  return { ...page, counts, units: page.units.with(index, unit) }
}
