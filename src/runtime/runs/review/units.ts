// Which units are there to review, and how each is shown.
import { type Fault, type Form, languageTag, placeholdersIn, type Unit } from '../../contracts/index.js'
import { getOrCreate } from '../../core/collections.js'
import { digest } from '../../core/digest.js'
import { distinctForms } from '../../project/locks/source-text.js'
import type { EarlierText } from '../../project/planning/earlier-texts.js'
import { describeFlag } from '../../project/planning/flags.js'
import type { InspectedUnit, Inspection } from '../../project/planning/inspect.js'
import { stateOf } from '../../project/planning/tally.js'
import { faultIn } from '../../project/syntax/faults.js'
import type { Target } from '../../project/targets/target.js'
import type { TranscriptState } from '../../project/transcript-state.js'
import { findTags } from '../../translator/checks/markup.js'
import { isOnlyWords, readSource } from '../../translator/messages/unit-syntax.js'
import type { UnitText, UnitView } from './schemas.js'

/** What a view holds beyond its target and what follows from the rest. */
export type UnitFacts = Omit<UnitView, 'file' | 'locale' | 'sourceFile' | 'sourceLocale' | 'reason' | 'version'>

/** Copied text, such as a code block, is nothing to review unless it is flagged. */
export function unitsToReview({ units }: Inspection): InspectedUnit[] {
  return units.filter(
    ({ unit, decision }) => (!unit.verbatim || stateOf(decision) === 'flagged') && !unit.translation?.omitted,
  )
}

/** Without the variables, which take long to find and are the same in every locale. */
export function factsOf({ locale }: Target, { unit, decision }: InspectedUnit, earlier?: EarlierText): UnitFacts {
  const { key, note, forms, translation } = unit
  const author = decision.origin?.author
  const state = stateOf(decision)

  return {
    line: translation?.line,
    key,
    source: oneOrAll(distinctForms(forms).map(({ text }) => text)),
    variables: [],
    translation: translation && oneOrAll(translation.forms),
    plurals: forms.length > 1 ? pluralsOf(forms, locale) : undefined,
    state,
    flag: state === 'flagged' ? decision.flag : undefined,
    author: author && ('model' in author ? author.model : author.kind),
    note,
    earlier: earlier && viewOfEarlier(earlier),
  }
}

/** A model's text was checked when it was written. The target's syntax must have been loaded. */
export function errorIn(target: Target, { unit, decision }: InspectedUnit): UnitView['error'] {
  const { translation, verbatim } = unit
  if (!translation || verbatim || decision.state !== 'translated' || decision.origin?.author.kind === 'model')
    return undefined

  const fault = faultIn(target, unit, translation)
  return fault?.severity === 'error' ? { message: sentenceOf(fault), waived: Boolean(decision.accepted) } : undefined
}

export function sentenceOf({ reason }: Fault): string {
  return `${reason.charAt(0).toUpperCase()}${reason.slice(1)}.`
}

export function viewOf({ output, locale, source: sourceFile, policy }: Target, facts: UnitFacts): UnitView {
  const { sourceLocale } = policy.brief
  const { source, note, translation, flag } = facts
  const version = digest(JSON.stringify([source, note, translation]))

  return { file: output, locale, sourceFile, sourceLocale, ...facts, reason: flag && describeFlag(flag), version }
}

export function viewOfEarlier({ source, forms }: EarlierText): NonNullable<UnitView['earlier']> {
  return { source: source && oneOrAll(source), translation: oneOrAll(forms) }
}

/** A recording's subtitles in the source language are flagged as a whole. */
export function viewOfSubtitles({ output, locale, recording, kept }: TranscriptState): UnitView | undefined {
  if (!kept?.flag) return undefined

  return {
    file: output,
    locale,
    sourceFile: recording,
    sourceLocale: locale,
    key: recording,
    source: recording,
    variables: [],
    state: 'flagged',
    flag: kept.flag,
    reason: describeFlag(kept.flag),
    version: digest(kept.input + kept.translation),
  }
}

/** The target's syntax must have been loaded. */
export function variablesOf({ syntax, locale }: Target, unit: Unit): string[] {
  const forms = distinctForms(unit.forms).filter(({ text }) => syntax.patterns.length > 0 || !isOnlyWords(text))
  if (forms.length === 0 || unit.verbatim) return []

  const own = syntax.of(unit, locale)
  const spellings = forms.flatMap((form) =>
    placeholdersIn(readSource(own, form, locale).parts).map(({ spelling }) => spelling),
  )
  // To most syntaxes a tag is text, which a translation must repeat all the same.
  const tags = forms.flatMap(({ text, masks }) =>
    masks?.length ? [] : findTags(text).map(({ start, end }) => text.slice(start, end)),
  )

  return [...new Set([...spellings, ...tags])].filter((spelling) => spelling.trim() !== '')
}

function oneOrAll(texts: readonly string[]): UnitText {
  return texts.length === 1 ? (texts[0] as string) : [...texts]
}

const pluralRules = new Map<string, Intl.PluralRules>()

/** A form goes by its plural category, or by its place where the file divides numbers in a way of its own. */
function pluralsOf(forms: readonly Form[], locale: string): UnitView['plurals'] {
  const rules = getOrCreate(pluralRules, locale, () => new Intl.PluralRules(languageTag(locale)))
  const categories = forms.map(({ plural = '' }) => rules.select(Number.parseFloat(plural)))
  const areDistinct = new Set(categories).size === forms.length

  return forms.map(({ text, plural }, index) => ({
    label: (areDistinct && categories[index]) || `Form ${index + 1}`,
    numbers: plural,
    source: text,
  }))
}
