// SubRip and WebVTT. A sentence is one unit, however many cues it spans: the model sees neither times nor cue
// boundaries, so it cannot shift them, and its translation is shared out over the same cues.
import type { Format } from '../../../runtime/contracts/index.js'
import { type Aligned, keylessFormat } from '../keyless/format.js'
import { localeFolderLayouts, localeSuffixLayouts, unnamedFolderLayouts } from '../keyless/layouts.js'
import type { Page } from '../keyless/page.js'
import type { Speller } from '../keyless/write.js'
import { applyEdits, type Edit } from '../splice.js'
import { isSpoken, shareOut, spellBody, tagsIn } from './cue-text.js'
import { isCounter, isCue, parseCues, type SubtitleKind } from './parse.js'
import { recordingLayouts } from './recordings.js'
import { regroup } from './regroup.js'
import { gatherSentences, type SentenceSlot } from './sentences.js'

function speller({ source, target }: Aligned<SentenceSlot>, syntax: SubtitleKind): Speller<SentenceSlot> {
  return (text, host, { slot, place }) => {
    const { cues } = host
    if (cues.length === 0) return text

    const fileOf = (own: SentenceSlot): string => (own === slot ? source : target)?.text ?? ''
    const same = [place, slot].find((own) => own?.text === text && own.cues.length === cues.length)
    const parts =
      same?.cues.map((cue) => cue.text) ??
      shareOut(
        text,
        cues.map((cue) => cue.text.length),
        syntax,
      )

    const edits = cues.map(({ body, frame: [before, after] }, at): Edit => {
      const kept = same?.cues[at]
      const spelled =
        same && kept?.frame.join() === `${before},${after}`
          ? fileOf(same).slice(kept.body.start, kept.body.end)
          : before + spellBody(parts[at] ?? '', syntax) + after

      return { start: body.start - host.start, end: body.end - host.start, text: spelled }
    })
    return applyEdits(fileOf(host).slice(host.start, host.end), edits)
  }
}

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

function subtitles(syntax: SubtitleKind): Format<Page<SentenceSlot>> {
  return keylessFormat<SentenceSlot>({
    parse: (text, { path }) => ({ text, path, blocks: gatherSentences(parseCues(text, syntax), text, syntax) }),

    prepare: ({ source, target, locked }) => ({
      source,
      target: target && { ...target, blocks: regroup(target, source, locked, syntax) },
    }),

    speller: (pages) => speller(pages, syntax),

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
      return isSpoken(text, syntax) || isCounter(text) ? undefined : 'it has no words'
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
