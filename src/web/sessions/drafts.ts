import { DraftStore } from '../parts/index.js'
import type { SessionDetails, ShownTurn, TurnSide } from './types.js'

interface DraftPlace {
  turnId: number
  side: TurnSide
}

/** Bound to what the person was reading, so that a change underneath puts their words nowhere else. */
export interface TurnDraft extends DraftPlace {
  text: string
  /** Of the translation. */
  language: string | null
  read: Pick<ShownTurn, 'position' | 'revision'> & { source: string; translation: string }
}

export class TurnDrafts extends DraftStore<DraftPlace, TurnDraft> {
  constructor(sessionId: string) {
    super(
      `${sessionId} turn `,
      ({ turnId, side }) => `${turnId} ${side}`,
      (draft) => draft,
    )
  }

  get list(): TurnDraft[] {
    return [...this.all.value.values()]
  }

  /** For a draft whose turn was transcribed again. */
  move(draft: TurnDraft, turn: ShownTurn): void {
    const { position, revision, text: source } = turn

    this.delete(draft)
    this.set({ ...draft, turnId: turn.id, read: { ...draft.read, position, revision, source } })
  }
}

/** The turn's text as it is now, ready to be changed. */
export function draftOf({ language }: SessionDetails, turn: ShownTurn, side: TurnSide): TurnDraft {
  const { id: turnId, position, revision, text: source } = turn
  const read = { position, revision, source, translation: turn.translation?.text ?? '' }

  return { turnId, side, language, read, text: read[side] }
}

/** Which side someone else has changed since the draft was begun. A model's translation is no loss, so it does not count. */
export function changedSide(draft: TurnDraft, session: SessionDetails, turn: ShownTurn): TurnSide | undefined {
  const { side, text, read } = draft
  if (turn.revision !== read.revision) return side === 'source' && turn.text === text ? undefined : 'source'
  if (side === 'source' || draft.language !== session.language || turn.translation?.origin !== 'person')
    return undefined

  return [read.translation, text].includes(turn.translation.text) ? undefined : 'translation'
}
