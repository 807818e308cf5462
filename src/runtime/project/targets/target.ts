import type { FormatEntry, Pair } from '../../contracts/index.js'
import type { Policy } from '../../core/config/policy.js'
import type { FoundEcosystem } from '../ecosystems/ecosystem-finder.js'
import type { TargetSyntax } from '../syntax/target-syntax.js'

/** One source in one locale. Paths are relative to the project. */
export interface Target {
  source: string
  output: string
  lock: string
  locale: string
  /** The locale as the output's path has it. */
  spelling: string
  format: FormatEntry
  ecosystems: readonly FoundEcosystem[]
  syntax: TargetSyntax
  policy: Policy
  /** Set when the output is filled in place from its own message ids. */
  catalog?: Pair<unknown>['catalog']
  /** For such a catalog: its path with `{locale}` in it, which it shares with those of the other locales. */
  family?: string
  /** The audio or video that `source` is the transcript of. */
  recording?: string
  /** Whether a text is subtitles that were exported in this workspace. */
  wasExported?(text: string): boolean
  /** Where the locale is asked for. */
  declaredAt: { file: string; line: number }
  /** Whether an overlay describes the locale, which makes even an unknown one deliberate. */
  hasOverlay: boolean
  /** Where the target's rule would write another source of this format, or undefined if it does not match that. */
  outputFor?(source: string, locale: string): string | undefined
  neighbours: Neighbours
}

/** A target as its rule makes it. */
export type LoneTarget = Omit<Target, 'neighbours'>

/** The other targets of a locale. */
export interface Neighbours {
  /** Changes when a source is added, removed or written elsewhere. */
  identity: string
  /** The locale has no other target. */
  isAlone: boolean
  outputOf(source: string): string | undefined
  /** The lockfiles of sources that have been renamed or deleted, and those that spell the locale another way. */
  strayLocks(): readonly string[]
  /** Targets that read what those sources were translated to. */
  leftBehind(): Target[]
}

/** Holds the lockfiles and the archive. */
export const RECORDS_FOLDER = '.dragoman'
export const LOCKS_FOLDER = `${RECORDS_FOLDER}/locks`

export function lockPath(source: string, locale: string): string {
  return `${LOCKS_FOLDER}/${source}/${locale}.lock`
}

/** The same for all locales of one source. */
export function familyOf({ family, source }: Target): string {
  return family ?? source
}

/** What the target's rule made of a source that has since been renamed or deleted. Undefined if it never matched that. */
export function formerTarget<Of extends LoneTarget>(
  target: Of,
  source: string,
  locale = target.locale,
): Of | undefined {
  const isInPlace = target.catalog || target.source === target.output
  const output = isInPlace ? source : target.outputFor?.(source, locale)

  return output ? { ...target, source, output, lock: lockPath(source, locale), recording: undefined } : undefined
}

/** The file that a target's units are written in. */
export function unitsFile(target: Target, outputExists: boolean): string {
  return target.catalog && outputExists ? target.output : target.source
}
