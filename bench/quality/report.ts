// Scores recorded results, and says which targets they miss.
import { formatInterval } from '../../src/cli/print-evaluation.js'
import { formatTable } from '../../src/cli/terminal.js'
import { sum } from '../../src/runtime/core/collections.js'
import { differenceOf, intervalOf, type Resampled } from '../../src/runtime/runs/evaluation/bootstrap.js'
import { chrfOf, countNgrams } from '../../src/runtime/runs/evaluation/chrf.js'
import { inBoth, isExact, scoreTogether } from '../../src/runtime/runs/evaluation/scores.js'
import type { Case, Mode } from './cases.js'
import { leftInEnglish, termConsistency, wronglyAddressed } from './measures.js'
import type { Recorded, Row } from './run.js'

export const RELEASED = 'released'
export const PEER = 'peer'

export interface Measured extends Recorded {
  project: Case
}

/** One mode's results, by the label of the tool. */
export interface Comparison {
  mode: Mode
  /** The label of the build under test. */
  subject: string
  results: ReadonlyMap<string, readonly Measured[]>
}

/** The least gain in mean chrF over each baseline. */
const TARGETS: Record<Mode, Record<string, number>> = {
  partial: { [RELEASED]: 7, [PEER]: 10 },
  new: { [RELEASED]: 2 },
}

function meanOf(scores: readonly Resampled[]): Resampled {
  return {
    value: sum(scores, ({ value }) => value) / scores.length,
    resamples: scores[0]!.resamples.map((_, round) => sum(scores, (own) => own.resamples[round]!) / scores.length),
  }
}

/** The subject's gain over a baseline, for each project that both have results for. */
function gainsOver({ subject, results }: Comparison, baseline: string): Map<string, Resampled> {
  const gains = new Map<string, Resampled>()

  for (const { project, rows } of results.get(subject) ?? []) {
    const other = results.get(baseline)?.find((own) => own.project === project)
    const [own, others] = inBoth(rows, other?.rows ?? [])
    if (own.length > 0) gains.set(project.name, differenceOf(scoreTogether(own), scoreTogether(others)))
  }
  return gains
}

function totalsOf(results: readonly Measured[]) {
  const total = (countOf: (result: Measured) => number): number => sum(results, countOf)

  return {
    strings: total(({ rows }) => rows.length),
    exact: total(({ rows }) => rows.filter(isExact).length),
    missing: total(({ rows }) => rows.filter(({ translation }) => !translation).length),
    englishSentences: total(({ rows }) => leftInEnglish(rows).sentences.length),
    englishLabels: total(({ rows }) => leftInEnglish(rows).labels.length),
    wrongAddress: total(({ rows, project }) => wronglyAddressed(rows, project).length),
    termsKept: total(({ rows }) => termConsistency(rows).kept),
    recurrences: total(({ rows }) => termConsistency(rows).recurrences),
    inputTokens: total(({ inputTokens }) => inputTokens),
    outputTokens: total(({ outputTokens }) => outputTokens),
  }
}

function cellsOf(results: readonly Measured[]): (string | number)[] {
  const totals = totalsOf(results)

  return [
    totals.strings,
    formatInterval(intervalOf(meanOf(results.map(({ rows }) => scoreTogether(rows))))),
    totals.exact,
    totals.missing,
    `${totals.englishSentences} + ${totals.englishLabels}`,
    totals.wrongAddress,
    `${totals.termsKept}/${totals.recurrences}`,
    totals.inputTokens,
    totals.outputTokens,
  ]
}

export function formatComparison(comparison: Comparison): string {
  const { results, subject } = comparison
  const heading = ['Tool', 'Project', 'Strings', 'chrF', 'Exact', 'Missing', 'English', 'Address', 'Terms', 'In', 'Out']
  const rows = [...results].flatMap(([label, own]) => [
    ...own.map((result) => [label, `${result.project.name} ${result.project.locale}`, ...cellsOf([result])]),
    ...(own.length > 1 ? [[label, 'all', ...cellsOf(own)]] : []),
  ])

  const gains = [...results.keys()].flatMap((baseline) => {
    const own = baseline === subject ? [] : [...gainsOver(comparison, baseline)]
    if (own.length > 1) own.push(['all', meanOf(own.map(([, gain]) => gain))])

    return own.map(([name, gain]) => [baseline, name, formatInterval(intervalOf(gain), { signed: true })])
  })

  return `${formatTable(heading, rows)}\n\n${formatTable([`${subject} against`, 'Project', 'chrF'], gains)}`
}

/** The subject's strings, each beside what the baselines made of it. */
export function stringsOf({ mode, subject, results }: Comparison): object[] {
  const scored = (row: Row) => ({
    text: row.translation,
    chrf: Math.round(chrfOf([countNgrams(row.translation, row.reference)])),
  })

  return (results.get(subject) ?? []).flatMap(({ project, rows }) => {
    const english = Object.values(leftInEnglish(rows)).flat()
    const addressed = wronglyAddressed(rows, project)

    return rows.map((row) => {
      const { key, source, reference } = row
      const tools = [...results].flatMap(([label, own]) => {
        const [same] = inBoth(own.find((result) => result.project === project)?.rows ?? [], [row])
        return same.map((other) => [label, scored(other)])
      })
      const faults = [english.includes(row) && 'english', addressed.includes(row) && 'address'].filter(Boolean)

      return { mode, project: project.name, key, source, reference, ...Object.fromEntries(tools), faults }
    })
  })
}

/** Markdown is only reported. A baseline that has not been recorded counts as a miss. */
export function missedTargets(comparison: Comparison): string[] {
  const { mode, subject, results } = comparison
  const own = results.get(subject) ?? []
  if (own.some(({ project }) => project.set === 'markdown')) return []

  const missed: string[] = []
  for (const [baseline, target] of Object.entries(TARGETS[mode])) {
    const gains = gainsOver(comparison, baseline)
    if (gains.size === 0 || gains.size < own.length) return [`there are not results of both ${subject} and ${baseline}`]

    const { value } = meanOf([...gains.values()])
    if (value < target) missed.push(`${value.toFixed(1)} chrF above ${baseline}, where ${target} is the target`)

    for (const [name, gain] of mode === 'partial' ? gains : [])
      if (gain.value < 0) missed.push(`${name} is worse than with ${baseline}`)
  }

  const { englishSentences, wrongAddress, termsKept } = totalsOf(own)
  if (mode === 'partial' && englishSentences > 0) missed.push(`sentences left in English: ${englishSentences}`)
  if (mode === 'partial' && wrongAddress > 0) missed.push(`strings with the wrong form of address: ${wrongAddress}`)
  if (mode === 'new' && termsKept <= totalsOf(results.get(RELEASED) ?? []).termsKept)
    missed.push(`terms are no more consistent than with ${RELEASED}`)

  return missed
}
