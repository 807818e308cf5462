// One locale's translations from across the project, as examples for the model.
import { getOrCreate } from '../../core/collections.js'
import { exampleFinder } from '../../translator/example-finder.js'
import type { Example } from '../../translator/work.js'
import type { Target } from '../targets/target.js'
import { showingAddress } from './address.js'
import type { Sample } from './samples.js'

export type ExampleFinder = (target: Target, text: string) => Example[]

export class Examples {
  readonly #byTarget = new Map<Target, readonly Sample[]>()
  readonly #address = new Map<string, Example[]>()

  /** A copy of the source shows nothing, and would teach the model to leave its items as they are. */
  add(target: Target, samples: readonly Sample[]): void {
    this.#byTarget.set(
      target,
      samples.filter(({ source, translation }) => source !== translation),
    )
  }

  /** `texts` are all that will be asked about. */
  finderFor(texts: readonly string[]): ExampleFinder {
    const finders = new Map<string, (text: string) => Example[]>()

    return (target, text) =>
      getOrCreate(finders, audienceOf(target), () => {
        return exampleFinder(this.#visibleTo(target, () => true).sort(peoplesAndShortestFirst), texts)
      })(text)
  }

  /** Folders with other guidance may well address their readers in another way, and a model may have got it wrong. */
  addressFor(target: Target): Example[] {
    const { guidanceId, brief } = target.policy

    return getOrCreate(this.#address, audienceOf(target) + guidanceId, () => {
      const samples = this.#visibleTo(target, ({ policy }) => policy.guidanceId === guidanceId)
      const peoples = samples.filter(({ byModel }) => !byModel)

      return showingAddress(peoples.length > 0 ? peoples : samples, brief.sourceLocale)
    })
  }

  /** By path, so that the same files give the same examples, whichever of them were read from the cache. */
  #visibleTo({ policy }: Target, takes: (other: Target) => boolean): Sample[] {
    const isVisible = ({ policy: other }: Target): boolean =>
      (policy.localOnly || !other.localOnly) && other.brief.sourceLocale === policy.brief.sourceLocale

    const visible = [...this.#byTarget]
      .filter(([other]) => isVisible(other) && takes(other))
      .sort(([a], [b]) => (a.lock < b.lock ? -1 : 1))
    const samples: Sample[] = []

    for (const [, own] of visible) for (const sample of own) samples.push(sample)
    return samples
  }
}

function peoplesAndShortestFirst(one: Sample, other: Sample): number {
  return Number(one.byModel ?? false) - Number(other.byModel ?? false) || one.source.length - other.source.length
}

/** Targets that may see the same examples. */
function audienceOf({ policy }: Target): string {
  return `${policy.localOnly} ${policy.brief.sourceLocale} `
}
