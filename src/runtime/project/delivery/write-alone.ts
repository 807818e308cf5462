// A format's `write` also brings the rest of a file up to date with its source. A reviewer's edit must not: it would
// drop the translations of renamed keys, which the next run is still to move. So the file is written with the edit and
// without, and the difference is made in the file as it stands.
import { diffLines } from 'diff'
import type { Change, Span } from '../../contracts/index.js'
import { decodeText } from '../../core/files/text.js'
import type { Inspection } from '../planning/inspect.js'

interface Replacement extends Span {
  text: string
}

/** Beyond this many changed lines, comparing takes longer than anyone would wait. */
const MOST_CHANGED_LINES = 4000

/** The output with these changes and no other. Undefined where they cannot be told from the rest. */
export function writeAlone(inspection: Inspection, changes: ReadonlyMap<string, Change>): string | undefined {
  const { format, pair, output, units } = inspection
  const changed = units.filter(({ unit }) => changes.has(unit.key))
  // Such a text still stands under the message that it was made for.
  const isOutOfPlace = changed.some(
    ({ unit: { formerId, translation }, identity }) =>
      (formerId && formerId !== identity.id) || translation?.source || translation?.draft === 'guessed',
  )
  if (!output || isOutOfPlace) return undefined

  // A page cannot be written with a gap. What fills it is in both versions, and so is no part of their difference.
  const gaps = units.filter(({ unit }) => inspection.reading.keyless && !unit.translation && !changes.has(unit.key))
  const filling = new Map(gaps.map(({ unit }) => [unit.key, { forms: unit.forms.map(({ text }) => text) }]))
  const without = format.write(pair, filling)
  const edited = format.write(pair, new Map([...filling, ...changes]))
  if (without === undefined || edited === undefined) return undefined

  const present = decodeText(output.bytes, output.style.encoding).text
  return present === without ? edited : merged(without, present, edited)
}

/** Undefined where both sides change the same characters. */
function merged(ancestor: string, one: string, other: string): string | undefined {
  const [ours, theirs] = [replacementsFor(ancestor, one), replacementsFor(ancestor, other)]
  if (!ours || !theirs) return undefined

  let text = ''
  let offset = 0
  for (const replacement of [...ours, ...theirs].sort((a, b) => a.start - b.start)) {
    if (replacement.start < offset) return undefined

    text += ancestor.slice(offset, replacement.start) + replacement.text
    offset = replacement.end
  }
  return text + ancestor.slice(offset)
}

function replacementsFor(before: string, after: string): Replacement[] | undefined {
  const parts = diffLines(before, after, { maxEditLength: MOST_CHANGED_LINES })
  const replacements: Replacement[] = []
  let offset = 0

  for (const { value, added, removed } of parts ?? []) {
    if (added || removed) {
      if (replacements.at(-1)?.end !== offset) replacements.push({ start: offset, end: offset, text: '' })

      const last = replacements.at(-1) as Replacement
      if (added) last.text += value
      else last.end += value.length
    }
    if (!added) offset += value.length
  }
  return parts && replacements.map((replacement) => narrowed(before, replacement))
}

/** Without the characters that stay at either end. A line may lose its comma on one side, and its text on the other. */
function narrowed(before: string, { start, end, text }: Replacement): Replacement {
  const shortest = Math.min(end - start, text.length)
  let head = 0
  let tail = 0

  while (head < shortest && before[start + head] === text[head]) head++
  while (head + tail < shortest && before[end - tail - 1] === text[text.length - tail - 1]) tail++
  return { start: start + head, end: end - tail, text: text.slice(head, text.length - tail) }
}
