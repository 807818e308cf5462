// Builds a target's new output, lockfile and archive from the results in hand, and checks the output by reading it back.
import { isAscii } from 'node:buffer'
import { type Change, DragomanError, FormatError, type Unit } from '../../contracts/index.js'
import { encodeText, type TextStyle } from '../../core/files/text.js'
import { archivePath, type Displaced, withArchived } from '../locks/archive.js'
import {
  formatInterimLock,
  formatLock,
  hashTranslation,
  isPersons,
  type LockEntry,
  lockHolds,
  MARKED,
} from '../locks/lockfile.js'
import { isBlank } from '../planning/copies.js'
import { isSentenceCopied } from '../planning/decide.js'
import { displacedTexts, droppedOrphans, identityOfText, isReplaced } from '../planning/displaced.js'
import { type Evidence, evidenceOf, type Findings } from '../planning/findings-cache.js'
import { bearsMark } from '../planning/flags.js'
import {
  type Examination,
  type InspectedUnit,
  type Inspection,
  type Inspector,
  isOutputSettled,
  isVariant,
  needsTidying,
  parseFile,
} from '../planning/inspect.js'
import { linesAfterWriting, linesWhileWriting, lockLinesOf, nextAge, withSources } from '../planning/lock-lines.js'
import { tallyOf } from '../planning/tally.js'
import type { Result, Results } from '../planning/tasks.js'
import type { Delivery } from './destination.js'

export interface Candidate {
  /** Undefined when there is nothing to write. */
  delivery: Delivery | undefined
  /** The units as the output will have them. */
  units: readonly InspectedUnit[]
  /** The files as they will be, and what the next command would find in them. */
  saved: Inspection
  evidence: Evidence
  findings: Findings
  /** The keys of the units that get a result. */
  changed: Set<string>
  /** The people's texts that leave the output. */
  archived: readonly Displaced[]
}

/** The format would not accept its own output. */
export class StructureError extends DragomanError {
  constructor(cause: DragomanError, file: string) {
    super('OUTPUT_MALFORMED', `The translated file is not valid: ${cause.message}`, {
      file,
      line: cause.line,
      hint: 'The file was left as it was.',
      cause,
    })
  }
}

/** Returns undefined when the units that are still untranslated would leave the file corrupt. */
export async function assemble(
  inspector: Inspector,
  inspection: Inspection,
  results: Results,
): Promise<Candidate | undefined> {
  const isReview = results.size > 0 && [...results.values()].every(({ over }) => over)
  if (!isReview) return assembleBy(written, inspector, inspection, results)
  if (isOnlyApproval(inspection, results)) return assembleBy(asItIs, inspector, inspection, results)

  // A reviewer's text is written with the rest of the file only where it cannot be written alone.
  const alone = await assembleBy(writtenAlone, inspector, inspection, results).catch((error) => {
    if (!(error instanceof StructureError)) throw error
  })
  return alone ?? assembleBy(written, inspector, inspection, results)
}

type Writer = (inspection: Inspection, changes: ReadonlyMap<string, Change>) => Promise<Buffer | undefined>

async function assembleBy(
  write: Writer,
  inspector: Inspector,
  inspection: Inspection,
  results: Results,
): Promise<Candidate | undefined> {
  const { target, units } = inspection
  const texts = textsToWrite(inspection, results, write !== written)
  const changed = new Set([...texts.keys()].filter((key) => results.has(key)))
  if (texts.size === 0 && !needsTidying(inspection))
    return { ...candidateOf(inspection, inspection), changed, archived: [] }

  const changes = new Map<string, Change>()
  for (const { unit, decision } of units) {
    const text = texts.get(unit.key)
    if (text) changes.set(unit.key, changeOf(unit, text, decision.keepDraft))
  }

  const bytes = await write(inspection, changes)
  if (!bytes) return undefined

  const after = await readBack(inspector, inspection, bytes, texts, changes).catch((error) => {
    throw error instanceof DragomanError ? new StructureError(error, target.output) : error
  })
  const archived = textsToArchive(inspection, after, texts)
  const path = archivePath(target)
  const archive = archived.length > 0 ? withArchived(inspector.files.read(path), archived) : undefined
  const output = inspection.output?.bytes.equals(bytes) ? undefined : { path: target.output, bytes }

  return {
    ...candidateOf(inspection, after, { output, archive: archive && { path, bytes: archive } }),
    changed,
    archived,
  }
}

/** Accepting texts as they stand concerns only the lockfile, however much else in the output is pending. */
function isOnlyApproval({ target, units }: Inspection, results: Results): boolean {
  const staysAsItIs = ({ unit: { key, translation } }: InspectedUnit): boolean => {
    const result = results.get(key)
    if (!result) return true

    const isSame = result.over && hashTranslation(result.over) === hashTranslation(result.forms)
    const needsMark = bearsMark(result.flag) || (target.policy.markFuzzy && !isPersons(result))
    return Boolean(isSame && !needsMark && !translation?.draft && !translation?.source)
  }
  return units.every(staysAsItIs)
}

async function asItIs({ output }: Inspection): Promise<Buffer | undefined> {
  return output?.bytes
}

async function writtenAlone(inspection: Inspection, changes: ReadonlyMap<string, Change>): Promise<Buffer | undefined> {
  const text = (await import('./write-alone.js')).writeAlone(inspection, changes)
  return text === undefined ? undefined : encodeText(text, styleFor(inspection, text))
}

async function written(inspection: Inspection, changes: ReadonlyMap<string, Change>): Promise<Buffer | undefined> {
  const text = inspection.format.write(inspection.pair, changes)
  return text === undefined ? undefined : encodeText(text, styleFor(inspection, text))
}

function textsToWrite({ target, units }: Inspection, results: Results, keepsRest: boolean): Map<string, Result> {
  const texts = new Map<string, Result>()

  for (const inspected of units) {
    const { unit, identity, decision } = inspected
    const result = results.get(unit.key)
    const applies = result && stillApplies(result, inspected)
    if (result?.over && !applies) throw movedOn(target.output, unit)

    if (applies) {
      const isUnread = result.author.kind === 'model' && !result.approved && !result.flag
      const isEcho = isUnread && !isVariant(target) && isSentenceCopied(unit, result.forms)
      const flag = isEcho ? 'untranslated' : isUnread && target.policy.markFuzzy ? MARKED : undefined

      texts.set(unit.key, flag ? { ...result, flag } : result)
    } else if (decision.rewrite && !keepsRest) {
      texts.set(unit.key, { ...decision.rewrite, identity })
    }
  }
  return texts
}

/** Someone may have edited the source or the output while the model was at work. */
function stillApplies(result: Result, { unit, identity, decision }: InspectedUnit): boolean {
  const { action, partial, origin } = decision
  if (result.identity.input !== identity.input || result.identity.note !== identity.note) return false
  if (result.over) return hashTranslation(result.over) === hashTranslation(unit.translation?.forms ?? [])
  if (partial) return partial.forms.every((text, index) => text === '' || text === result.forms[index])
  if (unit.verbatim) return action === 'rewrite'

  return action === 'translate' || (Boolean(result.repairs) && origin?.author.kind === 'model' && !origin.approved)
}

function movedOn(file: string, { translation }: Unit): DragomanError {
  return new DragomanError('EDIT_CONFLICT', 'This translation or its source has changed meanwhile.', {
    file,
    line: translation?.line,
    hint: `Nothing was changed. It is now: ${translation?.forms.join(' / ') ?? 'missing'}`,
  })
}

function changeOf(unit: Unit, { forms, flag, over }: Result, keepDraft: boolean | undefined): Change {
  return { forms, draft: bearsMark(flag) && !unit.verbatim, keepDraft: keepDraft && !over }
}

/** An existing file keeps its style. A new one takes its source's line ends, and the encoding that it declares or shares. */
function styleFor({ format, source, output }: Inspection, text: string): TextStyle {
  const shared = format.sharesEncoding && !source.style.bom ? source.style.encoding : undefined
  if (output) return shared && isAscii(output.bytes) ? { ...output.style, encoding: shared } : output.style

  const encoding = shared ?? format.encodingOf?.(Buffer.from(text)) ?? 'utf-8'
  return { encoding, bom: /^utf-?16/i.test(encoding), crlf: source.style.crlf }
}

/** The new output as the next run will find it. Throws if it does not hold what was written. */
async function readBack(
  inspector: Inspector,
  before: Inspection,
  bytes: Buffer,
  texts: Results,
  changes: ReadonlyMap<string, Change>,
): Promise<Examination> {
  const { target, format } = before
  const earlier = target.format.holdsAllLocales ? before.source : undefined
  const output = parseFile(format, bytes, target.output, target.locale, earlier)
  const source = target.source === target.output ? output : before.source
  const after = inspector.examine({ target, format, source, output }, linesAfterWriting(before, texts))

  assertReadsBack(before, after, texts)
  await format.validate?.(after.pair, changes)

  const units = after.units.map((inspected): InspectedUnit => {
    const { unit, identity, decision } = inspected
    const text = texts.get(unit.key)
    if (!text || isBlank(unit)) return inspected

    // A format may spell a text its own way, and the lock must know the spelling that the next run will read.
    const { forms = [], draft } = unit.translation ?? {}
    const [line] = after.lock.entriesOf(identity.id) as [LockEntry]
    const flag = draft ? (text.flag ?? MARKED) : text.flag === MARKED ? undefined : text.flag
    const origin = Object.assign(line, { translation: after.lock.hashOf(forms), flag, marked: Boolean(draft) })
    const { refreshable } = decision

    return {
      unit,
      identity,
      decision: { action: 'keep', state: 'translated', origin, flag, refreshable, accepted: text.approved },
    }
  })
  return { ...after, units }
}

function assertReadsBack(before: Inspection, after: Examination, texts: Results): void {
  if (after.reading.doubt) throw new FormatError(after.reading.doubt)
  const found = new Map(after.units.map(({ unit }) => [unit.key, unit.translation]))

  for (const { unit } of before.units) {
    const was = unit.translation
    const now = found.get(unit.key)

    if (texts.has(unit.key)) {
      if (!now?.forms.some(Boolean) && !isBlank(unit))
        throw new FormatError(`The translation of the unit at source line ${unit.line} cannot be read back.`)
    } else if (was && was.draft !== 'guessed' && hashTranslation(was.forms) !== hashTranslation(now?.forms ?? [])) {
      throw new FormatError(`The translation of the unit at source line ${unit.line} would change unasked.`, {
        line: now?.line,
      })
    }
  }
}

/** A text that has only moved to another key of the file, or that the format has retired, is still in the output. */
function textsToArchive(before: Inspection, after: Examination, texts: Results): Displaced[] {
  const replaced = before.units.filter((inspected) => {
    const text = texts.get(inspected.unit.key)
    return text && (text.over ? hashTranslation(text.over) !== hashTranslation(text.forms) : isReplaced(inspected))
  })
  const displaced = displacedTexts(before, replaced, droppedOrphans(before))
  if (displaced.length === 0) return []

  const moved = new Set(
    Array.from(texts.values(), ({ identity, forms }) =>
      identityOfText({ input: identity.input, translation: [...forms] }),
    ),
  )
  const retired = new Set(after.reading.orphans.map(({ forms }) => hashTranslation(forms)))

  // A text that a reviewer has turned down for its very source must not come back by itself, so it loses that tie.
  const isTurnedDown = ({ key = '', input }: Displaced): boolean =>
    texts.get(key)?.over !== undefined && texts.get(key)?.identity.input === input

  return displaced
    .filter((text) => !moved.has(identityOfText(text)) && !retired.has(hashTranslation(text.translation)))
    .map((text) => (isTurnedDown(text) ? { ...text, input: undefined } : text))
}

function candidateOf(
  before: Inspection,
  after: Examination,
  { output, archive }: Partial<Delivery> = {},
): Omit<Candidate, 'changed' | 'archived'> {
  const { target } = before
  const lines = lockLinesOf(after, nextAge(before.lock))
  const isIdle = !output && lockHolds(before.lockText, lines)

  const entries = withSources(after, lines)
  const text = formatLock(entries)
  const interim = output ? formatInterimLock(linesWhileWriting(before), entries) : text
  const saved = { ...after, lockText: isIdle ? before.lockText : text }

  return {
    delivery: isIdle
      ? undefined
      : { locale: target.locale, output, archive, lock: { path: target.lock, text, interim } },
    units: after.units,
    saved,
    evidence: evidenceOf(saved),
    findings: { tally: tallyOf(saved), isSettled: isOutputSettled(saved), outputExists: saved.output !== undefined },
  }
}
