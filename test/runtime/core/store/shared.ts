import { afterAll, beforeAll } from 'vitest'
import { thisProcess } from '../../../../src/runtime/core/process/owner.js'
import { type Run, selectionSchema } from '../../../../src/runtime/core/run/run.js'
import { firstRun } from '../../../../src/runtime/runs/chain.js'
import { type Cluster, startCluster } from '../../../support/postgres.js'

export const MINUTE = 60_000
export const OWNER = thisProcess()
export const SCOPE = { account: 'acme', project: 'shop' }
export const FENCE = { name: 'work', token: 'first' }

export function runOf(id: string, more: Partial<Run> = {}): Run {
  return { ...firstRun(id, selectionSchema.parse({}), 0), ...more }
}

/** One cluster for a file's tests. */
export function clusterForFile() {
  const cluster = {} as Cluster
  beforeAll(async () => void Object.assign(cluster, await startCluster()))
  afterAll(() => cluster.remove())
  return cluster
}
