import type { Environment } from './clock.js'

export interface PullRequestDraft {
  head: string
  base: string
  title: string
  body: string
  labels: readonly string[]
}

export interface Forge {
  /** Where a person can open the pull request by hand. */
  compareUrl(head: string, base: string): string
  /** Opens the branch's pull request or updates the open one. Undefined when there is no token. */
  keepOpen?(draft: PullRequestDraft, signal: AbortSignal): Promise<{ url: string; created: boolean }>
}

export interface ForgePlugin {
  /** Returns undefined when the remote is not on this kind of forge. Contacts nothing. */
  detect(remoteUrl: string, env: Environment): Forge | undefined
}

export interface ForgeEntry {
  name: string
  /** Kept from child processes and removed from their output. */
  tokenVariables: readonly string[]
  load(): Promise<ForgePlugin>
}
