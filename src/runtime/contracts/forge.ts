import type { Environment } from './clock.js'

export interface PullRequestDraft {
  head: string
  base: string
  /** The tip of `head`. */
  commit: string
  /** False when the run pushed nothing: one is then opened only if this commit never had one. */
  isNews: boolean
  title: string
  /** Builds the description, given that of the open pull request. */
  body(previous: string | undefined): Promise<string>
  labels: readonly string[]
}

export interface Forge {
  /** Where a person can open the pull request by hand. */
  compareUrl(head: string, base: string): string
  /**
   * Opens the branch's pull request or updates the open one, and returns its address if one is open. Undefined when
   * there is no token. Throws a `DragomanError`.
   */
  keepOpen?(draft: PullRequestDraft, signal: AbortSignal): Promise<string | undefined>
  /** What git may sign in with at `origin`, when its own credentials are turned down. */
  gitCredentials?: { origin: string; username: string; password: string }
}

export interface ForgePlugin {
  /** Returns undefined when the remote is not on this kind of forge. Contacts nothing. */
  detect(remoteUrl: string, env: Environment): Forge | undefined
  /** The branch that this forge's CI is building, which a detached HEAD does not tell. */
  branchInCi?(env: Environment): string | undefined
}

export interface ForgeEntry {
  name: string
  /** Kept from child processes and removed from their output. */
  tokenVariables: readonly string[]
  load(): Promise<ForgePlugin>
}
