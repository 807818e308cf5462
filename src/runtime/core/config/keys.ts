// The `keys` setting: globs over dotted key paths, each with what it means for the units that it matches.
import escapeStringRegexp from 'escape-string-regexp'
import type { KeySettings } from './schema.js'

const WILDCARDS: Record<string, string> = {
  '**.': String.raw`(?:.*\.)?`,
  '.**': String.raw`(?:\..*)?`,
  '**': '.*',
  '*': '[^.]*',
}

/** Keys are not paths: they may hold slashes, brackets and line breaks, so only `*` and `**` have a meaning. */
function patternOf(glob: string): RegExp {
  const pieces = glob.split(/((?<=^|\.)\*\*\.|\.\*\*$|\*\*?)/)
  const source = pieces.map((piece, index) => (index % 2 ? WILDCARDS[piece] : escapeStringRegexp(piece)))

  return new RegExp(`^${source.join('')}$`, 's')
}

/** Of several globs that match a key, the last counts. */
function lookup<Value>(entries: readonly [glob: string, value: Value][]): (key: string) => Value | undefined {
  const patterns = entries.map(([glob, value]) => ({ pattern: patternOf(glob), value }))
  return (key) => patterns.findLast(({ pattern }) => pattern.test(key))?.value
}

export interface KeyRules {
  isCopied(key: string): boolean
  isIgnored(key: string): boolean
  noteOf(key: string): string | undefined
  maxLengthOf(key: string): number | undefined
}

/** The settings of all levels add up. They are given farthest first. */
export function keyRules(levels: readonly KeySettings[]): KeyRules {
  const matcher = (name: 'copy' | 'ignore'): ((key: string) => boolean) => {
    const patterns = levels.flatMap((level) => level[name] ?? []).map(patternOf)
    return (key) => patterns.some((pattern) => pattern.test(key))
  }

  return {
    isCopied: matcher('copy'),
    isIgnored: matcher('ignore'),
    noteOf: lookup(levels.flatMap(({ notes = {} }) => Object.entries(notes))),
    maxLengthOf: lookup(levels.flatMap(({ max_length: lengths = {} }) => Object.entries(lengths))),
  }
}
