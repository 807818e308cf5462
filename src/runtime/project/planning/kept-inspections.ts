// Holds a large target's inspection from planning until its delivery, which then need not parse the same files again.
import type { Target } from '../targets/target.js'
import type { Inspection } from './inspect.js'

/** The bytes of a target's files as they are now. */
export interface Contents {
  source: Buffer
  output: Buffer | undefined
  lockText: string | undefined
}

/** A smaller file is quickly read again, and a project may have very many. */
const LEAST_UNITS = 50
/** Each takes one or two kilobytes. */
const MOST_UNITS_IN_ALL = 120_000

export class KeptInspections {
  readonly #byTarget = new Map<Target, Inspection>()
  #units = 0

  keep(inspection: Inspection): void {
    const { target, units, readsSiblings, rest } = inspection
    this.#drop(target)
    if (readsSiblings || (units.length < LEAST_UNITS && !rest) || this.#units >= MOST_UNITS_IN_ALL) return

    this.#byTarget.set(target, inspection)
    this.#units += units.length
  }

  /** Gives it up, and returns it if its files are still the same. */
  take(target: Target, { source, output, lockText }: Contents): Inspection | undefined {
    const kept = this.#drop(target)
    const isSame =
      kept?.source.bytes.equals(source) &&
      kept.lockText === lockText &&
      (kept.output && output ? kept.output.bytes.equals(output) : kept.output === output)

    return isSame ? kept : undefined
  }

  #drop(target: Target): Inspection | undefined {
    const kept = this.#byTarget.get(target)

    this.#byTarget.delete(target)
    this.#units -= kept?.units.length ?? 0
    return kept
  }
}
