import { sum } from '../runtime/core/collections.js'
import type { StoredHoldup } from '../runtime/core/holdups.js'
import type { RunResult } from '../runtime/core/run/result.js'
import type { Coverage, Publication, RunProblem, RunProgress, Summary } from '../runtime/core/run/run.js'
import { percentOf } from '../runtime/publishing/markdown.js'
import type { Estimate } from '../runtime/runs/estimate.js'
import { counted, formatDuration, formatTable, grouped, paint, printable } from './terminal.js'

export { percentOf }

export function formatCoverage(coverage: readonly Coverage[]): string {
  const rows = coverage.map((own) => [
    own.locale,
    percentOf(own),
    `${grouped(own.translated)}/${grouped(own.units)}`,
    own.missing,
    own.stale,
    own.flagged ?? 0,
  ])
  return formatTable(['Locale', 'Done', 'Translated', 'Missing', 'Stale', 'Flagged'], rows)
}

export function formatFlagged(coverage: readonly Coverage[], isOnBranch = false): string[] {
  const count = sum(coverage, ({ flagged = 0 }) => flagged)
  const flagged = counted(count, 'translation is', 'translations are')
  const command = `dragoman review list --state flagged${isOnBranch ? ' --publish' : ''}`

  return count > 0 ? [`${flagged} flagged for review. \`${command}\` shows why.`] : []
}

export function formatExtras(coverage: readonly Coverage[]): string[] {
  const count = sum(coverage, ({ extra }) => extra)
  const extras = counted(count, 'extra translation has', 'extra translations have')

  return count > 0 ? [`${extras} no key in the source. \`dragoman prune --dry-run\` lists them.`] : []
}

export function formatRefreshable(count: number): string[] {
  return count > 0
    ? [
        `${counted(count, 'translation')} came from another model or older guidance. \`dragoman translate --refresh\` redoes them.`,
      ]
    : []
}

export function formatSummary(summary: Summary): string[] {
  const { files, units, usage, advice, publication, durationMs, problems, coverage } = summary
  const written = files.filter(({ outcome }) => outcome === 'written' || outcome === 'partial').length
  const unfinished = files.filter(({ outcome }) => outcome !== 'written' && outcome !== 'recorded').length
  const parts = Object.entries({
    translated: units.translated,
    reused: units.reused,
    'adopted from people': units.adopted,
    failed: units.failed,
  })
    .filter(([, count]) => count > 0)
    .map(([label, count]) => `${grouped(count)} ${label}`)

  const tokens =
    usage.inputTokens > 0 ? `, ${grouped(usage.inputTokens)} tokens in, ${grouped(usage.outputTokens)} out` : ''
  const characters = usage.characters ? `, ${counted(usage.characters, 'character')} billed` : ''
  const cost = usage.cost === undefined ? '' : `, cost ${usage.cost.toFixed(4)}`
  const headline = `Wrote ${counted(written, 'file')} in ${formatDuration(durationMs)}${parts.length > 0 ? `: ${parts.join(', ')}` : ''}.`
  const saved = units.translated > 0 ? ' The translations made so far are saved.' : ''
  const idle = problems.length > 0 ? 'Nothing else to translate.' : 'Nothing to translate.'

  return [
    files.length === 0 ? idle : paint(unfinished > 0 ? 'yellow' : 'green', headline),
    ...(unfinished > 0 ? [`${counted(unfinished, 'file is', 'files are')} not finished.${saved}`] : []),
    ...(usage.requests > 0 ? [`${counted(usage.requests, 'request')}${tokens}${characters}${cost}.`] : []),
    ...formatFlagged(coverage, Boolean(publication)),
    ...formatRefreshable(units.refreshable),
    ...advice,
    ...(publication ? formatPublication(publication) : []),
  ]
}

export function formatProgress({ units, files }: RunProgress): string {
  const failed = units.failed > 0 ? `, ${grouped(units.failed)} failed` : ''
  const strings = `${grouped(units.translated)} of ${counted(units.total, 'string')} translated${failed}`

  return `${strings}; ${grouped(files.saved)} of ${counted(files.total, 'file')} saved`
}

export function formatWait({ message, hint, until }: StoredHoldup): string {
  return [message, hint, until && `Next try: ${until}`].filter(Boolean).join(' ')
}

export function formatRejected({ rejected = [], rejectedCount = 0 }: RunProblem): string[] {
  const quoted = (text: string): string => printable(JSON.stringify(text))
  const lines = rejected.flatMap(({ source, text }) =>
    text === undefined ? [] : [`  Rejected for ${quoted(source)}: ${quoted(text)}`],
  )

  return rejectedCount > rejected.length ? [...lines, `  and ${grouped(rejectedCount - rejected.length)} more`] : lines
}

export function formatPublication({ branch, commits, pushed, pullRequest, compareUrl }: Publication): string[] {
  const lines = [
    commits > 0
      ? `${pushed ? 'Pushed' : 'Added'} ${counted(commits, 'commit')} to ${branch}.`
      : 'Nothing new to publish.',
    commits > 0 && !pullRequest && !compareUrl && 'Merge it to get the translations: your own files are as they were.',
    pullRequest && `Pull request: ${pullRequest}`,
    compareUrl && `Open a pull request: ${compareUrl}`,
  ]
  return lines.flatMap((line) => (line ? [printable(line)] : []))
}

export function formatRunResult(result: RunResult): string {
  const { continuation, status, files, reason } = result
  const next = continuation
    ? [
        `Progress is saved. Run ${continuation.id} continues from ${continuation.dueAt}: \`dragoman recover\` starts it when due, or run \`dragoman translate\` again.`,
      ]
    : status === 'unavailable'
      ? ['Progress is saved, but this was the last continuation. Run `dragoman translate` when the provider is back.']
      : []

  return [...(reason && files.length === 0 ? [] : formatSummary(result)), ...next].join('\n')
}

export function formatQueued({ runId, queued = 0, files }: RunResult): string {
  const pending = files.filter(({ outcome }) => outcome === 'pending').length
  return `Queued ${counted(pending, 'file')} for workers, in ${counted(queued, 'part')}. \`dragoman runs show ${runId}\` tells how far they are.`
}

export function formatEstimate(estimate: Estimate): string {
  const rows = estimate.displaced.map(({ file, key = '', translation }) => [
    file,
    key.slice(0, 60),
    translation.join(' / ').slice(0, 80),
  ])
  if (rows.length === 0) return formatAmounts(estimate)

  const heading = `${counted(rows.length, "person's text", "people's texts")} would be replaced or dropped, and kept in the archive:`
  return [heading, formatTable(['File', 'Key', 'Text'], rows), '', formatAmounts(estimate)].join('\n')
}

function formatAmounts({ locales, total, untranscribed }: Estimate): string {
  if (locales.length === 0 && untranscribed > 0) return `${counted(untranscribed, 'recording')} to transcribe first.`
  if (locales.length === 0) return 'Nothing to translate.'

  const priced = total.cost !== undefined
  const cells = (amounts: Estimate['total']): (string | number)[] => [
    amounts.files,
    amounts.units,
    amounts.requests,
    amounts.inputTokens,
    amounts.outputTokens,
    ...(priced ? [amounts.cost?.toFixed(4) ?? ''] : []),
  ]

  return formatTable(
    ['Locale', 'Model', 'Files', 'Units', 'Requests', 'Tokens in', 'Tokens out', ...(priced ? ['Cost'] : [])],
    [...locales.map((own) => [own.locale, own.model, ...cells(own)]), ['Total', '', ...cells(total)]],
  )
}
