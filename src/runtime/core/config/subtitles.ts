import * as z from 'zod'
import { type CueLimits, DEFAULT_CUE_LIMITS } from '../../contracts/cue-limits.js'

const seconds = z.number().min(0.1).max(60)

const fields = z
  .object({
    max_lines: z.int().min(1).max(4).describe('Lines in a cue; 2 by default'),
    line_width: z.int().min(10).max(120).describe('Columns in a line; 42 by default'),
    min_duration: seconds.describe('Seconds that a cue lasts at least; 0.8 by default'),
    max_duration: seconds.describe('Seconds that a cue lasts at most; 7 by default'),
    reading_speed: z.number().min(1).describe('Characters a second, where pauses leave time for it; 20 by default'),
    recut: z
      .boolean()
      .describe("Cut translations into cues of their own; by default, only those of Dragoman's subtitles"),
  })
  .partial()

export type SubtitleSettings = z.output<typeof fields>

export const subtitlesSchema = fields
  .refine((settings) => cueLimitsOf(settings).shortestMs <= cueLimitsOf(settings).longestMs, {
    error: 'must have a min_duration that is no longer than its max_duration',
  })
  .describe('The limits of subtitle cues')

export function cueLimitsOf(settings: SubtitleSettings = {}): CueLimits {
  const { lines, lineWidth, shortestMs, longestMs, readingSpeed } = DEFAULT_CUE_LIMITS

  return {
    lines: settings.max_lines ?? lines,
    lineWidth: settings.line_width ?? lineWidth,
    shortestMs: settings.min_duration ? Math.round(1000 * settings.min_duration) : shortestMs,
    longestMs: settings.max_duration ? Math.round(1000 * settings.max_duration) : longestMs,
    readingSpeed: settings.reading_speed ?? readingSpeed,
  }
}
