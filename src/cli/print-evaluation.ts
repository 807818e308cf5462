import type { Evaluation, Interval, ModelDifference, ModelScore } from '../runtime/runs/evaluation/result.js'
import { isExact } from '../runtime/runs/evaluation/scores.js'
import { counted, formatDuration, formatTable, paint, printable } from './terminal.js'

const LONGEST_TEXT = 200

/** The figures come last, where they stay in view. */
export function formatEvaluation({ scores, differences }: Evaluation, worst: number): string {
  const parts = [
    ...scores.map((score) => formatWorst(score, worst)),
    formatScores(scores),
    differences.map(formatDifference).join('\n'),
  ]
  return parts.filter(Boolean).join('\n\n')
}

/** Such as "61.3 (55.0 to 67.2)". */
export function formatInterval({ value, low, high }: Interval, { signed = false } = {}): string {
  const figure = (score: number): string => `${signed && score > 0 ? '+' : ''}${score.toFixed(1)}`
  return `${figure(value)} (${figure(low)} to ${figure(high)})`
}

function formatScores(scores: readonly ModelScore[]): string {
  const columns: [heading: string, cellOf: (score: ModelScore) => string | number | undefined][] = [
    ['Locale', ({ locale }) => locale],
    ['Model', ({ model }) => model],
    ['Units', ({ units }) => units.length],
    ['chrF (95%)', ({ chrf }) => formatInterval(chrf)],
    ['Exact', ({ exact }) => exact],
    ['Rejected', ({ rejected }) => rejected],
    ['Failed', ({ failed }) => failed],
    ['Tokens in', ({ usage }) => usage.inputTokens],
    ['Tokens out', ({ usage }) => usage.outputTokens],
    ['Characters', ({ usage }) => usage.characters],
    ['Cost', ({ usage }) => usage.cost?.toFixed(4)],
    ['Time', ({ durationMs }) => formatDuration(durationMs)],
  ]
  const shown = columns.filter(([, cellOf]) => scores.some((score) => cellOf(score) !== undefined))

  return formatTable(
    shown.map(([heading]) => heading),
    scores.map((score) => shown.map(([, cellOf]) => cellOf(score) ?? '')),
  )
}

function formatDifference({ locale, model, baseline, units, chrf }: ModelDifference): string {
  const verdict = chrf.low > 0 ? 'is better than' : chrf.high < 0 ? 'is worse than' : 'cannot be told from'
  const figures = `${formatInterval(chrf, { signed: true })} chrF on ${counted(units, 'unit')}`

  return printable(`${locale}: ${model} ${verdict} ${baseline}: ${figures}.`)
}

function formatWorst({ locale, model, units }: ModelScore, count: number): string {
  const worst = units
    .filter((unit) => !isExact(unit))
    .sort((a, b) => a.chrf - b.chrf)
    .slice(0, count)
  if (worst.length === 0) return ''

  const lines = worst.flatMap(({ file, key, source, reference, translation, chrf }) => [
    `  ${oneLine(`${file}: ${key}`)} ${paint('dim', `(chrF ${chrf.toFixed(1)})`)}`,
    `    source  ${oneLine(source)}`,
    `    person  ${oneLine(reference)}`,
    `    model   ${oneLine(translation) || paint('dim', '(no reply passed the checks)')}`,
  ])
  return [paint('bold', printable(`Furthest from the people's text, for ${model} in ${locale}:`)), ...lines].join('\n')
}

function oneLine(text: string): string {
  const characters = [...printable(text).replace(/\s+/g, ' ')]
  return characters.slice(0, LONGEST_TEXT).join('') + (characters.length > LONGEST_TEXT ? '…' : '')
}
