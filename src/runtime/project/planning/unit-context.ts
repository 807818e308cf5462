// What the model is shown with a unit: related translations, and what stands beside it in its file.
import { posix } from 'node:path'
import { localeKey } from '../../contracts/index.js'
import type { Example, Message } from '../../translator/work.js'
import { piecesOf } from '../locks/source-text.js'
import { isSentence } from './copies.js'
import type { ExampleFinder, Examples } from './examples.js'
import type { InspectedUnit, Inspection } from './inspect.js'
import type { References } from './references.js'
import { sampleOf } from './samples.js'

export type UnitContext = Pick<Message, 'examples' | 'before' | 'reference'>

const LONGEST_NEIGHBOUR = 40

export function contextsOf(
  inspections: readonly Inspection[],
  examples: Examples,
  references: References,
  isAsked: (inspected: InspectedUnit) => boolean,
): Map<InspectedUnit, UnitContext> {
  const find = examples.finderFor(inspections.flatMap(({ units }) => units.filter(isAsked).map(wordingOf)))
  const contexts = new Map<InspectedUnit, UnitContext>()

  for (const inspection of inspections) {
    const texts = inspection.units.filter(({ unit }) => !unit.verbatim)

    for (const [index, inspected] of texts.entries()) {
      if (!isAsked(inspected)) continue
      contexts.set(inspected, { reference: references.get(inspected), ...contextOf(inspection, texts, index, find) })
    }
  }
  return contexts
}

/** A file's name stands in for the title that subtitles lack. */
export function titleOf({ target, reading }: Inspection): string | undefined {
  if (!reading.keyless || reading.title) return reading.title

  const [name = ''] = posix.basename(target.source).split('.')
  return localeKey(name) === localeKey(target.policy.brief.sourceLocale) ? undefined : name
}

function contextOf(
  { target, reading }: Inspection,
  texts: readonly InspectedUnit[],
  index: number,
  find: ExampleFinder,
): UnitContext {
  const [previous, own, next] = [texts[index - 1], texts[index] as InspectedUnit, texts[index + 1]]
  const related = find(target, wordingOf(own))

  if (reading.keyless) {
    const before = previous && (sampleOf(previous, target) ?? { source: previous.unit.forms[0]?.text ?? '' })
    return { examples: related, before }
  }

  const neighbours = [previous, next].flatMap((other) => (other && sampleOf(other, target)) ?? [])
  const neighbour = neighbours.find(isTelling)

  return { examples: neighbour && !isSentence(own.unit) ? [...related, neighbour] : related }
}

function isTelling({ source, translation }: Example): boolean {
  return source.length <= LONGEST_NEIGHBOUR && source !== translation
}

/** Without what is masked, such as a link's address. */
function wordingOf({ unit }: InspectedUnit): string {
  const form = unit.forms.at(-1) ?? { text: '' }
  return piecesOf(form)
    .filter((_, index) => index % 2 === 0)
    .join(' ')
}
