import type { Change, Format, Pair, VariableSyntax } from '../../../runtime/contracts/index.js'
import { LIMITS } from '../../../runtime/contracts/index.js'
import { refuseTooMany, refuseTooManyLines, tooLong } from '../limits.js'
import { unwrapped } from '../lines.js'
import { type Alignment, align, type SlotMatch } from './align.js'
import { type Page, type Slot, titleOf } from './page.js'
import { readingOf } from './read.js'
import { type Speller, writePage } from './write.js'

export interface Aligned<S extends Slot> {
  source: Page<S>
  target: Page<S> | undefined
  alignment: Alignment<S>
}

/** What a format without keys supplies. Aligning, reading and splicing are the same for all of them. */
export interface KeylessDialect<S extends Slot>
  extends Pick<Format<Page<S>>, 'parse' | 'normalise' | 'checkTranslation' | 'findFaults' | 'findLayouts'> {
  /** Adapts the two pages to each other before they are aligned. */
  prepare?(pair: Pair<Page<S>>): Pick<Pair<Page<S>>, 'source' | 'target'>

  speller(pages: Aligned<S>, changes: ReadonlyMap<string, Change>): Speller<S>

  /** Whether a translation must be spelled again although its text stays. */
  isStale?(match: SlotMatch<S>): boolean

  /** A last pass over the whole output. */
  finish?(text: string, pages: Aligned<S>): string
}

/** Prose has no interpolation: what looks like a variable in it is text, and real syntax is masked. */
const NO_VARIABLES: VariableSyntax = { printf: 'off', braces: 'off' }

function isTooLong({ text, verbatim }: Slot): boolean {
  return !verbatim && Buffer.byteLength(text) > LIMITS.stringBytes
}

export function keylessFormat<S extends Slot>(dialect: KeylessDialect<S>): Format<Page<S>> {
  const { normalise = unwrapped, checkTranslation, findFaults, findLayouts, isStale = () => false } = dialect

  /** A pair is often written straight after it is read. Keeping more than the latest would take much memory. */
  let latest = new WeakMap<Pair<Page<S>>, Aligned<S>>()

  function aligned(pair: Pair<Page<S>>): Aligned<S> {
    const known = latest.get(pair)
    if (known) return known

    const { source, target } = dialect.prepare?.(pair) ?? pair
    const pages = { source, target, alignment: align(source, target, pair.locked) }
    latest = new WeakMap([[pair, pages]])
    return pages
  }

  return {
    normalise,
    checkTranslation,
    findFaults,
    findLayouts,

    parse(text, file) {
      refuseTooManyLines(text)
      const page = dialect.parse(text, file)
      const long = page.blocks.find(({ slots }) => slots.some(isTooLong))?.slots.find(isTooLong)

      refuseTooMany(
        'passages',
        page.blocks.reduce((count, { slots }) => count + slots.length, 0),
      )
      if (long) throw tooLong(text, long.start)
      return page
    },

    read(pair) {
      const { source, alignment } = aligned(pair)
      const reading = { ...readingOf(alignment, pair.locked, NO_VARIABLES), title: titleOf(source) }
      reading.outdated ||= alignment.blocks.some(({ slots }) => slots.some(isStale))

      return reading
    },

    write(pair, changes) {
      const pages = aligned(pair)
      const text = writePage({ ...pages, changes, isStale, spell: dialect.speller(pages, changes) })

      return text === undefined ? undefined : (dialect.finish?.(text, pages) ?? text)
    },
  }
}
