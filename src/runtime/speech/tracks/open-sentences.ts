// A pass translates whole sentences. Each turn's entry then holds its share of the translation.
import { localeKey } from '../../contracts/index.js'
import { groupBy } from '../../core/collections.js'
import { digest } from '../../core/digest.js'
import type { Database } from '../../core/store/sqlite/database.js'
import { gatherTurns, MOST_TURNS_IN_SENTENCE, runsOf, shareOverTurns, textOfTurns } from '../transcripts/sentences.js'
import { readTurns, type Turn } from '../transcripts/sessions.js'
import { readEntries, reopenEntries, type Track, type TrackEntry } from './tracks.js'

interface Member {
  turn: Turn
  /** Of its current revision. */
  entry: TrackEntry | undefined
  /** What a person last wrote for it, for any revision. */
  edit: TrackEntry | undefined
}

export interface OpenSentence {
  members: Member[]
  text: string
  language: string | null
  /** For the entries of a sentence of several turns. */
  fingerprint: string | null
  /** The translation so far, if a person had a hand in it. */
  previous: string | undefined
}

export function isNative({ language }: Pick<Turn, 'language'>, track: Track): boolean {
  return language !== null && localeKey(language) === track.languageKey
}

/**
 * The sentences that these open turns are part of. A correction can also part a sentence in two. The other half then
 * holds shares of a sentence that is no more, so it is opened as well. Call it inside a transaction.
 */
export function openSentences(database: Database, track: Track, open: readonly Turn[]): OpenSentence[] {
  const positions = open.map(({ position }) => position).sort((a, b) => a - b)
  const openIds = new Set(open.map(({ id }) => id))
  // Far enough to hold a neighbouring sentence whole.
  const margin = 2 * MOST_TURNS_IN_SENTENCE

  return runsOf(positions, (position, next) => next - position < MOST_TURNS_IN_SENTENCE).flatMap((run) => {
    const [first = 0, last = 0] = [run[0], run.at(-1)]
    const after = Math.max(0, first - margin - 1)
    const turns = readTurns(database, track.sessionId, { after, limit: last + margin - after })
    const entries = groupBy(readEntries(database, track, turns), ({ turnId }) => turnId)
    const isWithin = (reach: number, { position }: Turn): boolean =>
      position >= first - reach && position <= last + reach

    return gatherTurns(turns).flatMap((own) => {
      if (!own.some((turn) => isWithin(MOST_TURNS_IN_SENTENCE - 1, turn) && !isNative(turn, track))) return []

      const sentence = sentenceOf(own, entries)
      const opened = own.filter(({ id }) => openIds.has(id))
      if (opened.length > 0) return opened.some((turn) => isWithin(0, turn)) ? sentence : []

      const outdated = sentence.members.flatMap(({ entry }) => (isOutdated(entry, sentence) ? entry : []))
      reopenEntries(database, track, outdated)
      return []
    })
  })
}

/** Each turn's part of a translation. A turn that a person has translated gets none. */
export function sharesOf({ members }: OpenSentence, translation: string, language: string): Map<Turn, string> {
  const waiting = [...members]
  const editOf = (member: Member | undefined): string | undefined =>
    waiting.length > 1 && member?.entry?.origin === 'person' ? member.entry.text : undefined
  let rest = translation

  // Where the model has kept a person's words, the others' shares begin exactly where those end.
  for (let edit = editOf(waiting[0]); edit && rest.startsWith(edit); edit = editOf(waiting[0])) {
    rest = rest.slice(edit.length).trim()
    waiting.shift()
  }
  for (let edit = editOf(waiting.at(-1)); edit && rest.endsWith(edit); edit = editOf(waiting.at(-1))) {
    rest = rest.slice(0, -edit.length).trim()
    waiting.pop()
  }

  const sources = waiting.map(({ turn }) => turn.text)
  const shares = shareOverTurns(rest, language, sources)
  return new Map(
    waiting.flatMap(({ turn, entry }, index) => (entry?.origin === 'person' ? [] : [[turn, shares[index] ?? '']])),
  )
}

function sentenceOf(turns: readonly Turn[], entries: ReadonlyMap<number, TrackEntry[]>): OpenSentence {
  const members = turns.map((turn) => {
    const own = entries.get(turn.id)
    return {
      turn,
      entry: own?.find(({ revision }) => revision === turn.revision),
      edit: own?.find(({ origin }) => origin === 'person'),
    }
  })
  const text = textOfTurns(turns.map((turn) => turn.text))
  const known = turns.map(({ id }, index) => members[index]?.edit ?? entries.get(id)?.find(isByModel))

  return {
    members,
    text,
    language: turns[0]?.language ?? null,
    fingerprint: turns.length > 1 ? digest(text) : null,
    previous: members.some(({ edit }) => edit) ? textOfTurns(known.map((entry) => entry?.text ?? '')) : undefined,
  }
}

function isByModel({ origin }: TrackEntry): boolean {
  return origin === 'model'
}

function isOutdated(entry: TrackEntry | undefined, { fingerprint }: OpenSentence): entry is TrackEntry {
  return entry !== undefined && entry.sentence !== null && entry.sentence !== fingerprint
}
