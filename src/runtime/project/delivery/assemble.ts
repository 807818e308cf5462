// Builds a target's new output, lockfile and archive from the results in hand, and checks the output by reading it back.
import { DragomanError } from '../../contracts/index.js'
import { archivePath, type Displaced, withArchived } from '../locks/archive.js'
import { formatInterimLock, formatLock, hashTranslation, isSameText, lockHolds } from '../locks/lockfile.js'
import { displacedTexts, droppedOrphans, identityOfText, isReplaced } from '../planning/displaced.js'
import { type Evidence, evidenceOf } from '../planning/evidence.js'
import type { Findings } from '../planning/findings-cache.js'
import {
  type Examination,
  type InspectedUnit,
  type Inspection,
  type Inspector,
  isOutputSettled,
  needsTidying,
} from '../planning/inspect.js'
import { inOrderOf, linesWhileWriting, lockLinesOf, nextAge, withSources } from '../planning/lock-lines.js'
import { type ParsedFile, parseFile } from '../planning/parsed-file.js'
import { tallyOf } from '../planning/tally.js'
import type { Results } from '../planning/tasks.js'
import type { Target } from '../targets/target.js'
import type { Delivery } from './destination.js'
import { readBack } from './read-back.js'
import { type Revision, revisionOf } from './revision.js'
import { type WayToWrite, wayToWrite } from './ways-to-write.js'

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
  const way = wayToWrite(inspection, results)
  if (!way.fallback) return assembleBy(way, inspector, inspection, results)

  const candidate = await assembleBy(way, inspector, inspection, results).catch((error) => {
    if (!(error instanceof StructureError)) throw error
  })
  return candidate ?? assembleBy(way.fallback, inspector, inspection, results)
}

async function assembleBy(
  way: WayToWrite,
  inspector: Inspector,
  inspection: Inspection,
  results: Results,
): Promise<Candidate | undefined> {
  const { target, format, source } = inspection
  const revision = revisionOf(inspection, results, way)
  if (revision.texts.size === 0 && !needsTidying(inspection))
    return { ...candidateOf(inspection, inspection), changed: new Set(), archived: [] }

  const bytes = await way.write(inspection, revision.changes)
  if (!bytes) return undefined

  const earlier = target.format.holdsAllLocales ? source : undefined
  const output = await checkingStructure(target, () => parseFile(format, bytes, target.output, target.locale, earlier))
  return candidateFrom(inspector, revision, output)
}

/** `written` is the output with the revision in it. */
export async function candidateFrom(inspector: Inspector, revision: Revision, written: ParsedFile): Promise<Candidate> {
  const { inspection, texts, changed } = revision
  const { target } = inspection
  const { bytes } = written
  const after = await checkingStructure(target, () => readBack(inspector, revision, written))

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

export async function checkingStructure<Read>({ output }: Target, read: () => Read | Promise<Read>): Promise<Read> {
  try {
    return await read()
  } catch (error) {
    throw error instanceof DragomanError ? new StructureError(error, output) : error
  }
}

/** A text that has only moved to another key of the file, or that the format has retired, is still in the output. */
function textsToArchive(before: Inspection, after: Examination, texts: Results): Displaced[] {
  const replaced = before.units.filter((inspected) => {
    const text = texts.get(inspected.unit.key)
    return text && (text.over ? !isSameText(text.over, text.forms) : isReplaced(inspected))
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
  const { target, rest } = before
  const lines = inOrderOf(before.lock, lockLinesOf(after, nextAge(before.lock)))
  const isIdle = !output && lockHolds(before.lockText, lines, rest?.lockLines)

  const entries = withSources(after, lines)
  const text = formatLock(entries, rest?.lockLines)
  const interim = output ? formatInterimLock(linesWhileWriting(before), entries, rest?.lockLines) : text
  const saved = Object.assign({}, after, { lockText: isIdle ? before.lockText : text })
  const findings = {
    tally: tallyOf(saved),
    isSettled: isOutputSettled(saved),
    outputExists: saved.output !== undefined,
  }

  return {
    delivery: isIdle
      ? undefined
      : { locale: target.locale, output, archive, lock: { path: target.lock, text, interim } },
    units: after.units,
    saved,
    evidence: evidenceOf(saved, findings),
    findings,
  }
}
