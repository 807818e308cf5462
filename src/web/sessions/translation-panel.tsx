// How far a session's translation is, what holds it up, and the cure.
import type { VNode } from 'preact'
import { localeKey } from '../../runtime/contracts/locale.js'
import {
  ActionButton,
  Badge,
  Countdown,
  count,
  counted,
  localeLabel,
  Notice,
  showDialog,
  Wait,
} from '../parts/index.js'
import { call } from '../service/api.js'
import type { Reader } from './reader.js'
import { SETTINGS_DIALOG } from './settings.js'
import { BADGES, badgeOf, problemToShow } from './translation-state.js'
import type { SessionDetails } from './types.js'

interface PanelProps {
  reader: Reader
  session: SessionDetails
}

export function TranslationPanel({ reader, session }: PanelProps): VNode {
  const { id, metadata, effective, language, turnCount, jobs } = session
  const state = metadata.translation_automation?.state
  const liveJob = jobs.find(({ status }) => status === 'running' || status === 'queued')
  const isUnderWay = liveJob !== undefined || state === 'pending' || state === 'running' || state === 'retry_wait'
  const { translated } = tallyOf(session)

  // Automation speaks only for the language that it translates into.
  const ownBadge = language === session.selectedLanguage ? badgeOf(session) : undefined
  const badge = liveJob ? BADGES.running : ownBadge

  return (
    <section class="card panel translation-panel" aria-label="Automatic translation">
      <div class="toolbar">
        {badge && (
          <span role="status">
            <Badge {...badge} />
          </span>
        )}
        <span class="spacer">
          {language
            ? `${count(translated)} of ${counted(turnCount, 'turn')} in ${localeLabel(language)}`
            : 'Not translated'}
          {language && <span class="muted"> · {effective.model}</span>}
          {effective.local_only && <span class="muted"> · stays on this machine</span>}
        </span>
        {/* What stops the work is here and what starts it is below, so that a second press cannot undo the first. */}
        <span class="toolbar">
          {isUnderWay && <ActionButton label="Cancel" work={() => call('sessions/cancel', { session: id })} />}
          {effective.auto_translate && (
            <ActionButton
              label="Turn off"
              work={() => call('sessions/set', { session: id, metadata: { auto_translate: false } })}
            />
          )}
        </span>
        <button type="button" class="settings" onClick={() => showDialog(SETTINGS_DIALOG)}>
          {language ? 'Settings' : 'Translate…'}
        </button>
      </div>

      {liveJob?.waiting && <Wait waiting={liveJob.waiting} />}
      {!liveJob && <Hindrance reader={reader} session={session} />}
    </section>
  )
}

function tallyOf({ tracks, language }: SessionDetails): { translated: number; rejected: number } {
  const isShown = (track: { language: string }): boolean => localeKey(track.language) === localeKey(language ?? '')
  return tracks.find(isShown) ?? { translated: 0, rejected: 0 }
}

function Hindrance({ reader, session }: PanelProps): VNode | null {
  const automation = session.metadata.translation_automation
  const problem = problemToShow(session)
  if (!problem) return automation?.state === 'pending' ? null : <Remainder reader={reader} session={session} />

  return (
    <Notice problem={problem} tone={automation?.next_retry_at ? 'warn' : 'bad'}>
      {session.effective.auto_translate && problem.code !== 'LANGUAGE_MISSING' && (
        <ActionButton label="Retry" primary work={() => call('sessions/retry', { session: session.id })} />
      )}
      {automation?.next_retry_at && (
        <span class="muted">
          Attempt {automation.attempts} of {automation.max_attempts} failed. It tries again{' '}
          <Countdown to={automation.next_retry_at} />.
        </span>
      )}
    </Notice>
  )
}

/** The turns that nothing is going to translate unless a person asks. */
function Remainder({ reader, session }: PanelProps): VNode | null {
  const { id, language, effective, turnCount, jobs } = session
  const { translated, rejected } = tallyOf(session)
  if (!language || translated >= turnCount) return null

  const isAutomatic =
    effective.auto_translate && effective.translation_language && language === session.selectedLanguage
  const translate = (): Promise<unknown> =>
    isAutomatic ? call('sessions/retry', { session: id }) : call('sessions/translate', { session: id, language })

  const [last] = jobs
  const failure = last?.kind === 'manual' && last.language === language ? last.error : null
  const problem = failure ?? {
    message: `${counted(turnCount - translated, 'turn is', 'turns are')} not translated.`,
    hint:
      rejected > 0 ? `The model's replies for ${count(rejected)} failed the checks. Retry, or edit them.` : undefined,
  }

  return (
    <Notice problem={problem} tone={failure ? 'bad' : rejected > 0 ? 'warn' : 'busy'}>
      <ActionButton
        label={isAutomatic || failure || rejected > 0 ? 'Retry' : 'Translate now'}
        primary
        work={translate}
      />
      {translated > 0 && (
        <button type="button" onClick={() => reader.filter({ only: 'untranslated', search: undefined })}>
          Show them
        </button>
      )}
    </Notice>
  )
}
