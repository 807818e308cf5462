// Builds a target's new output and lockfile from the results in hand, and checks the output by reading it back.
import { isAscii } from 'node:buffer'
import { type Change, DragomanError, FormatError, type Orphan } from '../../contracts/index.js'
import { encodeText, type TextStyle } from '../../core/files/text.js'
import { formatInterimLock, formatLock, hashTranslation, Lock, type LockEntry } from '../locks/lockfile.js'
import { isBlank } from '../planning/decide.js'
import { findingsOf } from '../planning/findings.js'
import { type Evidence, evidenceOf, type Findings } from '../planning/findings-cache.js'
import {
  type InspectedUnit,
  type Inspection,
  type Inspector,
  needsTidying,
  parseFile,
  standingEntries,
} from '../planning/inspect.js'
import type { Result } from '../planning/tasks.js'
import type { Delivery } from './destination.js'

export interface Candidate {
  /** Undefined when there is nothing to write. */
  delivery: Delivery | undefined
  /** The units as the output will have them. */
  units: readonly InspectedUnit[]
  /** The files as they will be, and what the next command would find in them. */
  evidence: Evidence
  findings: Findings
  /** The keys of the units that get a result. */
  changed: Set<string>
  /** What the output keeps of units that are gone. */
  orphans: readonly Orphan[]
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

interface PlannedChange {
  change: Change
  entry: LockEntry | undefined
}

/** Returns undefined when the units that are still untranslated would leave the file corrupt. */
export async function assemble(
  inspector: Inspector,
  inspection: Inspection,
  results: ReadonlyMap<string, Result>,
): Promise<Candidate | undefined> {
  const { target, format, pair, output } = inspection
  const planned = planChanges(inspection, results)
  const changed = new Set([...planned.keys()].filter((key) => results.has(key)))
  if (planned.size === 0 && !needsTidying(inspection)) return candidateOf(inspection, inspection, undefined, changed)

  const changes = new Map([...planned].map(([key, { change }]) => [key, change]))
  const text = format.write(pair, changes)
  if (text === undefined) return undefined

  const bytes = await encodeText(text, styleFor(inspection, text))
  const newEntries = [...planned.values()].flatMap(({ entry }) => entry ?? [])
  const replaced = new Set(newEntries.map(({ id }) => id))
  const kept = knownEntries(inspection).filter(({ id }) => !replaced.has(id))

  try {
    const written = parseFile(format, bytes, target.output, target.locale)
    const source = target.source === target.output ? written : inspection.source
    const files = { target, format, source, output: written }
    const readBack = inspector.examine(files, new Lock([...kept, ...newEntries]))

    assertReadsBack(inspection, readBack, planned)
    await format.validate?.(readBack.pair, changes)

    // A format may spell a text its own way, and the lock must know the spelling that the next run will read.
    const units = readBack.units.map((inspected): InspectedUnit => {
      const entry = planned.get(inspected.unit.key)?.entry
      const { forms = [], draft } = inspected.unit.translation ?? {}
      const entries = entry && [{ ...entry, translation: hashTranslation(forms), flagged: Boolean(draft) }]

      return entries
        ? {
            ...inspected,
            decision: { action: 'keep', state: 'translated', entries, refreshable: inspected.decision.refreshable },
          }
        : inspected
    })
    return candidateOf(inspection, { ...readBack, units }, output?.bytes.equals(bytes) ? undefined : bytes, changed)
  } catch (error) {
    throw error instanceof DragomanError ? new StructureError(error, target.output) : error
  }
}

/** What the lockfile holds, and what it has yet to record of the old output. */
function knownEntries(inspection: Inspection): LockEntry[] {
  return [...new Set([...inspection.lock.entries, ...standingEntries(inspection)])]
}

function planChanges({ target, units }: Inspection, results: ReadonlyMap<string, Result>): Map<string, PlannedChange> {
  const planned = new Map<string, PlannedChange>()

  for (const inspected of units) {
    const { unit, identity, decision } = inspected
    const result = results.get(unit.key)

    if (decision.action === 'copy') {
      const forms = unit.forms.map(({ text }) => text)
      const entry: LockEntry = { ...identity, translation: hashTranslation(forms), author: { kind: 'copy' } }
      planned.set(unit.key, { change: { forms }, entry: isBlank(unit) ? undefined : entry })
    } else if (result && stillApplies(result, inspected)) {
      const { forms, author } = result
      const draft = result.flagged ?? (target.policy.markFuzzy && author.kind === 'model')
      const entry = { ...identity, translation: hashTranslation(forms), author, flagged: draft }
      planned.set(unit.key, { change: { forms, draft, keepDraft: decision.keepDraft }, entry })
    }
  }
  return planned
}

/** Someone may have edited the source or the output while the model was at work. */
function stillApplies(result: Result, { identity, decision }: InspectedUnit): boolean {
  if (result.identity.input !== identity.input || result.identity.note !== identity.note) return false
  if (decision.partial)
    return decision.partial.forms.every((text, index) => text === '' || text === result.forms[index])

  return decision.action === 'translate' || (Boolean(result.repairs) && decision.entries[0]?.author.kind === 'model')
}

/** An existing file keeps its style. A new one takes its source's line ends, and the encoding that it declares or shares. */
function styleFor({ format, source, output }: Inspection, text: string): TextStyle {
  const shared = format.sharesEncoding && !source.style.bom ? source.style.encoding : undefined
  if (output) return shared && isAscii(output.bytes) ? { ...output.style, encoding: shared } : output.style

  const encoding = shared ?? format.encodingOf?.(Buffer.from(text)) ?? 'utf-8'
  return { encoding, bom: /^utf-?16/i.test(encoding), crlf: source.style.crlf }
}

function assertReadsBack(
  before: Inspection,
  after: Omit<Inspection, 'lockText'>,
  planned: ReadonlyMap<string, PlannedChange>,
): void {
  if (after.reading.doubt) throw new FormatError(after.reading.doubt)
  const found = new Map(after.units.map(({ unit }) => [unit.key, unit.translation]))

  for (const { unit } of before.units) {
    const was = unit.translation
    const now = found.get(unit.key)

    if (planned.has(unit.key)) {
      if (!now?.forms.some(Boolean) && !isBlank(unit))
        throw new FormatError(`The translation of the unit at source line ${unit.line} cannot be read back.`)
    } else if (was && !was.draft && hashTranslation(was.forms) !== hashTranslation(now?.forms ?? [])) {
      throw new FormatError(`The translation of the unit at source line ${unit.line} would change unasked.`, {
        line: now?.line,
      })
    }
  }
}

function candidateOf(
  before: Inspection,
  after: Omit<Inspection, 'lockText'>,
  bytes: Buffer | undefined,
  changed: Set<string>,
): Candidate {
  const { target, lockText } = before
  const entries = standingEntries(after)
  const text = formatLock(entries)
  const written = { ...after, lockText: text }
  const lockIsSettled = lockText === undefined ? entries.length === 0 : text === lockText
  const delivery: Delivery = {
    locale: target.locale,
    output: bytes && { path: target.output, bytes },
    lock: {
      path: target.lock,
      text,
      interim: bytes ? formatInterimLock(knownEntries(before), entries) : text,
    },
  }

  return {
    delivery: !bytes && lockIsSettled ? undefined : delivery,
    units: after.units,
    evidence: evidenceOf(written),
    findings: findingsOf(written),
    changed,
    orphans: after.reading.orphans,
  }
}
