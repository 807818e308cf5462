// Compares what models wrote with what people wrote.
import { groupBy } from '../../core/collections.js'
import { differenceOf, intervalOf, type Resampled, resampledChrf } from './bootstrap.js'
import { chrfOf, countNgrams } from './chrf.js'
import type { ModelDifference, ModelScore, ScoredUnit } from './result.js'
import type { SampledUnit } from './trials.js'

type Compared = Pick<ScoredUnit, 'translation' | 'reference'>

export function scoreUnit({ target, unit }: SampledUnit, forms: readonly string[]): ScoredUnit {
  const reference = unit.translation?.forms.join('\n') ?? ''
  const translation = forms.join('\n')

  return {
    file: target.output,
    key: unit.key,
    source: unit.forms.map(({ text }) => text).join('\n'),
    reference,
    translation,
    chrf: chrfOf([countNgrams(translation, reference)]),
  }
}

export function scoreTogether(units: readonly Compared[]): Resampled {
  return resampledChrf(units.map(({ translation, reference }) => countNgrams(translation, reference)))
}

/** Line wrapping and kinds of space make no difference. */
export function isExact({ translation, reference }: Compared): boolean {
  const wordsOf = (text: string): string => text.trim().replace(/\s+/g, ' ')
  return wordsOf(translation) === wordsOf(reference)
}

/** The units that both lists have, in the same order. */
export function inBoth<Item extends Pick<ScoredUnit, 'file' | 'key'>>(
  one: readonly Item[],
  other: readonly Item[],
): [Item[], Item[]] {
  const placeOf = ({ file, key }: Item): string => `${file}\0${key}`
  const others = new Map(other.map((item) => [placeOf(item), item]))
  const shared = one.filter((item) => others.has(placeOf(item)))

  return [shared, shared.map((item) => others.get(placeOf(item)) as Item)]
}

/** Each model against the first of its locale. */
export function differencesOf(scores: readonly ModelScore[]): ModelDifference[] {
  return [...groupBy(scores, ({ locale }) => locale).values()].flatMap(([first, ...others]) =>
    first ? others.flatMap((score) => differenceBetween(score, first)) : [],
  )
}

function differenceBetween({ model, locale, units }: ModelScore, baseline: ModelScore): ModelDifference[] {
  const [own, others] = inBoth(units, baseline.units)
  if (own.length === 0) return []

  const chrf = intervalOf(differenceOf(scoreTogether(own), scoreTogether(others)))
  return [{ model, baseline: baseline.model, locale, units: own.length, chrf }]
}
