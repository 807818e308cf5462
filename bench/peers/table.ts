import type { Measurement, Scenario } from './measure.js'

/** Output tokens are priced at about four times input tokens. */
const OUTPUT_WEIGHT = 4
/** A peer that leaves more than a few plurals undone sets no standard. */
const NEARLY_COMPLETE = 0.99

export const costOf = ({ inputTokens, outputTokens }: Measurement): number => inputTokens + OUTPUT_WEIGHT * outputTokens
const percent = (part: number, whole: number): string => (whole ? `${((100 * part) / whole).toFixed(1)}%` : '-')
const ratio = (value: number, base: number | undefined): string => (base ? (value / base).toFixed(2) : '-')

/** Undefined when the scenario has no limit. */
export function shareOfLimit(row: Measurement, { provider: { rpm, tpm } }: Scenario): number | undefined {
  const minutes = row.seconds / 60
  if (rpm) return row.answered / (rpm * minutes)
  return tpm ? (row.inputTokens + row.outputTokens) / (tpm * minutes) : undefined
}

function limitUsed(row: Measurement, scenario: Scenario): string {
  const share = shareOfLimit(row, scenario)
  return share === undefined ? '-' : percent(share, 1)
}

/** A Markdown table. Ratios are to the fastest peer that did the job, or that had nothing to do. */
export function table(scenario: Scenario, rows: Measurement[]): string {
  const [base] = rows
    .filter(
      ({ tool, translated, messages }) => tool.version && (scenario.idle || translated >= NEARLY_COMPLETE * messages),
    )
    .sort((a, b) => a.seconds - b.seconds)

  const columns: Record<string, (row: Measurement) => string | number> = {
    Tool: ({ tool }) => [tool.name, tool.version].join(' ').trim(),
    Seconds: ({ seconds, ending }) => seconds.toFixed(2) + (ending === 'done' ? '' : ` (${ending})`),
    'Time ratio': ({ seconds }) => ratio(seconds, base?.seconds),
    'Tokens in': ({ inputTokens }) => inputTokens,
    'Tokens out': ({ outputTokens }) => outputTokens,
    'Cost ratio': (row) => ratio(costOf(row), base && costOf(base)),
    Requests: ({ requests }) => requests,
    Rejected: ({ rejected, requests }) => percent(rejected, requests),
    'Limit used': (row) => limitUsed(row, scenario),
    Translated: ({ translated, messages }) => percent(translated, messages),
    'Pass msgfmt': ({ valid, files }) => `${valid}/${files}`,
    MB: ({ megabytes }) => Math.round(megabytes) || '-',
  }

  const cells = Object.entries(columns).map(([heading, cell]) => {
    const texts = rows.map((row) => String(cell(row)))
    const width = Math.max(heading.length, ...texts.map((text) => text.length))
    return [heading, '-'.repeat(width), ...texts].map((text) => text.padEnd(width))
  })
  const lines = cells[0]!.map((_, line) => `| ${cells.map((column) => column[line]).join(' | ')} |`)
  const note = base
    ? `\nRatios are to ${base.tool.name}. Cost is tokens in, plus ${OUTPUT_WEIGHT} times tokens out.\n`
    : ''

  return `## ${scenario.title}\n\n${lines.join('\n')}\n${note}`
}
