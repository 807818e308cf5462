import { ExampleIndex } from './example-index.js'
import { LearntTerms } from './learnt-terms.js'
import type { Example } from './work.js'

/** Finds what to show with each of `texts`, the most telling first. Earlier samples are preferred. */
export function exampleFinder(
  samples: readonly (Example & { byModel?: boolean })[],
  texts: readonly string[],
): (text: string) => Example[] {
  const index = new ExampleIndex(samples, texts)
  const terms = new LearntTerms(samples, (stem) => ({
    uses: index.entriesWith(stem).filter(({ byModel }) => !byModel),
    frequency: index.frequencyOf(stem),
  }))

  return (text) => {
    const related = index.relatedTo(text)
    const shown = new Set(related.map(({ source }) => source.toLowerCase()))
    const unshown =
      related.length > 0 ? terms.foundIn(text).filter(({ source }) => !shown.has(source.toLowerCase())) : []

    return related.toSpliced(1, 0, ...unshown)
  }
}
