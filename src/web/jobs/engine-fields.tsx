// The language and the model of a job.
import type { VNode } from 'preact'
import { useMemo, useState } from 'preact/hooks'
import { fileSize, listLanguages } from '../parts/index.js'
import type { RouteResult } from '../service/api.js'

export interface ChosenEngine {
  model: string
  /** A code, or `auto`. */
  language: string
}

interface EngineFieldsProps {
  models: RouteResult<'jobs/choices'>['models']
  chosen: ChosenEngine
  onChange(chosen: ChosenEngine): void
}

const ANOTHER_MODEL = ''

export function EngineFields({ models, chosen, onChange }: EngineFieldsProps): VNode {
  const languages = useMemo(() => listLanguages(chosen.language === 'auto' ? undefined : chosen.language), [])
  const [isTyped, setTyped] = useState(!models.some(({ id }) => id === chosen.model))

  function chooseModel(model: string): void {
    setTyped(model === ANOTHER_MODEL)
    onChange({ ...chosen, model })
  }

  return (
    <div class="job-fields">
      <label>
        <span class="muted">Spoken language</span>
        <select
          value={chosen.language}
          onChange={({ currentTarget }) => onChange({ ...chosen, language: currentTarget.value })}
        >
          <option value="auto">Detect it</option>
          {languages.map(({ code, name }) => (
            <option key={code} value={code}>
              {name}
            </option>
          ))}
        </select>
      </label>
      <label>
        <span class="muted">Model</span>
        <select
          value={isTyped ? ANOTHER_MODEL : chosen.model}
          onChange={({ currentTarget }) => chooseModel(currentTarget.value)}
        >
          {models.map(({ id, missingBytes }) => (
            <option key={id} value={id}>
              {missingBytes > 0 ? `${id} (downloads ${fileSize(missingBytes)})` : id}
            </option>
          ))}
          <option value={ANOTHER_MODEL}>Another…</option>
        </select>
      </label>
      {isTyped && (
        <label>
          <span class="muted">Its name</span>
          <input
            placeholder="provider/name"
            spellcheck={false}
            autocapitalize="off"
            value={chosen.model}
            onInput={({ currentTarget }) => onChange({ ...chosen, model: currentTarget.value.trim() })}
          />
        </label>
      )}
    </div>
  )
}
