import type { Problem } from '../contracts/index.js'
import { toProblem } from './problems.js'
import { secretsOf } from './process/secrets.js'
import type { Workspace } from './workspace.js'

/** Fit to store or send: without any key. It needs no readable L10N.md, whose fault may be the very problem. */
export function redactedProblem(workspace: Workspace, error: unknown): Problem {
  return redacted(workspace, toProblem(error))
}

export function redacted<Told extends Problem>(workspace: Workspace, problem: Told): Told {
  return { ...problem, message: secretsOf(workspace.env, workspace.builtinRegistry()).redact(problem.message) }
}

/** For work that goes on in spite of the error. */
export function warningOf(workspace: Workspace, error: unknown): string {
  const { file, message, hint } = redactedProblem(workspace, error)
  return (file ? `${file}: ` : '') + message + (hint ? `\n  ${hint}` : '')
}
