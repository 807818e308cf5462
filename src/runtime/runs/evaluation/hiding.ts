// Shows planning a project in which some translations were never made.
import { localeKey, type ProviderEntry } from '../../contracts/index.js'
import type { Destination } from '../../project/delivery/destination.js'
import { archivesOf } from '../../project/locks/archive.js'
import { isBlank } from '../../project/planning/copies.js'
import { type InspectedUnit, type Inspection, Inspector } from '../../project/planning/inspect.js'
import type { Target } from '../../project/targets/target.js'
import { wordingOf } from './sample.js'

export interface Hidden {
  /** All of one locale's. */
  targets: readonly Target[]
  sample: readonly InspectedUnit[]
  /** Not only the sample's translations, but all of the locale's. */
  everything: boolean
}

/** The archive can only give a hidden unit an earlier text of its own. */
export function withoutArchive(destination: Destination): Destination {
  const archives = new Set(archivesOf(destination))
  return { ...destination, list: (folder) => destination.list(folder).filter((path) => !archives.has(path)) }
}

export class HidingInspector extends Inspector {
  readonly #locales: ReadonlySet<string>
  /** Any other target of the locale reads what a deleted or renamed source was translated to. */
  readonly #partlyShown: ReadonlySet<Target>
  readonly #wordings: ReadonlySet<string>
  readonly #inputs: ReadonlySet<string>

  constructor(destination: Destination, providers: readonly ProviderEntry[], { targets, sample, everything }: Hidden) {
    super(destination, providers)
    this.#locales = new Set(targets.map(({ locale }) => localeKey(locale)))
    this.#partlyShown = new Set(everything ? [] : targets)
    this.#wordings = new Set(sample.map(({ unit }) => wordingOf(unit)))
    this.#inputs = new Set(sample.map(({ identity }) => identity.input))
  }

  override async inspect(target: Target): Promise<Inspection> {
    const inspection = await super.inspect(target)
    if (!this.#locales.has(localeKey(target.locale))) return inspection

    const hidesAll = !this.#partlyShown.has(target)
    const units = inspection.units.map((own) => (hidesAll || this.#givesAway(own) ? untranslated(own) : own))
    // Like the archive, a text without a unit is only ever reused for its very source.
    const reading = { ...inspection.reading, units: units.map(({ unit }) => unit), orphans: [], extras: [] }

    return { ...inspection, units, reading }
  }

  /** Whether the unit has a hidden source, or had one when it was translated. */
  #givesAway({ unit, decision: { origin } }: InspectedUnit): boolean {
    const hasHiddenWording = unit.forms.some((form) => this.#wordings.has(wordingOf({ forms: [form] })))
    return hasHiddenWording || (origin !== undefined && this.#inputs.has(origin.input))
  }
}

function untranslated({ unit, identity, lines }: InspectedUnit): InspectedUnit {
  const action = unit.verbatim || isBlank(unit) ? 'keep' : 'translate'
  return { unit: { ...unit, translation: undefined }, identity, lines, decision: { action, state: 'missing' } }
}
