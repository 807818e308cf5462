// A lockfile keeps neither order nor markup, and without them a person's change to a page cannot be told from the
// source's. So each such fact is locked as a verbatim unit that is never written: a memo.
import type { Locked } from '../../../runtime/contracts/index.js'
import { fingerprintOf } from './page.js'

export interface Memo {
  key: string
  text: string
}

/** Stands for the block before the first. */
export const PAGE_START = 'start'

/** In the source, the block with signature `next` came straight after `previous`. */
export function orderMemo(previous: string, next: string): Memo {
  return { key: `order:${previous}:${next}`, text: `after:${previous}` }
}

/** In the source, this markup stood around the unit with this lock id. */
export function markupMemo(id: string, markup: string): Memo {
  const key = `markup:${fingerprintOf(`${id} ${markup}`)}`
  return { key, text: key }
}

/** A person added this block to the target. It is not the translation of any later addition to the source. */
export function insertionMemo(text: string): Memo {
  const key = `insertion:${fingerprintOf(text)}`
  return { key, text: key }
}

export function isLocked(locked: Locked, { key }: Memo): boolean {
  return locked.has(locked.idOf(key))
}
