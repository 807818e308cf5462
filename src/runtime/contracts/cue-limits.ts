export interface CueLimits {
  lines: number
  /** In columns: a character of Chinese, Japanese or Korean takes two. */
  lineWidth: number
  shortestMs: number
  longestMs: number
  /** In columns a second. It is kept where the pauses leave time for it. */
  readingSpeed: number
}

export const DEFAULT_CUE_LIMITS: CueLimits = {
  lines: 2,
  lineWidth: 42,
  shortestMs: 800,
  longestMs: 7000,
  readingSpeed: 20,
}

/** How long a cue of this width should stay up. */
export function readingMs(width: number, { readingSpeed, shortestMs, longestMs }: CueLimits): number {
  return Math.min(longestMs, Math.max(shortestMs, Math.floor((1000 * width) / readingSpeed) + 1))
}
