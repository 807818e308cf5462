// Reads one target's files, and decides about each of its units.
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
import { loadOnce } from '../../core/registry.js'
import type { Destination } from '../delivery/destination.js'
import { siteOf } from '../ecosystems/site.js'
import { Lock } from '../locks/lock.js'
import { type LockEntry, lockedModelName, lockHolds, lockTextOf, parseLock } from '../locks/lockfile.js'
import { type Target, unitsFile } from '../targets/target.js'
import { type Decision, decide } from './decide.js'
import { EarlierSources } from './earlier-sources.js'
import type { Rest } from './excerpts/rest.js'
import { Identities } from './identities.js'
import { KeptInspections } from './kept-inspections.js'
import { ignoredKeys, withKeySettings } from './key-settings.js'
import { type IdentifiedUnit, Lineage } from './lineage.js'
import { inOrderOf, lockLinesOf } from './lock-lines.js'
import { LostLocks } from './lost-locks.js'
import { flagOutdated } from './outdated-pages.js'
import { type ParsedFile, parseFile } from './parsed-file.js'
import { readSiblings } from './source-siblings.js'
import { subtitleOptions } from './subtitle-options.js'

export interface InspectedUnit extends IdentifiedUnit {
  decision: Decision
}

/** A target's source and output, parsed. */
export interface TargetFiles {
  target: Target
  format: Format
  source: ParsedFile
  output: ParsedFile | undefined
  /** The translations that only the output has are to be dropped. */
  prunes?: boolean
  /** Set when only an excerpt of the files has been parsed. Their bytes are those of the whole. */
  rest?: Rest
}

export interface Examination extends TargetFiles {
  pair: Pair<unknown>
  reading: Reading
  lock: Lock
  lineage: Lineage
  units: InspectedUnit[]
  /** Whether the reading depends on where other sources are translated to. */
  linksToOthers: boolean
  /** Whether it depends on the files beside the source. */
  readsSiblings: boolean
}

export interface Inspection extends Examination {
  /** As the destination has it, with LF line ends. */
  lockText: string | undefined
}

export interface InspectOptions extends Pick<TargetFiles, 'prunes'> {
  /** A kept inspection will do even if it is of an excerpt. */
  allowsExcerpt?: boolean
}

type Files = Pick<Destination, 'read' | 'readDeletedLock'> &
  Partial<Pick<Destination, 'list' | 'readEarlier' | 'readCommittedSource' | 'isStaged'>>

export class Inspector {
  readonly files: Files
  readonly #providers: readonly ProviderEntry[]
  readonly #refresh: boolean
  readonly #sources = new Map<string, ParsedFile>()
  readonly #lostLocks: LostLocks
  readonly #earlierSources: EarlierSources
  readonly #identities = new Identities()
  readonly #kept = new KeptInspections()

  constructor(files: Files, providers: readonly ProviderEntry[], refresh = false) {
    this.files = files
    this.#providers = providers
    this.#refresh = refresh
    this.#lostLocks = new LostLocks(files)
    this.#earlierSources = new EarlierSources((path) => files.readEarlier?.(path) ?? [])
  }

  /** Throws a `DragomanError` that names the file when one cannot be read. */
  async inspect(target: Target, { prunes, allowsExcerpt }: InspectOptions = {}): Promise<Inspection> {
    const format = withKeySettings(await loadOnce(target.format), target, this.isPseudo(target))
    const source = inFile(target.source, () => this.readSource(target, format))
    const isInPlace = target.output === target.source
    const bytes = isInPlace ? source.bytes : inFile(target.output, () => this.#readOutput(target))
    const lockText = lockTextOf(inFile(target.lock, () => this.files.read(target.lock)))

    const kept = this.#kept.take(target, { source: source.bytes, output: bytes, lockText })
    if (kept && kept.prunes === prunes && (allowsExcerpt || !kept.rest)) return kept

    const output = isInPlace
      ? source
      : bytes && inFile(target.output, () => parseFile(format, bytes, target.output, target.locale))
    const files = { target, format, source, output, prunes }
    const entries = this.#entriesOf(files, lockText)
    const found = { lockText, ...this.examine(files, entries, true) }

    const committed = entries.length === 0 ? await this.#withCommittedSource(found) : undefined
    if (committed) return { ...found, units: flagOutdated(found, committed) }

    // An upgrade alone changes nothing. Once the files change anyway, today's rules apply to all of them.
    const isSparedInVain = found.units.some(({ decision }) => decision.spared) && !isSettled(found)
    const withSources = this.#earlierSources.complete(found)
    return withSources || isSparedInVain ? { ...this.examine(files, withSources ?? entries), lockText } : found
  }

  /** Has the next `inspect` of its target answered by this one, unless the files have changed by then. */
  keep(inspection: Inspection): void {
    this.#kept.keep(inspection)
  }

  /** Decides about files that are already parsed. */
  examine(files: TargetFiles, entries: readonly LockEntry[], sparesVersion1 = false): Examination {
    const { target, format, source, output, prunes, rest } = files
    const { locale, catalog, policy } = target
    const lock = new Lock(entries, format.normalise, rest?.latestAge)
    const uses = { linksToOthers: false, readsSiblings: false }
    const outputOf = (path: string): string | undefined => {
      uses.linksToOthers = true
      return target.neighbours.outputOf(path)
    }
    const sourceSiblings = (): string[] | undefined => {
      uses.readsSiblings = true
      return readSiblings(this.files, target.source)
    }
    const pair = {
      source: source.parsed,
      target: output?.parsed,
      targetPath: target.output,
      outputOf,
      sourceSiblings,
      site: siteOf(target, outputOf),
      sourceLocale: policy.brief.sourceLocale,
      locale,
      locked: lock,
      catalog,
      prunes,
      ignores: ignoredKeys(target),
      subtitles: subtitleOptions(target, source.bytes, this.files),
    }
    const found = inFile(target.output, () => format.read(pair))
    // A failed export leaves an empty file, which is no reason to drop every translation.
    const wouldLoseAll =
      (source.isEmpty && found.orphans.some(({ retired }) => !retired)) ||
      (found.units.length === 0 && found.extras?.length && !prunes)
    const reading = wouldLoseAll ? { ...found, doubt: 'the source is empty.' } : found

    for (const unit of reading.units) assertWithinLimits(unit, unitsFile(target, output !== undefined))

    const identified = this.#identities.identify(target, reading.units, lock)
    const lineage = new Lineage(lock, identified, reading)
    const circumstances = {
      lineage,
      model: policy.model && lockedModelName(policy.model.id),
      modelIsPseudo: this.isPseudo(target),
      guidance: policy.guidanceId,
      refresh: this.#refresh,
      isVariant: isVariant(target),
      normalise: format.normalise,
      sparesVersion1,
    }

    const units = identified.map((own) => ({
      unit: own.unit,
      identity: own.identity,
      lines: own.lines,
      decision: decide(own, circumstances),
    }))
    return { target, format, source, output, prunes, rest, pair, reading, lock, lineage, units, ...uses }
  }

  isPseudo({ policy }: Target): boolean {
    const name = policy.model?.id.split('/')[0]
    return this.#providers.find((entry) => entry.name === name)?.pseudo ?? false
  }

  /** A page beside the source that it was last committed with. Undefined unless that differs from the present one. */
  async #withCommittedSource(found: Examination): Promise<Examination | 'out-of-reach' | undefined> {
    const { target, format, source, output, reading, pair } = found
    if (!reading.keyless || reading.doubt || !output || target.recording) return undefined

    const bytes = await this.files.readCommittedSource?.(target.source, target.output)
    if (bytes === 'out-of-reach') return bytes
    if (!bytes || bytes.equals(source.bytes)) return undefined

    try {
      return this.examine({ ...found, source: parseFile(format, bytes, target.source, pair.sourceLocale) }, [])
    } catch (error) {
      if (!(error instanceof DragomanError)) throw error
      // A commit may well have held a broken file, which confirms nothing.
      return { ...found, reading: { ...reading, doubt: error.message } }
    }
  }

  #entriesOf(files: TargetFiles, lockText: string | undefined): readonly LockEntry[] {
    const { target, output } = files
    if (lockText === undefined)
      return (output && this.#lostLocks.find(files, () => this.examine(files, []).reading.units)) || []

    const entries = parseLock(lockText, target.lock)
    // Nobody has deleted an output that a run died before putting in its place.
    const wasNeverWritten = !output && this.files.isStaged?.(target.output)
    return wasNeverWritten ? entries.map((entry) => ({ ...entry, pending: true })) : entries
  }

  /** Parsed once for all its locales. */
  readSource(target: Target, format: Format): ParsedFile {
    const bytes = this.files.read(target.source)
    if (!bytes)
      throw new DragomanError('SOURCE_MISSING', 'The source does not exist.', { hint: 'Run the command again.' })

    const key = `${target.format.name} ${target.source}`
    const cached = this.#sources.get(key)
    if (cached?.bytes.equals(bytes)) return cached

    const earlier = target.format.holdsAllLocales ? cached : undefined
    const source = parseFile(format, bytes, target.source, target.policy.brief.sourceLocale, earlier)
    // A catalog that is its own source serves one locale.
    if (!target.catalog || target.source !== target.output) this.#sources.set(key, source)
    return source
  }

  #readOutput(target: Target): Buffer | undefined {
    const bytes = this.files.read(target.output)
    // An empty file is as good as none.
    return bytes?.length ? bytes : undefined
  }
}

/** Whether the locale is a variant of the source's language. */
export function isVariant({ locale, policy }: Target): boolean {
  return languageOf(locale) === languageOf(policy.brief.sourceLocale)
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

/** Whether the output must be rewritten even with no new translation. */
export function needsTidying({ reading, units }: Pick<Examination, 'reading' | 'units'>): boolean {
  return (
    Boolean(reading.outdated) ||
    reading.orphans.some(({ retired }) => !retired) ||
    units.some(({ decision }) => decision.action === 'rewrite')
  )
}

/** Whether a run would leave the output as it is. */
export function isOutputSettled(examination: Examination): boolean {
  const needsModel = examination.units.some(({ decision }) => decision.action === 'translate')
  return !(examination.reading.doubt || needsModel || needsTidying(examination))
}

/** Whether a run would leave the target's files as they are. */
export function isSettled(inspection: Inspection): boolean {
  const { lockText, lock, rest } = inspection
  return isOutputSettled(inspection) && lockHolds(lockText, inOrderOf(lock, lockLinesOf(inspection)), rest?.lockLines)
}
