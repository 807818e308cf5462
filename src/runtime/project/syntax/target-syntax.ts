// The syntax of one target's file, and of each unit in it.
import { DragomanError, isChoice, type Syntax, type SyntaxEntry, type Unit } from '../../contracts/index.js'
import { getOrCreate } from '../../core/collections.js'
import { loadOnce } from '../../core/registry.js'
import { fits, generalAmong, readSource, type UnitSyntax } from '../../translator/messages/unit-syntax.js'

/** A syntax that a file may have, as far as can be told without reading it. */
export interface SyntaxCandidate {
  entry: SyntaxEntry
  /** `named`: by its rule or its path. `likely`: by its format or a manifest. `possible`: if it has the `signs`. */
  certainty: 'named' | 'likely' | 'possible'
  signs?: RegExp
}

const loaded = new WeakMap<SyntaxEntry, Syntax>()
const lastDetected = new WeakMap<readonly SyntaxCandidate[], { text: string; entry: SyntaxEntry | undefined }>()
/** A source's locales may share the very list of its units. */
const claimants = new WeakMap<readonly Unit[], readonly SyntaxEntry[]>()

export class TargetSyntax {
  #ofFile: SyntaxEntry | undefined
  #claiming: readonly SyntaxEntry[] = []

  constructor(
    readonly entries: readonly SyntaxEntry[],
    private readonly candidates: readonly SyntaxCandidate[],
    readonly patterns: readonly RegExp[],
  ) {}

  /** Changes when the rule or a manifest says something else. */
  get identity(): string {
    return [...this.candidates.map(({ entry, certainty }) => `${entry.name} ${certainty}`), ...this.patterns].join()
  }

  get hasCandidates(): boolean {
    return this.candidates.length > 0
  }

  /** The syntax that the file's messages are most likely to have. Undefined when nothing is known. */
  detect(units: readonly Unit[]): SyntaxEntry | undefined {
    const named = this.candidates.find(({ certainty }) => certainty === 'named')
    if (named || !this.hasCandidates) return named?.entry

    const text = units.map(({ forms, verbatim }) => (verbatim ? '' : forms.at(-1)?.text)).join('\n')
    // A source's locales share their candidates, and mostly their text.
    const last = lastDetected.get(this.candidates)
    const entry = last?.text === text ? last.entry : likeliestOf(this.candidates, text)
    lastDetected.set(this.candidates, { text, entry })
    return entry
  }

  /** Loads the syntaxes that these units need, and no others. Call it before `of`. */
  async load(units: readonly Unit[]): Promise<void> {
    this.#ofFile = this.detect(units)
    this.#claiming = getOrCreate(claimants, units, () =>
      this.entries.filter((entry) => entry.claims && units.some((unit) => isClaimed(unit, entry))),
    )

    const stated = [...new Set(units.map((unit) => unit.syntax))].map((name) => this.#named(name))
    const needed = [...[this.#ofFile, ...stated].flatMap((entry) => this.#withNext(entry)), ...this.#claiming]

    for (const entry of new Set([generalAmong(this.entries), ...needed]))
      if (!loaded.has(entry)) loaded.set(entry, await loadOnce(entry))
  }

  /** What most of the units have. */
  nameFor(units: readonly Unit[]): string {
    const stated = units.flatMap((unit) => unit.syntax ?? [])
    const count = (name: string): number => stated.filter((own) => own === name).length
    const [commonest] = [...new Set(stated)].sort((a, b) => count(b) - count(a))

    return this.#ofFile?.name ?? commonest ?? generalAmong(this.entries).name
  }

  /** The first that fits: what the unit itself states, what claims it, the file's, and last the general one. */
  of(unit: Unit, locale: string): UnitSyntax {
    const stated = this.#firstFitting(this.#named(unit.syntax), unit, locale)
    if (stated) return stated

    const ofFile = this.#firstFitting(this.#ofFile, unit, locale)
    const claiming = this.#claiming.find((entry) => isClaimed(unit, entry))
    const claimed =
      claiming && !(ofFile && seesBranches(ofFile, unit, locale)) && this.#firstFitting(claiming, unit, locale)

    return claimed || ofFile || this.#bind(generalAmong(this.entries), unit)
  }

  #firstFitting(first: SyntaxEntry | undefined, unit: Unit, locale: string): UnitSyntax | undefined {
    for (const entry of this.#withNext(first)) {
      const own = loaded.has(entry) ? this.#bind(entry, unit) : undefined
      if (own && fits(own, unit.forms, locale)) return own
    }
    return undefined
  }

  #bind(entry: SyntaxEntry, { variables, escaping }: Unit): UnitSyntax {
    const [syntax, general] = [loaded.get(entry), loaded.get(generalAmong(this.entries))]
    if (!syntax || !general) throw new Error(`The syntax ${entry.name} has not been loaded.`)

    const applies = escaping && syntax.escapes?.[escaping.sequence] !== undefined
    return {
      name: entry.name,
      syntax,
      general,
      patterns: this.patterns,
      variables,
      escaping: applies ? escaping : undefined,
    }
  }

  #named(name: string | undefined): SyntaxEntry | undefined {
    if (name === undefined) return undefined

    const entry = this.entries.find((own) => own.name === name)
    if (entry) return entry
    throw new DragomanError('SYNTAX_UNKNOWN', `A plugin asks for the syntax "${name}", which is not known.`, {
      hint: 'Add the plugin that has it to `plugins`.',
    })
  }

  #withNext(entry: SyntaxEntry | undefined): SyntaxEntry[] {
    const chain: SyntaxEntry[] = []
    for (let own = entry; own && !chain.includes(own); own = this.#named(own.next)) chain.push(own)
    return chain
  }
}

function likeliestOf(candidates: readonly SyntaxCandidate[], text: string): SyntaxEntry | undefined {
  const fitting = candidates.filter(({ signs }) => !signs || text.search(signs) >= 0)
  if (fitting.length < 2) return fitting[0]?.entry

  // A manifest decides only between syntaxes that the messages fit equally well.
  const scored = fitting.map(({ entry, certainty }) => {
    const matches = entry.usual ? text.split(entry.usual).length - 1 : 0
    return { entry, score: 2 * matches + Number(certainty === 'likely') }
  })
  return scored.reduce((best, own) => (own.score > best.score ? own : best)).entry
}

function seesBranches(syntax: UnitSyntax, { forms }: Unit, locale: string): boolean {
  return forms.some((form) => readSource(syntax, form, locale).parts.some(isChoice))
}

function isClaimed({ forms, variables = {} }: Unit, { claims }: SyntaxEntry): boolean {
  return claims !== undefined && forms.some(({ text }) => claims(text, variables))
}
