// The state of a session's translation, in a person's words.
import type { Problem } from '../../runtime/contracts/index.js'
import type { ListedSession } from './types.js'

type AutomationState = NonNullable<ListedSession['metadata']['translation_automation']>['state']

interface StateBadge {
  /** Gives the colour. */
  state: string
  label: string
}

export const BADGES: Record<AutomationState, StateBadge> = {
  pending: { state: 'pending', label: 'about to translate' },
  running: { state: 'running', label: 'translating' },
  retry_wait: { state: 'unavailable', label: 'waiting to retry' },
  completed: { state: 'completed', label: 'translated' },
  blocked: { state: 'blocked', label: 'needs help' },
  disabled: { state: 'off', label: 'turned off' },
  cancelled: { state: 'cancelled', label: 'cancelled' },
}

/** For the causes whose own hint is missing, or speaks of a command. */
const HINTS: Record<string, string> = {
  LANGUAGE_MISSING: 'Choose one under Settings.',
  RETRY_EXHAUSTED: 'Every attempt has failed, so it has stopped trying. Retry, or choose another model under Settings.',
  TRANSLATION_PRIVACY_ERROR: 'This session must stay on this machine. Choose a local model under Settings.',
}

/** Undefined for a session that has had nothing to translate automatically. */
export function badgeOf(session: ListedSession): StateBadge | undefined {
  const { metadata, tracks, selectedLanguage, turnCount } = session
  const state = metadata.translation_automation?.state
  const hasRejected = tracks.some(({ language, rejected }) => language === selectedLanguage && rejected > 0)
  if (state === 'completed' && turnCount === 0) return undefined

  return state === 'completed' && hasRejected
    ? { state: 'partial', label: 'partly translated' }
    : state && BADGES[state]
}

export function problemToShow({ metadata, effective }: ListedSession): Problem | undefined {
  const error = metadata.translation_error ?? effective.problem
  const reason = metadata.translation_automation?.reason ?? ''
  if (!error) return undefined

  // The service reads its keys when it starts.
  const restart = reason === 'TRANSLATION_AUTH_ERROR' && 'After changing the key, start `dragoman serve` again.'
  const ownModel = error.code === 'PROVIDER_CONFIG' && 'Settings chooses another model for this session alone.'
  const hint = HINTS[error.code] ?? HINTS[reason] ?? [error.hint, restart, ownModel].filter(Boolean).join(' ')
  return { ...error, hint }
}
