import { frameOf, indentOf, layOut, pieceOf, stepOf, type WrittenChild } from '../keyed/spacing.js'
import type { JsonEntry } from './tree.js'

/** New members for an object: JSON text for a value, a patch for an object, or null to remove one. */
export type Patch = Map<string, Patch | string | null>

export function setInPatch(patch: Patch, [key, ...rest]: readonly string[], value: string | null): void {
  if (key === undefined) return
  if (rest.length === 0) return void patch.set(key, value)

  const held = patch.get(key)
  const inner: Patch = held instanceof Map ? held : new Map()
  patch.set(key, inner)
  setInPatch(inner, rest, value)
}

/** Xcode puts `zh-Hant` before `zh-HK`. */
const precedes = (a: string, b: string): boolean => a.toLowerCase() < b.toLowerCase()

/** How a file lays out its objects. */
export interface JsonStyle {
  step: string | undefined
  colon: string
}

export function styleOf(text: string): JsonStyle {
  return { step: stepOf(text), colon: /"( ?: ?)/.exec(text)?.[1] ?? ': ' }
}

/** The new text of a member, from the comments above it to its end. A new key in it goes where it sorts. */
export function patchedMember(
  { text, entry: member }: { text: string; entry: JsonEntry },
  patch: Patch,
  { step, colon }: JsonStyle,
  memberIndent: string,
): string {
  const lineAt = (indent: string): string => (step ? `\n${indent}` : '')

  function spellMembers(members: Patch, indent: string): { key: string; body: string }[] {
    return [...members]
      .sort(([a], [b]) => (precedes(a, b) ? -1 : 1))
      .flatMap(([key, value]) =>
        value === null ? [] : [{ key, body: JSON.stringify(key) + colon + spell(value, indent) }],
      )
  }

  function spell(value: Patch | string, indent: string): string {
    if (typeof value === 'string') return value

    const deeper = indent + (step ?? '')
    return `{${spellMembers(value, deeper)
      .map(({ body }) => lineAt(deeper) + body)
      .join(',')}${lineAt(indent)}}`
  }

  function patchMember(entry: JsonEntry, value: Patch | string | undefined, indent: string): string {
    const { lead = entry.start, end, value: old = entry } = entry
    if (value === undefined) return text.slice(lead, end)

    const isEdited = value instanceof Map && entry.children?.length && !entry.list
    return text.slice(lead, old.start) + (isEdited ? patchObject(entry, value, indent) : spell(value, indent))
  }

  function patchObject(object: JsonEntry, members: Patch, outerIndent: string): string {
    const siblings = object.children ?? []
    const indent = indentOf(text, object) ?? outerIndent
    const present = new Set(siblings.map(({ key }) => key))
    const added = spellMembers(new Map([...members].filter(([key]) => !present.has(key))), indent)
    const pieces: WrittenChild[] = []

    for (const [index, entry] of siblings.entries()) {
      while (added[0] && precedes(added[0].key, entry.key)) pieces.push({ body: added.shift()?.body })

      const value = members.get(entry.key)
      pieces.push(pieceOf(text, siblings, index, value === null ? undefined : patchMember(entry, value, indent)))
    }
    return `{${layOut([...pieces, ...added], frameOf(text, object))}}`
  }

  return patchMember(member, patch, memberIndent)
}
