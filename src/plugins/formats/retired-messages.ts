// When a text is edited, lupdate and Xcode retire its message and add an empty one, in a place of their own choosing.
// So a message retired since the last run is paired with a new one by its words alone.
import type { Locked, Unit } from '../../runtime/contracts/index.js'
import { gistOf, LEAST_SHARE, type SourceMessage, shareOfWords, wordsIn } from './rewordings.js'

export interface RetiredMessage extends SourceMessage {
  /** The key that its unit had. */
  key: string
  translation: readonly string[]
}

export interface ActiveMessage extends SourceMessage {
  unit: Unit
}

/** Beyond this many pairs, only messages with just the same words are paired. */
const MOST_PAIRS = 250_000

/** Gives each new unit, as a guess, the translation of the retired message that it is a rewording of. */
export function followRetired(
  retired: readonly RetiredMessage[],
  active: readonly ActiveMessage[],
  locked: Locked,
): void {
  const isLocked = (key: string): boolean => locked.has(locked.idOf(key))
  const unclaimed = new Set(retired.filter(({ key, translation }) => translation.some(Boolean) && isLocked(key)))
  if (unclaimed.size === 0) return

  const added = active.filter(({ unit }) => !unit.translation && !unit.verbatim && !isLocked(unit.key))
  const follow = ({ unit }: ActiveMessage, old: RetiredMessage | undefined): void => {
    if (!old || unit.translation || !unclaimed.delete(old)) return

    unit.formerId = locked.idOf(old.key)
    unit.translation = { forms: old.translation, draft: 'guessed' }
  }

  for (const identityOf of [spellingOf, gistOf]) {
    const byIdentity = new Map(Array.from(unclaimed, (old) => [identityOf(old), old]))
    for (const message of added) follow(message, byIdentity.get(identityOf(message)))
  }

  const left = added.filter(({ unit }) => !unit.translation)
  for (const { message, old } of likeliestPairs(left, [...unclaimed])) follow(message, old)
}

function spellingOf({ text, context, isPlural }: SourceMessage): string {
  return JSON.stringify([text, context, isPlural])
}

function likeliestPairs(
  added: readonly ActiveMessage[],
  retired: readonly RetiredMessage[],
): { message: ActiveMessage; old: RetiredMessage }[] {
  if (added.length * retired.length > MOST_PAIRS) return []

  const candidates = retired.map((old) => ({ old, oldWords: new Set(wordsIn(old.text)) }))
  const pairs = added.flatMap((message) => {
    const words = new Set(wordsIn(message.text))

    return candidates
      .filter(({ old }) => old.context === message.context && old.isPlural === message.isPlural)
      .map(({ old, oldWords }) => ({ message, old, share: shareOfWords(words, oldWords) }))
      .filter(({ share }) => share >= LEAST_SHARE)
  })
  return pairs.sort((a, b) => b.share - a.share)
}
