// What an excerpt leaves out, as far as a run has to know it.
import type { Unit } from '../../../contracts/index.js'
import type { Sample } from '../samples.js'
import type { Tally } from '../tally.js'

export interface Rest {
  /** The lockfile's lines for the units that are left out. */
  lockLines: readonly string[]
  /** The highest `former` number among them. */
  latestAge: number
  tally: Tally
  /** As they were when the files were last settled: those of the whole output, and those of the excerpt. */
  samples: Record<'whole' | 'excerpt', readonly Sample[]>
  /** All of the source's units, with no translations. */
  sourceUnits: readonly Unit[]
}

/** The whole output's samples, given those that the excerpt has now. */
export function wholeSamples({ samples: { whole, excerpt } }: Rest, current: readonly Sample[]): Sample[] {
  const textOf = (sample: Sample): string => JSON.stringify(sample)
  const [earlier, present] = [new Set(excerpt.map(textOf)), new Set(current.map(textOf))]
  const goneSources = new Set(excerpt.filter((sample) => !present.has(textOf(sample))).map(({ source }) => source))
  const isGone = (sample: Sample): boolean =>
    goneSources.has(sample.source) && earlier.has(textOf(sample)) && !present.has(textOf(sample))

  return [...whole.filter((sample) => !isGone(sample)), ...current.filter((sample) => !earlier.has(textOf(sample)))]
}
