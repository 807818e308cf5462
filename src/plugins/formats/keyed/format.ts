import type { FileInfo, Format, Pair, Reading } from '../../../runtime/contracts/index.js'
import { refuseTooManyLines } from '../limits.js'
import { refuseBareReturns } from '../lines.js'
import { blocksOf } from './blocks.js'
import { markLocaleSettings } from './locale-settings.js'
import { Matching, type WantedEntry } from './matching.js'
import type { Outline } from './outline.js'
import type { KeyedDialect, Sides } from './syntax.js'
import { Writer } from './writing.js'

export interface KeyedFormat<Node> extends KeyedDialect<Node> {
  parse(text: string, file: FileInfo): Outline<Node>
  /** Returns the outlines as they are for this pair, where that depends on the locale or on each other. */
  adapt?(sides: Sides<Node>, pair: Pair<Outline<Node>>): Sides<Node>
}

interface Matched<Node> {
  sides: Sides<Node>
  root: WantedEntry<Node>
  reading: Reading
}

/** The parsing, reading and writing of a format that has outlines. */
export function keyedFormat<Node>(
  format: KeyedFormat<Node>,
): Required<Pick<Format<Outline<Node>>, 'parse' | 'read' | 'write' | 'blocks'>> {
  // A pair is read and then written, and one matching serves both.
  const matched = new WeakMap<Pair<Outline<Node>>, Matched<Node>>()

  function match(pair: Pair<Outline<Node>>): Matched<Node> {
    // People make an empty file to start a locale.
    const given = { source: pair.source, target: pair.target?.text.trim() ? pair.target : undefined }
    const sides = format.adapt?.(given, pair) ?? given
    const { root, units, orphans, extras, outdated } = new Matching(format, sides, pair)
    const found = { sides, root, reading: { units, orphans, extras, outdated } }

    matched.set(pair, found)
    return found
  }

  return {
    parse(text, file) {
      refuseBareReturns(text)
      refuseTooManyLines(text)

      const outline = format.parse(text, file)
      markLocaleSettings(outline, file.locale)
      return outline
    },

    read: (pair) => match(pair).reading,
    blocks: blocksOf,

    write(pair, changes) {
      const { sides, root } = matched.get(pair) ?? match(pair)
      return new Writer(format, sides, pair.locale, changes).write(root)
    },
  }
}
