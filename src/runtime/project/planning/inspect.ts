// Reads one target's files, and decides about each of its units.
import { posix } from 'node:path'
import {
  DragomanError,
  type Format,
  LIMITS,
  languageOf,
  type Pair,
  type ProviderEntry,
  type Reading,
  type Unit,
} from '../../contracts/index.js'
import { getOrCreate } from '../../core/collections.js'
import { decodeText, type TextStyle } from '../../core/files/text.js'
import type { Destination } from '../delivery/destination.js'
import {
  formatLock,
  hashInput,
  hashNote,
  hashTranslation,
  Lock,
  type LockEntry,
  lockedModelName,
  lockTextOf,
  parseLock,
  salvageLock,
} from '../locks/lockfile.js'
import { type Target, unitsFile } from '../targets/target.js'
import { type Circumstances, type Decision, decide, type Identity, isCopyOfSource } from './decide.js'

export interface ParsedFile {
  bytes: Buffer
  parsed: unknown
  style: TextStyle
  isEmpty: boolean
}

export interface InspectedUnit {
  unit: Unit
  identity: Identity
  decision: Decision
}

export interface Inspection {
  target: Target
  format: Format
  source: ParsedFile
  output: ParsedFile | undefined
  pair: Pair<unknown>
  reading: Reading
  lock: Lock
  /** As the destination has it, with LF line ends. */
  lockText: string | undefined
  units: InspectedUnit[]
  /** Whether the reading depends on where other sources are translated to. */
  linksToOthers: boolean
}

export interface Counts {
  units: number
  translated: number
  missing: number
  stale: number
}

export interface Tally extends Counts {
  /** Made by another model or under other guidance. */
  refreshable: number
}

type Files = Pick<Destination, 'read' | 'readDeletedLock'>

export class Inspector {
  readonly #files: Files
  readonly #providers: readonly ProviderEntry[]
  readonly #refresh: boolean
  /** A source is parsed once for all its locales. */
  readonly #sources = new Map<string, ParsedFile>()
  readonly #strayLocks = new Map<string, Lock>()

  constructor(files: Files, providers: readonly ProviderEntry[], refresh = false) {
    this.#files = files
    this.#providers = providers
    this.#refresh = refresh
  }

  /** Throws a `DragomanError` that names the file when one cannot be read. */
  async inspect(target: Target): Promise<Inspection> {
    const format = await target.format.load()
    const source = inFile(target.source, () => this.#readSource(target, format))
    const output =
      target.output === target.source ? source : inFile(target.output, () => this.#readOutput(target, format))

    const lockText = lockTextOf(inFile(target.lock, () => this.#files.read(target.lock)))
    const files = { target, format, source, output }
    const lock = lockText === undefined ? output && this.#lostLock(files) : parseLock(lockText, target.lock)

    return { ...this.examine(files, lock), lockText }
  }

  /** Decides about files that are already parsed. `recorded` is undefined when there is no lockfile. */
  examine(
    files: Pick<Inspection, 'target' | 'format' | 'source' | 'output'>,
    recorded: Lock | undefined,
  ): Omit<Inspection, 'lockText'> {
    const { target, format, source, output } = files
    const { locale, catalog, policy } = target
    const lock = recorded ?? new Lock()
    let linksToOthers = false
    const pair = {
      source: source.parsed,
      target: output?.parsed,
      targetPath: target.output,
      outputOf(path: string) {
        linksToOthers = true
        return target.neighbours.outputOf(path)
      },
      sourceLocale: policy.brief.sourceLocale,
      locale,
      locked: lock,
      catalog,
    }
    const found = inFile(target.output, () => format.read(pair))
    // A failed export leaves an empty file, which is no reason to drop every translation.
    const wouldLoseAll = source.isEmpty && found.orphans.some(({ retired }) => !retired)
    const reading = wouldLoseAll ? { ...found, doubt: 'the source is empty.' } : found

    const circumstances: Circumstances = {
      model: policy.model && lockedModelName(policy.model.id),
      modelIsPseudo: this.isPseudo(target),
      guidance: policy.guidanceId,
      refresh: this.#refresh,
      wasPersons: recorded && personsDraftFinder(recorded, reading.units),
      wasPseudo: ({ forms }) =>
        lock.idsTranslatedAs(forms).some((id) => lock.entriesOf(id).some(({ author }) => author.kind === 'pseudo')),
      outputIsCopy: !recorded && languageOf(locale) !== languageOf(pair.sourceLocale) && isMostlyCopy(reading.units),
    }

    const units = reading.units.map((unit): InspectedUnit => {
      assertWithinLimits(unit, unitsFile(target, output !== undefined))
      const identity = { id: lock.idOf(unit.key), input: hashInput(unit), note: hashNote(unit) }
      const known = unit.formerId
        ? [...lock.entriesOf(unit.formerId), ...lock.entriesOf(identity.id)]
        : lock.entriesOf(identity.id)

      return { unit, identity, decision: decide(unit, identity, known, circumstances) }
    })
    return { target, format, source, output, pair, reading, lock, units, linksToOthers }
  }

  isPseudo({ policy }: Target): boolean {
    const name = policy.model?.id.split('/')[0]
    return this.#providers.find((entry) => entry.name === name)?.pseudo ?? false
  }

  /** For an output with no lockfile: the one that was deleted, or that a renaming left behind. */
  #lostLock(files: Pick<Inspection, 'target' | 'format' | 'source' | 'output'>): Lock | undefined {
    const { lock: path, neighbours } = files.target
    const deleted = this.#files.readDeletedLock(path)
    if (deleted) return salvageLock(deleted.toString())

    const strays = neighbours.strayLocks()
    if (strays.length === 0) return undefined

    const respelt = strays.find((stray) => posix.dirname(stray) === posix.dirname(path))
    if (respelt) return this.#strayLock(respelt)

    const texts = this.examine(files, undefined).units.flatMap(({ unit }) =>
      unit.translation && !unit.verbatim ? [unit.translation.forms] : [],
    )
    return strays
      .map((stray) => this.#strayLock(stray))
      .find((lock) => texts.filter((forms) => lock.idsTranslatedAs(forms).length > 0).length * 2 > texts.length)
  }

  #strayLock(path: string): Lock {
    return getOrCreate(this.#strayLocks, path, () => salvageLock(String(this.#files.read(path) ?? '')))
  }

  #readSource(target: Target, format: Format): ParsedFile {
    const bytes = this.#files.read(target.source)
    if (!bytes)
      throw new DragomanError('SOURCE_MISSING', 'The source does not exist.', { hint: 'Run the command again.' })

    const key = `${target.format.name} ${target.source}`
    const cached = this.#sources.get(key)
    if (cached?.bytes.equals(bytes)) return cached

    const source = parseFile(format, bytes, target.source, target.policy.brief.sourceLocale)
    // A catalog that is its own source serves one locale.
    if (!target.catalog || target.source !== target.output) this.#sources.set(key, source)
    return source
  }

  #readOutput(target: Target, format: Format): ParsedFile | undefined {
    const bytes = this.#files.read(target.output)
    // An empty file is as good as none.
    return bytes?.length ? parseFile(format, bytes, target.output, target.locale) : undefined
  }
}

export function parseFile(format: Format, bytes: Buffer, path: string, locale: string): ParsedFile {
  const { text, style } = decodeText(bytes, format.encodingOf?.(bytes))
  return { bytes, style, isEmpty: !/\S/.test(text), parsed: format.parse(text, { path, locale }) }
}

/** Adds the file's name to an error that lacks one. */
function inFile<Result>(file: string, action: () => Result): Result {
  try {
    return action()
  } catch (error) {
    if (!(error instanceof DragomanError) || error.file !== undefined) throw error
    throw new DragomanError(error.code, error.message, { ...error, file })
  }
}

/** A guess that a tool took from a message which is still there replaces nothing. One that no lock knows was edited. */
function personsDraftFinder(lock: Lock, units: readonly Unit[]): Circumstances['wasPersons'] {
  let untouched: Set<string> | undefined

  return ({ forms, draft }) => {
    untouched ??= new Set(units.filter(({ translation }) => !translation?.draft).map(({ key }) => lock.idOf(key)))
    const ids = lock.idsTranslatedAs(forms)
    if (ids.length === 0) return draft === 'guessed'

    return ids.some((id) => !untouched?.has(id) && lock.entriesOf(id).some(({ author }) => author.kind === 'person'))
  }
}

function isMostlyCopy(units: readonly Unit[]): boolean {
  const worded = units.filter(
    ({ verbatim, translation, forms }) => !verbatim && translation && /\p{L}{2}/u.test(forms[0]?.text ?? ''),
  )
  return worded.filter(isCopyOfSource).length * 2 > worded.length
}

function assertWithinLimits({ forms, line }: Unit, file: string): void {
  const isTooLong = (text: string): boolean =>
    text.length * 3 > LIMITS.stringBytes && Buffer.byteLength(text) > LIMITS.stringBytes
  if (!forms.some(({ text }) => isTooLong(text))) return

  const message = `This string is longer than ${LIMITS.stringBytes / 2 ** 20} MB.`
  throw new DragomanError('STRING_TOO_LARGE', message, {
    file,
    line,
    hint: 'Split it, or leave the file out with `exclude`.',
  })
}

/** The lock's lines for the output as it stands. Retired translations keep theirs, in case their units come back. */
export function standingEntries({ units, reading, lock }: Omit<Inspection, 'lockText'>): LockEntry[] {
  const retired = reading.orphans
    .filter((orphan) => orphan.retired)
    .flatMap(({ id, forms }) => lock.entriesOf(id).filter((entry) => entry.translation === hashTranslation(forms)))

  return [
    ...units.flatMap(({ decision }) => decision.entries),
    ...retired.map((entry) => ({ ...entry, pending: false })),
  ]
}

/** Whether the output must be rewritten even with no new translation. */
export function needsTidying({ reading, units }: Pick<Inspection, 'reading' | 'units'>): boolean {
  return (
    Boolean(reading.outdated) ||
    reading.orphans.some(({ retired }) => !retired) ||
    units.some(({ decision }) => decision.action === 'copy')
  )
}

function lockNeedsWriting(inspection: Inspection): boolean {
  const entries = standingEntries(inspection)
  return inspection.lockText === undefined ? entries.length > 0 : formatLock(entries) !== inspection.lockText
}

/** Whether a run would leave the target's files as they are. */
export function isSettled(inspection: Inspection): boolean {
  const needsModel = inspection.units.some(({ decision }) => decision.action === 'translate')
  return !(inspection.reading.doubt || needsModel || needsTidying(inspection) || lockNeedsWriting(inspection))
}

export function tallyOf(units: readonly InspectedUnit[]): Tally {
  const tally = { units: 0, translated: 0, missing: 0, stale: 0, refreshable: 0 }

  for (const { unit, decision } of units) {
    if (unit.verbatim) continue
    tally.units++
    tally[decision.state]++
    if (decision.refreshable) tally.refreshable++
  }
  return tally
}
