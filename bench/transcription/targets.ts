// What Dragoman must reach. A target is checked only if the tools that it compares were run.
import type { SpeechTool } from './tools.js'

export interface SpeechFigures {
  /** Of the whole set, by how it was given to the tool. */
  totalSeconds: Map<string, number>
  /** Of each recording that had a process of its own. */
  fileSeconds: Map<string, number>
  wordErrors: number
  /** The median, in seconds. Undefined if the references have no word times. */
  wordTimeError?: number
}

export interface Verdict {
  target: string
  measured: string
  met: boolean
}

const SPEED_UPS = { 'faster-whisper': 2, 'whisper.cpp': 2.5 }
const SHARE_OF_ERRORS = 0.5
const WORD_TIME_ERROR = 0.1

export function checkTargets(figures: ReadonlyMap<SpeechTool, SpeechFigures>): Verdict[] {
  const ours = figures.get('dragoman')
  if (!ours) return []

  const verdicts: Verdict[] = []
  const add = (target: string, measured: string, met: boolean) => verdicts.push({ target, measured, met })

  for (const [tool, theirs] of figures) {
    if (tool.startsWith('faster-whisper')) {
      const met = ours.wordErrors <= SHARE_OF_ERRORS * theirs.wordErrors
      add(`half the word errors of ${tool}`, `${ours.wordErrors} against ${theirs.wordErrors}`, met)
    }
    if (tool !== 'faster-whisper' && tool !== 'whisper.cpp') continue

    for (const [way, seconds] of theirs.totalSeconds) {
      const speedUp = seconds / ours.totalSeconds.get(way)!
      add(`${SPEED_UPS[tool]} times the speed of ${tool}, ${way}`, speedUp.toFixed(2), speedUp >= SPEED_UPS[tool])
    }
    if (tool === 'faster-whisper' && ours.fileSeconds.size > 0) {
      const slower = [...ours.fileSeconds].filter(([name, seconds]) => seconds > theirs.fileSeconds.get(name)!)
      add(`no file slower than with ${tool}`, slower.map(([name]) => name).join(', ') || 'none', slower.length === 0)
    }
  }

  if (ours.wordTimeError !== undefined) {
    add(`word times within ${WORD_TIME_ERROR} s`, ours.wordTimeError.toFixed(3), ours.wordTimeError < WORD_TIME_ERROR)
  }
  return verdicts
}
