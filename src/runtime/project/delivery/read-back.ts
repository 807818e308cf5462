import { FormatError, type Translation, type Unit } from '../../contracts/index.js'
import { finderBy } from '../../core/collections.js'
import { isSameText, type LockEntry, MARKED } from '../locks/lockfile.js'
import { isBlank } from '../planning/copies.js'
import type { Examination, InspectedUnit, Inspection, Inspector } from '../planning/inspect.js'
import { linesAfterWriting } from '../planning/lock-lines.js'
import type { ParsedFile } from '../planning/parsed-file.js'
import type { Results } from '../planning/tasks.js'
import type { Revision } from './revision.js'

/** The new output as the next run will find it. Throws if it does not hold what was written. */
export async function readBack(inspector: Inspector, revision: Revision, output: ParsedFile): Promise<Examination> {
  const { inspection: before, texts, changes } = revision
  const { target, format, rest } = before
  const source = target.source === target.output ? output : before.source
  const after = inspector.examine({ target, format, source, output, rest }, linesAfterWriting(before, texts))

  assertReadsBack(before, after, texts)
  await format.validate?.(after.pair, changes)

  const units = after.units.map((inspected): InspectedUnit => {
    const { unit, identity, lines, decision } = inspected
    const text = texts.get(unit.key)
    if (!text || isBlank(unit)) return inspected

    // A format may spell a text its own way, and the lock must know the spelling that the next run will read.
    const { forms = [], draft } = unit.translation ?? {}
    const [line] = lines as [LockEntry]
    const flag = draft ? (text.flag ?? MARKED) : text.flag === MARKED ? undefined : text.flag
    const origin = Object.assign(line, { translation: after.lock.hashOf(forms), flag, marked: Boolean(draft) })
    const { refreshable } = decision

    return {
      unit,
      identity,
      lines,
      decision: { action: 'keep', state: 'translated', origin, flag, refreshable, accepted: text.approved },
    }
  })
  return { ...after, units }
}

function assertReadsBack(before: Inspection, after: Examination, texts: Results): void {
  if (after.reading.doubt) throw new FormatError(after.reading.doubt)
  const withKey = finderBy(after.reading.units, ({ key }) => key)

  const translationOf = ({ key }: Unit, place: number): Translation | undefined => {
    const inPlace = after.reading.units[place]
    return (inPlace?.key === key ? inPlace : withKey(key).at(-1))?.translation
  }

  for (const [place, { unit }] of before.units.entries()) {
    const was = unit.translation
    const now = translationOf(unit, place)

    if (texts.has(unit.key)) {
      if (!now?.forms.some(Boolean) && !isBlank(unit))
        throw new FormatError(`The translation of the unit at source line ${unit.line} cannot be read back.`)
    } else if (was && was.draft !== 'guessed' && !isSameText(was.forms, now?.forms ?? [])) {
      throw new FormatError(`The translation of the unit at source line ${unit.line} would change unasked.`, {
        line: now?.line,
      })
    }
  }
}
