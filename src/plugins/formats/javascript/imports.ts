// A locale's module often gathers others, as `en.ts` does with `./en/menu`. A new one has to gather their translations.
import { posix } from 'node:path'
import type { Pair, Span } from '../../../runtime/contracts/index.js'
import type { Edit } from '../splice.js'

/** Its span is that of the specifier, without the quotes. */
export interface ImportedModule extends Span {
  specifier: string
  /** The exports that it takes by name. */
  names: string[]
  line: number
}

const EXTENSIONS = ['.ts', '.js', '.mts', '.mjs', '.cts', '.cjs', '.json']
/** What a specifier may leave off the path of its file. */
const ENDINGS = ['', ...EXTENSIONS, ...EXTENSIONS.map((extension) => `/index${extension}`)]

export function importEdits(
  imports: readonly ImportedModule[],
  sourcePath: string,
  { targetPath, outputOf }: Pick<Pair<unknown>, 'targetPath' | 'outputOf'>,
): Edit[] {
  if (!targetPath || !outputOf) return []

  return imports.flatMap(({ specifier, start, end }) => {
    if (!specifier.startsWith('.')) return []

    const translation = translationOf(posix.join(posix.dirname(sourcePath), specifier), outputOf)
    if (!translation || translation === posix.join(posix.dirname(targetPath), specifier)) return []

    const relative = posix.relative(posix.dirname(targetPath), translation)
    return { start, end, text: relative.startsWith('../') ? relative : `./${relative}` }
  })
}

/** Spelt as `path` is: with no extension, or with TypeScript's `.js` for a `.ts` file. */
function translationOf(path: string, outputOf: (source: string) => string | undefined): string | undefined {
  for (const ending of ENDINGS) {
    const output = outputOf(path + ending)
    if (output?.endsWith(ending)) return output.slice(0, output.length - ending.length)
  }
  return /\.[cm]?js$/.test(path) ? outputOf(path.replace(/js$/, 'ts'))?.replace(/ts$/, 'js') : undefined
}
