import { ExitCode, ProviderError } from '../../../contracts/index.js'
import { explain } from '../../../core/problems.js'
import { redactedProblem } from '../../../core/redacted-problem.js'
import type { Workspace } from '../../../core/workspace.js'
import type { PassFailure } from './state.js'

const BLOCKING_REASONS = new Map([
  ['LOCAL_ONLY', 'TRANSLATION_PRIVACY_ERROR'],
  ['PROVIDER_AUTH', 'TRANSLATION_AUTH_ERROR'],
  ['PROVIDER_QUOTA', 'TRANSLATION_PROVIDER_REFUSED'],
  ['PROVIDER_POLICY', 'TRANSLATION_PROVIDER_REFUSED'],
])

export function failureOf(workspace: Workspace, thrown: unknown): PassFailure {
  const error = redactedProblem(workspace, thrown)
  const blocking = BLOCKING_REASONS.get(error.code)

  if (thrown instanceof ProviderError && thrown.retryable) {
    // Its hint is to run a command again, which is no advice for work that retries by itself.
    const { hint: _, ...unhinted } = error
    return { reason: 'TRANSLATION_PROVIDER_ERROR', error: unhinted, cure: 'waiting', waitMs: thrown.waitMs }
  }
  if (blocking) return { reason: blocking, error, cure: 'fix' }
  if (error.code === 'MODEL_NOT_DOWNLOADED') return { reason: error.code, error, cure: 'elsewhere' }
  if (explain(thrown)?.exit === ExitCode.usage) return { reason: 'TRANSLATION_CONFIG_ERROR', error, cure: 'fix' }

  // Such as a full disk or a broken download, which may pass.
  return { reason: 'TRANSLATION_FAILED', error, cure: 'waiting' }
}
