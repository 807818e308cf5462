import { statSync } from 'node:fs'
import { posix } from 'node:path'
import escapeStringRegexp from 'escape-string-regexp'
import { DragomanError, LOCALE_PATTERN, languageOf, localeKey, type Span, UsageError } from '../../contracts/index.js'
import { digest } from '../digest.js'
import { resolveInside } from '../files/inside.js'
import { decodeText, readTextBytes } from '../files/text.js'
import type { Workspace } from '../workspace.js'
import type { L10nDocument } from './document.js'
import type { Settings } from './schema.js'

/** A glossary for all locales. */
export interface Terms {
  keep: string[]
  /** Each term's translations, by locale. */
  fixed: [term: string, translations: Record<string, string>][]
}

/** The glossary for one locale. */
export class Glossary {
  /** Changes when the terms do. */
  readonly identity: string
  readonly #fixed = new Map<string, [term: string, translation: string]>()
  readonly #keptPattern: RegExp | undefined
  readonly #fixedPattern: RegExp | undefined

  constructor({ keep, fixed }: Terms, locale: string) {
    for (const [term, translations] of fixed) {
      const byKey = new Map(Object.entries(translations).map(([name, text]) => [localeKey(name), text]))
      const translation = byKey.get(localeKey(locale)) ?? byKey.get(languageOf(locale))
      if (translation) this.#fixed.set(term.toLowerCase(), [term, translation])
    }

    const kept = keep.filter((term) => !this.#fixed.has(term.toLowerCase()))
    this.identity = digest(JSON.stringify([kept.toSorted(), [...this.#fixed.values()].sort()]))
    this.#keptPattern = anyOf(kept, '', 'gu')
    this.#fixedPattern = anyOf([...this.#fixed.keys()], '(?:e?s)?', 'giu')
  }

  get isEmpty(): boolean {
    return !this.#keptPattern && !this.#fixedPattern
  }

  /** Where terms that must stay as they are occur in a text. */
  keptIn(text: string): (Span & { term: string })[] {
    const matches = this.#keptPattern ? [...text.matchAll(this.#keptPattern)] : []
    return matches.map(({ index, 0: term }) => ({ term, start: index, end: index + term.length }))
  }

  /** The terms in a text that have a fixed translation. */
  fixedIn(text: string): [term: string, translation: string][] {
    const matches = this.#fixedPattern ? [...text.matchAll(this.#fixedPattern)] : []
    return [...new Set(matches.map(([, term = '']) => this.#fixed.get(term.toLowerCase())))].filter(
      (pair) => pair !== undefined,
    )
  }

  /** The fixed translations that a translation seems to lack. Endings are ignored, since words inflect. */
  missingFrom(translation: string, source: string): [term: string, translation: string][] {
    const text = translation.toLowerCase()
    const stem = (word: string): string => word.slice(0, Math.max(4, word.length - 2))

    return this.fixedIn(source).filter(
      ([, wanted]) =>
        !wanted
          .toLowerCase()
          .split(/\s+/)
          .every((word) => text.includes(stem(word))),
    )
  }
}

/** Matches whole words, in the scripts that put spaces between words. */
function anyOf(terms: readonly string[], ending: string, flags: string): RegExp | undefined {
  if (terms.length === 0) return undefined

  const escaped = terms.toSorted((a, b) => b.length - a.length).map(escapeStringRegexp)
  const letter = String.raw`[\p{sc=Latin}\p{sc=Cyrillic}\p{sc=Greek}\d_]`
  return new RegExp(`(?<!${letter})(${escaped.join('|')})${ending}(?!${letter})`, flags)
}

export async function loadTerms(root: string, document: L10nDocument<Settings>): Promise<Terms> {
  const { glossary = {} } = document.settings
  if (typeof glossary !== 'string') return { keep: glossary.keep ?? [], fixed: Object.entries(glossary.terms ?? {}) }

  const path = posix.join(document.directory, glossary)
  const file = resolveInside(root, path)
  const bytes = statSync(file, { throwIfNoEntry: false })?.isFile() ? readTextBytes(file) : undefined
  if (!bytes) {
    const place = { file: document.path, line: document.lineOf('glossary') }
    throw new UsageError('CONFIG_INVALID', `The glossary ${path} is not a file.`, {
      ...place,
      hint: 'Create it, or correct the path.',
    })
  }

  try {
    return await parseCsv(decodeText(bytes).text)
  } catch (error) {
    const { message, line, lines } = error as Error & { line?: number; lines?: number }
    const hint =
      error instanceof DragomanError
        ? error.hint
        : 'Save it as CSV again, with quotes around any cell that holds a comma.'
    throw new UsageError('GLOSSARY_INVALID', message, { file: path, line: line ?? lines, hint })
  }
}

/** The root glossary's terms in the source language, which also guide transcription. */
export async function glossaryTerms(workspace: Workspace): Promise<string[]> {
  const document = workspace.rootDocument()
  const terms = document && (await loadTerms(workspace.root, document))

  return terms ? [...terms.keep, ...terms.fixed.map(([term]) => term)] : []
}

/** A `term` column, and one for each locale. A term with no translation at all is kept as it is. */
async function parseCsv(text: string): Promise<Terms> {
  const { parse } = await import('csv-parse/sync')
  const headerLine = /^(.*[,;\t])?[ "]*term[ "]*([,;\t].*)?$/im.exec(text)
  if (!headerLine) {
    throw new UsageError('GLOSSARY_INVALID', 'The glossary has no header row with a "term" column.', {
      line: 1,
      hint: 'Start it with a row such as: term,de,fr',
    })
  }

  const [header = [], ...rows] = parse(text, {
    delimiter: /[,;\t]/.exec(headerLine[0])?.[0] ?? '\t',
    record_delimiter: ['\r\n', '\n', '\r'],
    from_line: text.slice(0, headerLine.index).split(/\r\n|\n|\r/).length,
    trim: true,
    relax_quotes: true,
    relax_column_count_less: true,
    skip_empty_lines: true,
  })
  const termColumn = header.findIndex((name) => name.trim().toLowerCase() === 'term')
  const locales = header.map((name, column) =>
    column === termColumn
      ? undefined
      : localeOfColumn(
          name.trim(),
          rows.map((row) => row[column]?.trim() ?? ''),
        ),
  )
  const terms: Terms = { keep: [], fixed: [] }

  for (const cells of rows) {
    const row = cells.map((cell) => cell.trim().normalize())
    const term = row[termColumn]
    if (!term) continue

    const translations = locales.flatMap((locale, column) => (locale && row[column] ? [[locale, row[column]]] : []))
    if (translations.length > 0) terms.fixed.push([term, Object.fromEntries(translations)])
    else terms.keep.push(term)
  }
  return terms
}

/** Undefined for a column of remarks. To pass over one of translations would turn their terms into ones to keep. */
function localeOfColumn(name: string, cells: readonly string[]): string | undefined {
  const hasWords = cells.some((cell) => /\p{L}/u.test(cell))
  if (!hasWords || /^(notes?|comments?|context|description|definition)$/i.test(name)) return undefined
  if (LOCALE_PATTERN.test(name)) return name

  throw new UsageError('GLOSSARY_INVALID', `The column "${name}" is not named after a locale.`, {
    line: 1,
    hint: 'Name a column of translations like de or pt_BR, and one of remarks "note".',
  })
}
