import type { VNode } from 'preact'
import { useState } from 'preact/hooks'
import { ActionButton, Badge, Countdown, count, Notice } from '../parts/index.js'
import { call } from '../service/api.js'
import { useAction } from '../service/live.js'
import type { SessionDetails } from './session.js'

export function Automation({ session }: { session: SessionDetails }): VNode {
  const { id, metadata, effective, tracks, language, turnCount } = session
  const automation = metadata.translation_automation
  const translated = tracks.find((track) => track.language === language)?.translated ?? 0
  const isIn = (...states: string[]): boolean => states.includes(automation?.state ?? '')

  return (
    <section class="card automation" aria-label="Automatic translation">
      <div class="toolbar">
        {automation && <Badge state={automation.state} />}
        <span>
          {language ? `${count(translated)} of ${count(turnCount)} turns in ${language}` : 'Not translated'}
          <span class="muted">
            {' '}
            · {effective.model}
            {effective.local_only && ' · local only'}
          </span>
        </span>
        {automation?.next_retry_at && (
          <span>
            Attempt {automation.attempts} of {automation.max_attempts} failed; next{' '}
            <Countdown to={automation.next_retry_at} />
          </span>
        )}
        {automation?.reason && <code>{automation.reason}</code>}
        <span class="spacer" />
        {isIn('retry_wait', 'blocked', 'cancelled') && (
          <ActionButton label="Retry" primary work={() => call('sessions/retry', { session: id })} />
        )}
        {isIn('pending', 'running', 'retry_wait') && (
          <ActionButton label="Cancel" work={() => call('sessions/cancel', { session: id })} />
        )}
        {effective.auto_translate && (
          <ActionButton
            label="Turn off"
            work={() => call('sessions/set', { session: id, metadata: { auto_translate: false } })}
          />
        )}
        {!(effective.auto_translate && effective.translation_language) && <TurnOn session={session} />}
      </div>
      <Notice problem={metadata.translation_error ?? effective.problem} tone={isIn('retry_wait') ? 'warn' : 'bad'} />
    </section>
  )
}

function TurnOn({ session }: { session: SessionDetails }): VNode {
  const [language, setLanguage] = useState(session.language ?? '')
  const { problem, run } = useAction()

  function submit(event: Event): void {
    event.preventDefault()
    void run(() =>
      call('sessions/set', {
        session: session.id,
        metadata: { auto_translate: true, translation_language: language.trim() },
      }),
    )
  }

  return (
    <form class="toolbar" onSubmit={submit}>
      <input
        required
        size={8}
        placeholder="de"
        aria-label="Language"
        value={language}
        onInput={({ currentTarget }) => setLanguage(currentTarget.value)}
      />
      <button type="submit">Translate automatically</button>
      <Notice problem={problem} />
    </form>
  )
}
