// Keeps what is typed in the browser until it is saved.
import { useMemo, useReducer } from 'preact/hooks'
import { projectName } from '../service/connection.js'

/** Another project may be served on this port tomorrow. */
const storageKey = (name: string): string => `draft ${projectName()} ${name}`

/** This tab's own draft comes first. The shared copy is for a tab that has been closed. */
export function readDraft<Draft>(name: string): Draft | undefined {
  const stored = sessionStorage.getItem(storageKey(name)) ?? localStorage.getItem(storageKey(name))
  return stored === null ? undefined : JSON.parse(stored)
}

/** All whose names begin so. */
export function readDrafts<Draft>(prefix: string): Draft[] {
  const keys = Object.keys({ ...localStorage, ...sessionStorage }).filter((key) => key.startsWith(storageKey(prefix)))
  return keys.flatMap((key) => readDraft<Draft>(key.slice(storageKey('').length)) ?? [])
}

export function writeDraft(name: string, draft: unknown): void {
  const key = storageKey(name)

  if (draft !== undefined) {
    for (const storage of [sessionStorage, localStorage]) storage.setItem(key, JSON.stringify(draft))
    return
  }

  // The shared copy stays if another tab has typed since.
  const own = sessionStorage.getItem(key)
  if (own === null || own === localStorage.getItem(key)) localStorage.removeItem(key)
  sessionStorage.removeItem(key)
}

/** Like `useState`, but it outlives a reload. Set it to undefined when it is saved or discarded. */
export function useDraft<Draft>(name: string): [Draft | undefined, (draft: Draft | undefined) => void] {
  const held = useMemo(() => ({ draft: readDraft<Draft>(name) }), [name])
  const [, render] = useReducer<number, void>((renders) => renders + 1, 0)

  function setDraft(draft: Draft | undefined): void {
    held.draft = draft
    writeDraft(name, draft)
    render()
  }

  return [held.draft, setDraft]
}
