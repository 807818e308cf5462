// A little disk space, held back so that a full disk still leaves room to record why a job is paused.
import { existsSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Workspace } from '../../../core/workspace.js'

const RESERVE_BYTES = 256 * 1024

function reservePath({ stateDirectory }: Workspace): string {
  return join(stateDirectory, 'reserve')
}

export function holdReserve(workspace: Workspace): void {
  try {
    if (!existsSync(reservePath(workspace))) writeFileSync(reservePath(workspace), Buffer.alloc(RESERVE_BYTES))
  } catch {
    // The job may still fit in what is left.
    spendReserve(workspace)
  }
}

export function spendReserve(workspace: Workspace): void {
  rmSync(reservePath(workspace), { force: true })
}
