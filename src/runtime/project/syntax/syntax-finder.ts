// What a file's rule, path and manifests say of its syntax. This reads no source and loads no syntax.
import { join, posix } from 'node:path'
import { type ErrorDetails, type SyntaxClue, type SyntaxEntry, UsageError } from '../../contracts/index.js'
import { getOrCreate } from '../../core/collections.js'
import type { Rule } from '../../core/config/schema.js'
import { readIfPresent } from '../../core/files/atomic.js'
import { type Suspect, TargetSyntax } from './target-syntax.js'

export class SyntaxFinder {
  readonly #entries: readonly SyntaxEntry[]
  readonly #root: string
  readonly #manifests: ReadonlySet<string>
  readonly #texts = new Map<string, string>()
  readonly #suspects = new Map<string, Suspect[]>()

  /** `files` are all of the project's paths. */
  constructor(entries: readonly SyntaxEntry[], root: string, files: readonly string[]) {
    const names = new Set(entries.flatMap(({ clues = [] }) => clues.map(({ manifest }) => manifest?.name)))

    this.#entries = entries
    this.#root = root
    this.#manifests = new Set(files.filter((path) => names.has(path.slice(path.lastIndexOf('/') + 1))))
  }

  /** Returns a function that gives the syntax of each of the rule's files. */
  forRule(
    { syntax: name, variables = [] }: Pick<Rule, 'syntax' | 'variables'>,
    place: ErrorDetails = {},
  ): (path: string, format: string) => TargetSyntax {
    const named = this.#entries.find((entry) => entry.name === name)
    if (name !== undefined && !named) {
      const known = [...new Set(this.#entries.map((entry) => entry.name))].sort().join(', ')
      throw new UsageError('SYNTAX_UNKNOWN', `The syntax "${name}" is not known.`, {
        ...place,
        hint: `Leave \`syntax\` out to have it detected, or set it to one of: ${known}.`,
      })
    }

    const patterns = variables.map((source) => new RegExp(source, 'g'))
    return (path, format) =>
      new TargetSyntax(
        this.#entries,
        named ? [{ entry: named, certainty: 'named' }] : this.#suspectsFor(path, format),
        patterns,
      )
  }

  #suspectsFor(path: string, format: string): Suspect[] {
    const holds = (clue: SyntaxClue): boolean =>
      clue.formats.includes(format) &&
      (!clue.path || clue.path.test(path)) &&
      (!clue.manifest || this.#isDeclared(posix.dirname(path), clue.manifest))

    return getOrCreate(this.#suspects, `${format} ${path}`, () =>
      this.#entries.flatMap((entry) =>
        (entry.clues ?? []).filter(holds).map(({ path: own, manifest, signs }): Suspect => {
          if (signs) return { entry, certainty: 'possible', signs }
          return { entry, certainty: own && !manifest ? 'named' : 'likely' }
        }),
      ),
    )
  }

  /** A package of a monorepo may rely on the manifest at its top. */
  #isDeclared(folder: string, manifest: NonNullable<SyntaxClue['manifest']>): boolean {
    const path = posix.join(folder, manifest.name)
    const read = (): string => String(readIfPresent(join(this.#root, path)) ?? '')
    if (this.#manifests.has(path) && manifest.holds.test(getOrCreate(this.#texts, path, read))) return true

    return folder !== '.' && this.#isDeclared(posix.dirname(folder), manifest)
  }
}
