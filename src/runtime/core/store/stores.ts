import type { PacingStore } from '../../contracts/index.js'
import type { Owner } from '../process/owner.js'
import type { Run, RunStatus } from '../run/run.js'

/** Proof of holding a lease. A write that is given one throws `LEASE_LOST` unless it still holds. */
export interface Fence {
  name: string
  token: string
}

export interface LeaseRecord {
  token: string
  owner: Owner
  /** By the store's clock. */
  expired: boolean
}

export interface LeaseStore {
  read(name: string): Promise<LeaseRecord | undefined>
  /** Takes the lease if its token is still `previousToken`; undefined stands for no lease. */
  swap(next: Fence, previousToken: string | undefined, owner: Owner, lifetimeMs: number): Promise<boolean>
  renew(fence: Fence, lifetimeMs: number): Promise<boolean>
  release(fence: Fence): Promise<void>
  deleteExpired(forAtLeastMs: number): Promise<number>
}

export interface Checkpoint {
  /** A fingerprint of everything that the text may be reused under. */
  key: string
  text: string
}

export interface CheckpointStore {
  /** The texts, by key, that are younger than `maxAgeMs`. */
  find(keys: readonly string[], maxAgeMs: number): Promise<Map<string, string>>
  /** Commits all or none. */
  save(checkpoints: readonly Checkpoint[], fence?: Fence): Promise<void>
  delete(keys: readonly string[]): Promise<void>
  deleteOlderThan(ageMs: number): Promise<number>
}

/** Whose runs and checkpoints these are. */
export interface Scope {
  account: string
  project: string
}

export interface RunUpdate {
  run: Run
  /** The update applies only while the stored run has one of these. */
  from: readonly RunStatus[]
  /** Inserted in the same transaction. */
  continuation?: Run
  fence?: Fence
}

export interface RunStore {
  insert(scope: Scope, run: Run): Promise<void>
  get(scope: Scope, id: string): Promise<Run | undefined>
  /** Newest first. */
  list(scope: Scope, filter: { statuses?: readonly RunStatus[]; limit?: number }): Promise<Run[]>
  update(scope: Scope, update: RunUpdate): Promise<boolean>
}

/** What a job queue needs of the database that it lives in. */
export interface SqlServer {
  executeSql(text: string, values?: unknown[]): Promise<{ rows: unknown[] }>
}

/** The state that several processes, or machines, work on together. Adapters hold no policy. */
export interface SharedStores {
  /** Whether other machines use it too. */
  remote: boolean
  /** Set when they do. */
  server?: SqlServer
  /** The store's clock, in milliseconds since the epoch. */
  now(): Promise<number>
  leases: LeaseStore
  checkpoints: CheckpointStore
  pacing: PacingStore & { deleteUnusedFor(ageMs: number): Promise<number> }
  runs: RunStore
  close(): Promise<void>
}
