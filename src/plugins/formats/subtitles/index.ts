// SubRip and WebVTT. A sentence is one unit, however many cues it spans: the model sees neither times nor cue
// boundaries, so it cannot shift them. Its translation is shared out over the same cues, or else cut anew.
import type { Format } from '../../../runtime/contracts/index.js'
import { keylessFormat } from '../keyless/format.js'
import { localeFolderLayouts, localeSuffixLayouts, unnamedFolderLayouts } from '../keyless/layouts.js'
import type { Page } from '../keyless/page.js'
import { applyEdits, type Edit } from '../splice.js'
import { isSpoken, tagsIn, whyLinesDiffer } from './cue-text.js'
import { isCounter, isCue, parseCues, type SubtitleKind } from './parse.js'
import { parseSentences, prepare, type SubtitlePage, type SubtitleSlot } from './prepare.js'
import { recordingLayouts } from './recordings.js'
import { needsRecutting } from './retime.js'
import { speller } from './spell.js'

/** The edits that would number the cues from 1, or undefined if they are not all numbered. */
function renumbering(text: string, syntax: SubtitleKind): Edit[] | undefined {
  const labels = parseCues(text, syntax)
    .filter(isCue)
    .map(({ label }) => label)
  const edits: Edit[] = []

  for (const [at, label] of labels.entries()) {
    const counter = label ? text.slice(label.start, label.end) : ''
    if (!label || !isCounter(counter)) return undefined
    if (Number(counter) !== at + 1) edits.push({ start: label.start, end: label.end, text: `${at + 1}` })
  }
  return edits
}

function subtitles(syntax: SubtitleKind): Format<SubtitlePage> {
  return keylessFormat<SubtitleSlot>({
    parse: (text, { path }) => ({ text, path, blocks: parseSentences(text, syntax) }),
    prepare: (pair) => prepare(pair, syntax),
    speller,
    isStale: needsRecutting,

    finish(text, { source, target }) {
      const isNumberedInOrder = (page: Page | undefined): boolean => renumbering(page?.text ?? '', syntax)?.length === 0
      const edits = renumbering(text, syntax) ?? []

      return edits.length > 0 && isNumberedInOrder(source) && isNumberedInOrder(target) ? applyEdits(text, edits) : text
    },

    checkTranslation(text, form) {
      const tags = (of: string): string => tagsIn(of, syntax).sort().join('')

      if (text.includes('\0')) return 'it holds a null character'
      if (/\d\s*[-–—]+>/.test(text) && !/\d\s*[-–—]+>/.test(form.text)) return 'it holds times; give only the words'
      if (tags(text) !== tags(form.text)) return 'its formatting tags differ from those of the source'
      if (!isSpoken(text, syntax) && !isCounter(text)) return 'it has no words'
      return whyLinesDiffer(text, form.text, syntax)
    },

    findLayouts: (paths, sourceLocale) => [
      ...localeFolderLayouts(paths, `.${syntax}`, sourceLocale),
      ...localeSuffixLayouts(paths, `.${syntax}`, sourceLocale),
      ...unnamedFolderLayouts(paths, `.${syntax}`, sourceLocale),
      ...(syntax === 'vtt' ? recordingLayouts(paths) : []),
    ],
  })
}

export const srt = subtitles('srt')
export const vtt = subtitles('vtt')
