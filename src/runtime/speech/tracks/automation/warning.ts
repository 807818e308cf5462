import type { Problem } from '../../../contracts/index.js'
import type { AutomationView } from '../views.js'

/** What went wrong with a session's automatic translation, and what happens next. */
export function failureWarning(sessionId: string, automation: AutomationView, error: Problem): string {
  const { state, next_retry_at: deadline } = automation
  const next = deadline
    ? `\`dragoman serve\` or \`dragoman recover\` tries again from ${deadline}.`
    : `\`dragoman sessions set ${sessionId} auto_translate=true\` tries again.`
  const place = error.file ? `${error.file}: ` : ''
  const headline = `The translation ${deadline ? 'failed' : `is ${state}`}: ${place}${error.message}`

  return [headline, error.hint, next].filter(Boolean).join('\n  ')
}
