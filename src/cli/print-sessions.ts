import type { ResultOf } from '../runtime/core/operation.js'
import type { SessionView, showSession, TranslationJobView, TurnView } from '../runtime/speech/sessions/operations.js'
import { clockTime } from '../runtime/speech/transcripts/timestamps.js'
import { formatFields } from './job-output.js'
import { counted, formatProblem, formatTable, grouped, paint, printable } from './terminal.js'

export type SessionPage = ResultOf<typeof showSession>

function stateOf({ metadata, effective }: SessionView): string {
  return metadata.translation_automation?.state ?? (effective.auto_translate ? 'waiting for a turn' : 'off')
}

/** Such as "retry_wait (TRANSLATION_PROVIDER_ERROR), attempt 1 of 4". */
function formatAutomation(session: SessionView): string {
  if (!session.metadata.translation_automation) return stateOf(session)

  const { state, reason, attempts, max_attempts } = session.metadata.translation_automation
  // No further attempt follows a block, so a count would mislead.
  const hasFailed = state !== 'blocked' && attempts > (state === 'running' ? 1 : 0)

  return state + (reason ? ` (${reason})` : '') + (hasFailed ? `, attempt ${attempts} of ${max_attempts}` : '')
}

/** Empty without a deadline. With `now`, it counts down. */
function formatDeadline({ metadata }: SessionView, now?: number): string {
  const deadline = metadata.translation_automation?.next_retry_at
  if (!deadline || now === undefined) return deadline ?? ''

  const secondsLeft = Math.ceil((Date.parse(deadline) - now) / 1000)
  return `${deadline}, ${secondsLeft > 0 ? `in ${secondsLeft} s` : 'due: `serve` or `recover` runs it'}`
}

/** Under the table, which would otherwise be too wide for a terminal. */
function formatFailure(session: SessionView, now?: number): string {
  const deadline = formatDeadline(session, now)
  return `${printable(session.name)}\n  ${formatAutomation(session)}${deadline && `\n  next at ${deadline}`}`
}

function formatTracks({ tracks, turnCount }: SessionView): string {
  return tracks
    .map(({ language, translated, rejected }) => {
      return `${language} ${grouped(translated)}/${grouped(turnCount)}${rejected > 0 ? ` (${grouped(rejected)} rejected)` : ''}`
    })
    .join(', ')
}

export function formatSessions(sessions: readonly SessionView[], now?: number): string {
  const hasLabels = sessions.some(({ title, tags }) => title || tags.length > 0)

  const table = formatTable(
    ['Session', 'Turns', 'Translated', 'Automation', ...(hasLabels ? ['Title'] : [])],
    sessions.map((session) => [
      session.name,
      session.turnCount,
      formatTracks(session),
      stateOf(session),
      ...(hasLabels ? [[session.title ?? '', ...session.tags.map((tag) => `#${tag}`)].join(' ').trim()] : []),
    ]),
  )
  const failed = sessions.filter(({ metadata }) => metadata.translation_automation?.reason)

  return [table, failed.map((session) => formatFailure(session, now)).join('\n')].filter(Boolean).join('\n\n')
}

export function formatSession(session: SessionView, now?: number): string {
  const { id, name, title, tags, metadata, effective } = session
  const { translation_language: language, model, local_only: localOnly, retention_days: days } = effective

  const fields = {
    Session: `${name} (${id})`,
    Title: title ?? '',
    Tags: tags.join(', '),
    Turns: grouped(session.turnCount),
    Translated: formatTracks(session),
    Language: language ?? 'not set',
    Model: localOnly ? `${model}, local only` : model,
    Automation: formatAutomation(session),
    'Next try': formatDeadline(session, now),
    Job: metadata.translation_automation?.job_id ?? '',
    Retention: days === 'forever' ? '' : `${counted(days, 'day')} after its last change`,
  }
  const problem = metadata.translation_error ?? effective.problem

  return [
    formatFields(Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== ''))),
    ...(problem ? [formatProblem(problem, 'error', process.stdout)] : []),
  ].join('\n')
}

/** Each turn with its translation under it, as the session's `presentation` asks. */
export function formatTurns(turns: readonly TurnView[], { effective }: SessionView, language: string | null): string {
  const width = Math.max(String(turns.at(-1)?.position ?? '').length, language?.length ?? 0)
  const line = (label: string, text: string): string =>
    `${paint('dim', label.padStart(width))}  ${text.replaceAll('\n', `\n${' '.repeat(width + 2)}`)}`
  const isMixed = new Set(turns.flatMap((turn) => turn.language ?? [])).size > 1

  return turns
    .flatMap((turn) => {
      const { position, startMs, speaker, text } = turn
      const time = startMs === null ? '' : `${paint('dim', clockTime(startMs))} `
      const spoken = isMixed && turn.language ? `${paint('dim', `[${printable(turn.language)}]`)} ` : ''
      const lead = time + spoken + (speaker ? `${printable(speaker)}: ` : '')

      if (language === null || effective.presentation === 'source')
        return line(String(position), lead + printable(text))
      if (effective.presentation === 'translation') return line(String(position), lead + formatTranslation(turn))
      return [line(String(position), lead + printable(text)), line(language, formatTranslation(turn))]
    })
    .join('\n')
}

function formatTranslation({ translation, rejection }: TurnView): string {
  if (rejection) return paint('red', `(rejected: ${printable(rejection)})`)
  if (!translation) return paint('dim', '(not translated yet)')

  const text = paint('cyan', printable(translation.text))
  if (translation.doubt) return text + paint('yellow', ` (flagged: ${printable(translation.doubt)})`)

  return translation.origin === 'person' ? text + paint('dim', ' (edited)') : text
}

export function formatTranslationJobs(jobs: readonly TranslationJobView[]): string {
  return formatTable(
    ['Job', 'Kind', 'Language', 'Translated', 'Started', 'Status'],
    jobs.map(({ id, kind, language, translated, createdAt, status, error }) => [
      id,
      kind,
      language ?? '',
      translated,
      createdAt,
      error ? `${status} (${error.code})` : status,
    ]),
  )
}
