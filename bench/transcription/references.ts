// Recordings with references, and how close a transcript comes to them. docs/whisper.md describes the format.
import { readdirSync, readFileSync } from 'node:fs'
import { parse, resolve } from 'node:path'
import { diffArrays } from 'diff'
import { wordDistance } from '../../test/support/speech.js'

export interface Reference {
  name: string
  path: string
  seconds: number
  languages: string[]
  utterances: { text: string; words?: [text: string, start: number, end: number][] }[]
}

export interface Heard {
  turns: { text: string; words?: { text: string; startMs: number; endMs: number }[] | null }[]
}

/** References and engines differ in these by habit, not by hearing. */
const FILLERS = new Set(['er', 'hmm', 'uh', 'um'])

export function readReferences(folder: string): Reference[] {
  const names = readdirSync(folder).filter((name) => name.endsWith('.ref.json'))

  return names.sort().map((name) => {
    const { file, ...reference } = JSON.parse(readFileSync(resolve(folder, name), 'utf8'))
    return { ...reference, name: parse(file).name, path: resolve(folder, file) }
  })
}

export function spokenWords({ utterances }: Reference) {
  return utterances.flatMap(({ text }) => comparableWords(text))
}

/** Words changed, missing or added. */
export function wordErrors(reference: Reference, { turns }: Heard) {
  return wordDistance(
    spokenWords(reference),
    turns.flatMap(({ text }) => comparableWords(text)),
  )
}

/** In seconds, for the start and the end of each word that was heard right and has times in the reference. */
export function wordTimeErrors({ utterances }: Reference, { turns }: Heard) {
  const keyOf = (text: string) => comparableWords(text).join(' ')
  const spoken = utterances.flatMap(({ words = [] }) => words)
  const heard = turns.flatMap(({ words }) => words ?? [])
  const changes = diffArrays(
    spoken.map(([text]) => keyOf(text)),
    heard.map(({ text }) => keyOf(text)),
  )

  return changes.flatMap(({ count, added, removed }) => {
    const expected = added ? [] : spoken.splice(0, count)
    const found = removed ? [] : heard.splice(0, count)
    if (added || removed) return []

    return found.flatMap(({ startMs, endMs }, index) => {
      const [, start, end] = expected[index]!
      return [Math.abs(startMs / 1000 - start), Math.abs(endMs / 1000 - end)]
    })
  })
}

function comparableWords(text: string) {
  const plain = text
    .normalize('NFD')
    .replace(/[\p{M}'’]/gu, '')
    .toLowerCase()
    .replace(/\balright\b/g, 'all right')
    .replace(/\bgonna\b/g, 'going to')

  return (plain.match(/[\p{L}\p{N}]+/gu) ?? []).filter((word) => !FILLERS.has(word))
}
