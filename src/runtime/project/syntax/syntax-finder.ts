// What a file's rule, path and ecosystems say of its syntax. This reads no source and loads no syntax.
import { type ErrorDetails, type SyntaxEntry, UsageError } from '../../contracts/index.js'
import type { Rule } from '../../core/config/schema.js'
import type { FoundEcosystem } from '../ecosystems/ecosystem-finder.js'
import { type SyntaxCandidate, TargetSyntax } from './target-syntax.js'

/** Returns a function that looks at one of the rule's files. Each of that file's targets needs a `TargetSyntax` of its own. */
export function syntaxFinder(
  entries: readonly SyntaxEntry[],
  { syntax: name, variables = [] }: Pick<Rule, 'syntax' | 'variables'>,
  place: ErrorDetails,
): (path: string, format: string, ecosystems: readonly FoundEcosystem[]) => () => TargetSyntax {
  const named = entries.find((entry) => entry.name === name)
  if (name !== undefined && !named) {
    const known = [...new Set(entries.map((entry) => entry.name))].sort().join(', ')
    throw new UsageError('SYNTAX_UNKNOWN', `The syntax "${name}" is not known.`, {
      ...place,
      hint: `Leave \`syntax\` out to have it detected, or set it to one of: ${known}.`,
    })
  }

  const patterns = variables.map((source) => new RegExp(source, 'g'))
  return (path, format, ecosystems) => {
    const candidates: SyntaxCandidate[] = named
      ? [{ entry: named, certainty: 'named' }]
      : candidatesFor(entries, path, format, ecosystems)
    return () => new TargetSyntax(entries, candidates, patterns)
  }
}

function candidatesFor(
  entries: readonly SyntaxEntry[],
  path: string,
  format: string,
  ecosystems: readonly FoundEcosystem[],
): SyntaxCandidate[] {
  const expected = ecosystems.flatMap(({ ecosystem, clue, manifest }) =>
    (ecosystem.syntaxes?.(manifest) ?? []).map((name) => ({ name, isByPath: Boolean(clue.path && !manifest) })),
  )

  return entries.flatMap((entry) => [
    ...expected
      .filter(({ name }) => name === entry.name)
      .map(({ isByPath }): SyntaxCandidate => ({ entry, certainty: isByPath ? 'named' : 'likely' })),
    ...(entry.clues ?? [])
      .filter((clue) => clue.formats.includes(format) && (!clue.path || clue.path.test(path)))
      .map(({ path: own, signs }): SyntaxCandidate => {
        if (signs) return { entry, certainty: 'possible', signs }
        return { entry, certainty: own ? 'named' : 'likely' }
      }),
  ])
}
