import type { VNode } from 'preact'
import { useMemo, useState } from 'preact/hooks'
import { isKnownLocale } from '../../runtime/contracts/locale.js'
import { Dialog, listLanguages, localeLabel, Notice } from '../parts/index.js'
import { ApiError, call, type RouteInput } from '../service/api.js'
import { useAction } from '../service/live.js'
import { setParameters } from '../shell/address.js'
import type { SessionDetails } from './types.js'

type Changes = RouteInput<'sessions/set'>['metadata']

export const SETTINGS_DIALOG = 'translation-settings'

export function SettingsDialog({ session }: { session: SessionDetails }): VNode {
  const [typed, setTyped] = useState<{ language?: string; model?: string }>({})
  const { busy, problem, run } = useAction()
  const languages = useMemo(() => listLanguages(), [])
  const { language = session.selectedLanguage ?? '', model = session.effective.model } = typed

  const code =
    languages.find(({ name }) => name.toLowerCase() === language.trim().toLowerCase())?.code ?? language.trim()
  const isKnown = isKnownLocale(code)

  async function save(): Promise<void> {
    if (!isKnown)
      throw new ApiError({ code: 'INPUT_INVALID', message: 'Choose a language, or type a code such as pt-BR.' })

    // A model that was left as it is goes on following the project's.
    const ownModel: Changes = { translation_provider: null, translation_model: model.trim() || null }
    const metadata = { auto_translate: true, translation_language: code, ...(typed.model !== undefined && ownModel) }

    await call('sessions/set', { session: session.id, metadata })
    setParameters({ language: undefined })
  }

  async function submit(event: SubmitEvent): Promise<void> {
    const dialog = (event.currentTarget as Element).closest('dialog')
    event.preventDefault()
    if (!(await run(save))) return

    dialog?.close()
    setTyped({})
  }

  return (
    <Dialog id={SETTINGS_DIALOG} title="Translation">
      <form class="session-form" onSubmit={submit}>
        <label>
          Language
          <input
            autofocus
            list="languages"
            autocomplete="off"
            placeholder="German, or de"
            value={language}
            onInput={({ currentTarget }) => setTyped({ ...typed, language: currentTarget.value })}
          />
          <small class="muted">{isKnown ? localeLabel(code) : 'A name, or a code such as pt-BR.'}</small>
        </label>
        <datalist id="languages">
          {languages.map(({ code, name }) => (
            <option key={code} value={code} label={name} />
          ))}
        </datalist>

        <label>
          Model
          <input
            spellcheck={false}
            value={model}
            onInput={({ currentTarget }) => setTyped({ ...typed, model: currentTarget.value })}
          />
          <small class="muted">
            As provider/model, or <code>local</code> for the embedded one. Leave it empty for the project's.
          </small>
        </label>

        <Notice problem={problem} />
        <div class="toolbar">
          <button type="submit" class="primary" aria-busy={busy}>
            Translate automatically
          </button>
        </div>
      </form>
    </Dialog>
  )
}
