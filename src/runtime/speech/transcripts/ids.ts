import { randomBytes } from 'node:crypto'

/** An id that is short enough to type, such as `job_3f9a1c07be`. */
export function newId(kind: 'ses' | 'rec' | 'job'): string {
  return `${kind}_${randomBytes(5).toString('hex')}`
}
