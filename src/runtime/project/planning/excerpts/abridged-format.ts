// A format that parses only abridged texts, and speaks of whole ones: in what it writes, in lines and in blocks.
import { DragomanError, type FileInfo, type Format, type Pair, type Reading } from '../../../contracts/index.js'
import { unlessUnreadable } from '../../../core/problems.js'
import type { Abridgement } from './abridgement.js'

export type BlockFormat = Format & Required<Pick<Format, 'blocks'>>

/** An abridged file, parsed. */
export interface Excerpt {
  abridgement: Abridgement
  parsed: unknown
}

export function excerptOf(format: Format, abridgement: Abridgement, file: FileInfo): Excerpt {
  return { abridgement, parsed: format.parse(abridgement.text, file) }
}

/** It serves pairs of these excerpts, and reads back what it has just written. `file` is the output. */
export function abridgedFormat(format: BlockFormat, excerpts: readonly Excerpt[], file: FileInfo): Format {
  const abridgements = new Map(excerpts.map(({ parsed, abridgement }) => [parsed, abridgement]))
  const abridgementOf = (parsed: unknown): Abridgement => abridgements.get(parsed) as Abridgement
  let written: { text: string; parsed: unknown } | undefined

  function read(pair: Pair<unknown>): Reading {
    const reading = format.read(pair)
    const sourceLines = abridgementOf(pair.source).wholeLines()
    const outputLines = abridgementOf(pair.target).wholeLines()

    const units = reading.units.map(({ line, translation, ...unit }) => ({
      ...unit,
      line: sourceLines[line] ?? line,
      translation: translation?.line ? { ...translation, line: outputLines[translation.line] } : translation,
    }))
    return { ...reading, units }
  }

  const write: Format['write'] = (pair, changes) => {
    const text = format.write(pair, changes)
    const parsed = text === undefined ? undefined : unlessUnreadable(() => format.parse(text, file))
    if (text === undefined || parsed === undefined) return undefined

    const [before = [], after = []] = [pair.target, parsed].map((own) => format.blocks(own, file.locale))
    const edited = abridgementOf(pair.target).edited(text, before, after)
    if (!edited) return undefined

    abridgements.set(parsed, edited)
    written = { text: edited.wholeText(), parsed }
    return written.text
  }

  function parse(text: string): unknown {
    if (text !== written?.text) throw new DragomanError('OUTPUT_MALFORMED', 'It is not the text that was written.')
    return written.parsed
  }

  const blocks: Format['blocks'] = (parsed, locale) => abridgementOf(parsed).wholeBlocks(format.blocks(parsed, locale))

  return { ...format, read, write, parse, blocks }
}
