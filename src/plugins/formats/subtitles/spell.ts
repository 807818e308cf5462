// Writes a sentence's translation as cues.
import type { Change } from '../../../runtime/contracts/index.js'
import type { Aligned } from '../keyless/format.js'
import type { Speller } from '../keyless/write.js'
import { applyEdits, type Edit } from '../splice.js'
import { spellLines, trimmedLines } from './cue-text.js'
import { linesFor, shareOut } from './fit.js'
import type { SubtitleSlot } from './prepare.js'
import { spellCues } from './recut.js'
import { newCues } from './retime.js'
import type { SpokenCue } from './spoken-cue.js'

export function speller(
  { source, target, alignment }: Aligned<SubtitleSlot>,
  changes: ReadonlyMap<string, Change>,
): Speller<SubtitleSlot> {
  const cuts = newCues(alignment, changes)

  return (text, host, { slot, place }) => {
    const { cues } = host
    if (cues.length === 0 || !slot.writing) return text

    const { style } = slot.writing
    const fileOf = (own: SubtitleSlot): string => (own === slot ? source : target)?.text ?? ''
    const cut = cuts.get(slot)
    if (cut) return spellCues(cut, cues[0] as SpokenCue, fileOf(host), style)

    const same = [place, slot].find((own) => own?.text === text && own.cues.length === cues.length)
    const textsOf = (own: SubtitleSlot): string[] => own.cues.map((cue) => cue.text)
    const parts = same && !slot.isSign ? textsOf(same) : shareOut(text, textsOf(host), style)

    const edits = cues.flatMap(({ body, echo, rolls, frame: [before, after] }, at) => {
      const [kept, part = ''] = [same?.cues[at], parts[at]]
      const lines = slot.isSign ? trimmedLines(part) : linesFor(part, style)
      const spelled =
        same && !rolls && kept?.frame.join() === `${before},${after}`
          ? fileOf(same).slice(kept.body.start, kept.body.end)
          : before + spellLines(lines, style.syntax) + after

      const bodies = echo ? [body, echo.body] : [body]
      return bodies.map(({ start, end }): Edit => ({ start: start - host.start, end: end - host.start, text: spelled }))
    })
    return applyEdits(fileOf(host).slice(host.start, host.end), edits)
  }
}
