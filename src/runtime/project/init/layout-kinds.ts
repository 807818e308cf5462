// How sure it is that a project wants a layout translated.
import type { Layout } from '../../contracts/index.js'

export interface LayoutKind {
  /** Whether to propose layouts of this kind, given the rules that the kinds before it have given. */
  isNeeded(rules: readonly Layout[]): boolean
  /** Why one is left out otherwise. With no reason, it is not mentioned. */
  reason?: string
}

/** Folders of examples. The `com/example` of a Java package is not one. */
const SAMPLE =
  /(^|\/)(?<!(com|org)\/)(examples?|samples?|templates?|starters?|demos?|playgrounds?|stubs|scaffolds?|e2e|(__)?mocks(__)?)\//i
const REPORT =
  /(?<![a-z])(missing|unused|untranslated)[^/]*\{locale\}[^/]*$|\{locale\}[._-](missing|unused|untranslated)/i

export const NOT_TRANSLATED = 'it has no translations, and none are configured'
const IS_SAMPLE = 'it is an example or a template'

const ifAlone = (rules: readonly Layout[]): boolean => rules.length === 0

const translated: LayoutKind = { isNeeded: () => true }
// A translated README is no reason to pass over an app that is ready for its first language.
const catalog: LayoutKind = { isNeeded: (rules) => rules.every((rule) => rule.documents), reason: NOT_TRANSLATED }
const translatedSample: LayoutKind = { isNeeded: ifAlone, reason: IS_SAMPLE }
const pages: LayoutKind = { isNeeded: ifAlone, reason: NOT_TRANSLATED }
const sample: LayoutKind = { isNeeded: ifAlone, reason: IS_SAMPLE }
const lastResort: LayoutKind = { isNeeded: ifAlone }
const report: LayoutKind = { isNeeded: () => false, reason: 'it is a report' }

/** The surest first. */
export const LAYOUT_KINDS = [translated, catalog, translatedSample, pages, sample, lastResort, report]

export function kindOf(layout: Layout, hasLocales: boolean): LayoutKind {
  if (REPORT.test(layout.output)) return report
  if (layout.lastResort) return lastResort
  if (SAMPLE.test(layout.output)) return hasLocales ? translatedSample : sample
  if (hasLocales) return translated

  return layout.documents ? pages : catalog
}
