import type { VNode } from 'preact'
import { useState } from 'preact/hooks'
import { ActionButton, counted, Dialog, localeLabel, Notice, saveFile } from '../parts/index.js'
import { call, type RouteInput } from '../service/api.js'
import { hasTimes } from './timeline.js'
import type { SessionDetails } from './types.js'

type Format = NonNullable<RouteInput<'sessions/export'>['format']>

export const EXPORT_DIALOG = 'export'

const ORIGINAL = ''

export function ExportDialog({ session }: { session: SessionDetails }): VNode {
  const [chosen, setChosen] = useState<string>()
  const [isBilingual, setBilingual] = useState(false)

  const tracks = session.tracks.filter(({ translated }) => translated > 0)
  const track = tracks.find(({ language }) => language === (chosen ?? session.language))
  const missing = track ? session.turnCount - track.translated : 0
  const formats: Format[] = hasTimes(session) ? ['srt', 'vtt', 'txt', 'json'] : ['txt', 'json']

  async function save(format: Format): Promise<void> {
    const language = track?.language
    const bilingual = track !== undefined && isBilingual
    const { content } = await call('sessions/export', { session: session.id, format, language, bilingual })

    saveFile([session.name, bilingual && 'original', language, format].filter(Boolean).join('.'), content)
  }

  return (
    <Dialog id={EXPORT_DIALOG} title="Save as a file">
      <fieldset class="session-form choices" aria-label="Language">
        {[ORIGINAL, ...tracks.map(({ language }) => language)].map((language) => (
          <label key={language}>
            <input
              type="radio"
              name="language"
              checked={language === (track?.language ?? ORIGINAL)}
              onChange={() => setChosen(language)}
            />
            {language === ORIGINAL ? 'The original' : localeLabel(language)}
          </label>
        ))}
        {tracks.length > 0 && (
          <label>
            <input
              type="checkbox"
              disabled={!track}
              checked={track !== undefined && isBilingual}
              onChange={({ currentTarget }) => setBilingual(currentTarget.checked)}
            />
            With the original above each translation
          </label>
        )}
      </fieldset>

      {missing > 0 && (
        <Notice
          tone="warn"
          problem={{
            message: `${counted(missing, 'turn has', 'turns have')} no translation, so the original stands in.`,
          }}
        />
      )}
      <div class="toolbar">
        {formats.map((format, index) => (
          <ActionButton key={format} label={`Save .${format}`} primary={index === 0} work={() => save(format)} />
        ))}
      </div>
    </Dialog>
  )
}
