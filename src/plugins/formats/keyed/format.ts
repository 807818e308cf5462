import type { FileInfo, Format, Pair } from '../../../runtime/contracts/index.js'
import { refuseTooManyLines } from '../limits.js'
import { refuseBareReturns } from '../lines.js'
import { markLocaleSettings } from './locale-settings.js'
import { Matching } from './matching.js'
import type { Outline } from './outline.js'
import type { KeyedDialect, Sides } from './syntax.js'
import { Writer } from './writing.js'

export interface KeyedFormat<Node> extends KeyedDialect<Node> {
  parse(text: string, file: FileInfo): Outline<Node>
  /** Returns the outlines as they are for this pair, where that depends on the locale or on each other. */
  adapt?(sides: Sides<Node>, pair: Pair<Outline<Node>>): Sides<Node>
}

/** The parsing, reading and writing of a format that has outlines. */
export function keyedFormat<Node>(format: KeyedFormat<Node>): Pick<Format<Outline<Node>>, 'parse' | 'read' | 'write'> {
  function match(pair: Pair<Outline<Node>>): { sides: Sides<Node>; matching: Matching<Node> } {
    // People make an empty file to start a locale.
    const given = { source: pair.source, target: pair.target?.text.trim() ? pair.target : undefined }
    const sides = format.adapt?.(given, pair) ?? given

    return { sides, matching: new Matching(format, sides, pair) }
  }

  return {
    parse(text, file) {
      refuseBareReturns(text)
      refuseTooManyLines(text)

      const outline = format.parse(text, file)
      markLocaleSettings(outline, file.locale)
      return outline
    },

    read(pair) {
      const { units, orphans, extras, outdated } = match(pair).matching
      return { units, orphans, extras, outdated }
    },

    write(pair, changes) {
      const { sides, matching } = match(pair)
      return new Writer(format, sides, pair.locale, changes).write(matching.root)
    },
  }
}
