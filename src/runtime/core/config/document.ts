import { posix } from 'node:path'
import { type Document, isMap, isScalar, isSeq, LineCounter, parseDocument, visit } from 'yaml'
import type * as z from 'zod'
import { DragomanError, LIMITS, UsageError } from '../../contracts/index.js'
import { decodeText } from '../files/text.js'
import { nearMisses } from './near-misses.js'

/** An `L10N.md` or an overlay. */
export interface L10nDocument<Settings> {
  path: string
  /** Relative to the project; "." for the root. */
  directory: string
  settings: Settings
  guidance: string
  warnings: string[]
  /** The line of a setting, or of its nearest parent that is written down. */
  lineOf(...keys: PropertyKey[]): number
}

const OPENING = /^\s*---[ \t]*\r?\n/
const CLOSING = /^(---|\.\.\.)[ \t]*\r?$/m

export function parseL10nDocument<Schema extends z.ZodType>(
  path: string,
  bytes: Buffer,
  schema: Schema,
): L10nDocument<z.output<Schema>> {
  const invalid = (message: string, line: number | undefined, hint: string | undefined): UsageError =>
    new UsageError('CONFIG_INVALID', message, { file: path, line, hint })

  try {
    const { frontMatter, guidance } = split(decodeText(bytes).text)
    const { values, lineOf } = parseYaml(frontMatter)
    const parsed = schema.safeParse(values)

    if (!parsed.success) {
      const { keys, message } = describe(parsed.error.issues)
      const name = keys.filter((key) => typeof key === 'string').join('.') || 'The front matter'
      throw invalid(`${name}: ${message}`, lineOf(...keys), 'Correct the setting. L10N.example.md shows every key.')
    }

    const warnings = nearMisses(values, schema).map(
      ({ keys, suggestion }) =>
        `${path}:${lineOf(...keys)}: unknown key "${keys.at(-1)}". Did you mean "${suggestion}"?`,
    )
    return { path, directory: posix.dirname(path), settings: parsed.data, guidance, warnings, lineOf }
  } catch (error) {
    throw error instanceof DragomanError ? invalid(error.message, error.line, error.hint) : error
  }
}

/** The front matter keeps its leading lines as blank ones, so that its line numbers are the file's. */
function split(text: string): { frontMatter: string; guidance: string } {
  const opening = OPENING.exec(text)?.[0]
  if (opening === undefined) return { frontMatter: '', guidance: normalise(text) }

  const rest = text.slice(opening.length)
  const closing = CLOSING.exec(rest)
  if (!closing) {
    throw new UsageError('CONFIG_INVALID', 'The front matter is never closed.', {
      line: 1,
      hint: 'End the settings with a line that holds only ---.',
    })
  }

  return {
    frontMatter: opening.replace(/[^\n]/g, '') + rest.slice(0, closing.index),
    guidance: normalise(rest.slice(closing.index + closing[0].length)),
  }
}

function normalise(guidance: string): string {
  return guidance.replaceAll('\r\n', '\n').trim()
}

function parseYaml(source: string): { values: unknown; lineOf: (...keys: PropertyKey[]) => number } {
  const lineCounter = new LineCounter()
  const document = parseDocument(source, { lineCounter, prettyErrors: false, merge: true, logLevel: 'error' })
  const lineAt = (offset: number): number => lineCounter.linePos(offset).line
  const notYaml = (reason: string, offset: number): UsageError =>
    new UsageError('CONFIG_INVALID', `The front matter is not valid YAML: ${reason}`, {
      line: lineAt(offset),
      hint: 'Indent with spaces, and put quotes around any glob or template that starts with * or {.',
    })

  const [error] = document.errors
  if (error) throw notYaml(error.message, error.pos[0])

  visit(document, {
    Alias(_, alias) {
      if (!alias.resolve(document)) throw notYaml(`*${alias.source} names no anchor`, alias.range?.[0] ?? 0)
    },
    Collection(_, node, ancestors) {
      if (ancestors.length > LIMITS.nesting) throw notYaml('it is nested too deeply', node.range?.[0] ?? 0)
    },
    // A key with nothing after it is as good as absent.
    Pair: (_, { value }) => (isScalar(value) && value.source === '' && value.value === null ? visit.REMOVE : undefined),
  })

  try {
    return { values: document.toJS() ?? {}, lineOf: (...keys) => lineAt(offsetOf(document, keys)) || 1 }
  } catch (cause) {
    throw notYaml((cause as Error).message, 0)
  }
}

function offsetOf(document: Document, keys: readonly PropertyKey[]): number {
  for (let depth = keys.length - 1; depth >= 0; depth--) {
    const parent = document.getIn(keys.slice(0, depth), true)
    const key = keys[depth]
    const pair = isMap(parent) ? parent.items.find((item) => isScalar(item.key) && item.key.value === key) : undefined
    const node = isSeq(parent) ? parent.items[Number(key)] : pair?.key
    const range = (node as { range?: number[] } | undefined)?.range
    if (range) return range[0] ?? 0
  }
  return 0
}

/** For a value that may take several shapes, reports on the shape that it came closest to. */
function describe(issues: readonly z.core.$ZodIssue[]): { keys: PropertyKey[]; message: string } {
  const [issue] = issues
  if (!issue) return { keys: [], message: 'is not valid' }

  const named =
    issue.code === 'invalid_union' ? issue.errors.find(([first]) => typeof first?.path[0] === 'string') : undefined
  const nested = issue.code === 'invalid_key' ? issue.issues : named
  if (!nested) return { keys: issue.path, message: issue.message.replace(/^Invalid input: /, '') }

  const inner = describe(nested)
  return { keys: [...issue.path, ...inner.keys], message: inner.message }
}
