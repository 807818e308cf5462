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
  /** By key, of the whole output as it was last settled. */
  samples: ReadonlyMap<string, Sample>
  /** All of the source's units, with no translations. */
  sourceUnits: readonly Unit[]
}
