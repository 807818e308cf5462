import type { VNode } from 'preact'
import { useState } from 'preact/hooks'
import { Badge, count, Empty, Show, Table, When } from '../parts/index.js'
import { useQuery } from '../service/live.js'

const PAGE = 50

export function SessionsView(): VNode {
  const [offset, setOffset] = useState(0)

  return (
    <Show loaded={useQuery('sessions/list', { limit: PAGE, offset })}>
      {({ sessions, more }) =>
        sessions.length === 0 && offset === 0 ? (
          <Empty
            title="No sessions yet"
            hint="A session is a transcript with its translations. Make one with `dragoman transcribe`, `dragoman record` or `dragoman sessions create`."
          />
        ) : (
          <>
            <h1>Sessions</h1>
            <Table headings={['Session', 'Turns', 'Translations', 'Automatic translation', 'Changed']}>
              {sessions.map(({ id, name, title, turnCount, tracks, metadata, updatedAt }) => (
                <tr key={id}>
                  <td>
                    <a href={`#/sessions/${id}`} dir="auto">
                      {name}
                    </a>
                    {title && (
                      <small class="muted" dir="auto">
                        {title}
                      </small>
                    )}
                  </td>
                  <td>{count(turnCount)}</td>
                  <td>{tracks.map(({ language, translated }) => `${language} ${count(translated)}`).join(', ')}</td>
                  <td>{metadata.translation_automation && <Badge state={metadata.translation_automation.state} />}</td>
                  <td>
                    <When at={updatedAt} />
                  </td>
                </tr>
              ))}
            </Table>
            <div class="toolbar">
              {offset > 0 && (
                <button type="button" onClick={() => setOffset(offset - PAGE)}>
                  Newer
                </button>
              )}
              {more && (
                <button type="button" onClick={() => setOffset(offset + PAGE)}>
                  Older
                </button>
              )}
            </div>
          </>
        )
      }
    </Show>
  )
}
