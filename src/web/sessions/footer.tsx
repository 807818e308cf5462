// Stays in view under the turns: what is not saved, the player, the keys and the pager.
import type { VNode } from 'preact'
import { KeyLine, Notice, Pager } from '../parts/index.js'
import type { TurnDraft } from './drafts.js'
import { PlayerBar } from './player-bar.js'
import type { Reader } from './reader.js'
import { EDITOR_KEYS, TURN_SHORTCUTS } from './shortcuts.js'
import { durationOf } from './timeline.js'
import type { SessionDetails } from './types.js'

export function SessionFooter({ reader, session }: { reader: Reader; session: SessionDetails }): VNode {
  const { turns, earlier, found, next } = session
  const durationMs = durationOf(session)
  const isOutOfSight = ({ turnId, side, text, read }: TurnDraft): boolean =>
    text !== read[side] && !turns.some(({ id }) => id === turnId)

  return (
    <footer class="list-footer">
      <div class="unfinished">
        <Notice problem={reader.player.playback.value.problem} />
        {reader.drafts.list.filter(isOutOfSight).map((draft) => (
          <Unsaved key={`${draft.turnId} ${draft.side}`} reader={reader} draft={draft} />
        ))}
      </div>
      {durationMs > 0 && <PlayerBar reader={reader} durationMs={durationMs} />}

      <div class="toolbar">
        <KeyLine shortcuts={TURN_SHORTCUTS} editorKeys={EDITOR_KEYS} />
        <span class="spacer" />
        <Pager
          earlier={earlier}
          shown={turns.length}
          total={found}
          hasMore={next !== null}
          labels={['Earlier', 'Later']}
          onTurn={(step) => reader.turnPage(step)}
        />
        <button type="button" aria-pressed={reader.isFollowing} onClick={() => reader.toggleFollowing()}>
          Follow the latest
        </button>
      </div>
    </footer>
  )
}

function Unsaved({ reader, draft }: { reader: Reader; draft: TurnDraft }): VNode {
  const { current, drafts } = reader
  const { side, read, text } = draft
  const isReplaced = reader.successorOf(draft) !== undefined

  return (
    <div class="notice toolbar warn">
      <p class="spacer">
        Your {side === 'source' ? 'correction' : 'translation'} of turn {read.position} is not saved
        {isReplaced && ', and that turn was transcribed again'}. <bdi class="muted">{text}</bdi>
      </p>
      {isReplaced && current ? (
        <button
          type="button"
          disabled={drafts.of({ turnId: current.id, side }) !== undefined}
          onClick={() => {
            drafts.move(draft, current)
            reader.edit(side)
          }}
        >
          Use it for turn {current.position}
        </button>
      ) : (
        <button type="button" onClick={() => reader.open(draft)}>
          Open
        </button>
      )}
      <button type="button" onClick={() => drafts.delete(draft)}>
        Discard
      </button>
    </div>
  )
}
