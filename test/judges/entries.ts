// The messages of a catalog with their lines, by which a finding of `check` is traced to its message.
import { parse } from 'dot-properties'
import { visit as visitJson } from 'jsonc-parser'
import { isPair, LineCounter, parseDocument, visit as visitYaml } from 'yaml'
import { gettextEntries, readText } from './consumers/read.js'

/** Goes before each form of a plural, in the text of an entry. */
export const PLURAL = '\x01'

export interface Located {
  key: string
  text: string
  line: number
  /** Where the file holds the source too. */
  source?: string
}

export function jsonEntries(file: string) {
  const entries: Located[] = []

  visitJson(readText(file), {
    onLiteralValue(text, _offset, _length, line, _column, path) {
      if (typeof text === 'string') entries.push({ key: path().join('.'), text, line: line + 1 })
    },
  })
  return lastOfEachKey(entries)
}

/** `skipped` is the number of outer keys to leave out, such as Rails's locale. */
export function yamlEntries(file: string, skipped = 0) {
  const lineCounter = new LineCounter()
  const entries: Located[] = []

  visitYaml(parseDocument(readText(file), { lineCounter, uniqueKeys: false }), {
    Scalar(place, { value, range }, path) {
      if (place !== 'value' || typeof value !== 'string') return

      const keys = path.filter(isPair).map(({ key }) => String(key))
      entries.push({ key: keys.slice(skipped).join('.'), text: value, line: lineCounter.linePos(range![0]).line })
    },
  })
  return lastOfEachKey(entries)
}

function lastOfEachKey(entries: Located[]) {
  return [...new Map(entries.map((entry) => [entry.key, entry])).values()].sort((a, b) => a.line - b.line)
}

/** An entry for each match that `entryOf` makes one of. */
export function matchedEntries(
  file: string,
  pattern: RegExp,
  entryOf: (match: string[]) => Omit<Located, 'line'> | undefined,
) {
  const text = readText(file).replaceAll('\r', '')
  let [line, offset] = [1, 0]

  return [...text.matchAll(pattern)].flatMap((match): Located[] => {
    line += text.slice(offset, match.index).split('\n').length - 1
    offset = match.index

    const entry = entryOf(match)
    return entry ? [{ ...entry, line }] : []
  })
}

export const propertiesEntries = (file: string) =>
  matchedEntries(file, /^[^#!\s](?:.*\\\n)*.*/gm, ([lines]) => {
    const [key, text] = Object.entries(parse(lines!))[0]!
    return { key, text: String(text) }
  })

/** Reads arrays as Laravel's own are laid out: an entry a line, and four spaces a level. */
export function phpEntries(file: string) {
  const path: string[] = []

  return matchedEntries(file, /^( +)'([^']+)' *=> *(?:\[|['"](.*)['"],)/gm, ([, indent = '', key = '', text]) => {
    path.splice(indent.length / 4 - 1, path.length, key)
    return text === undefined ? undefined : { key: path.join('.'), text }
  })
}

/** A fuzzy or unfinished entry has no text, since it is never shown. */
export const poEntries = (file: string) =>
  matchedEntries(file, /(?:.+\n?)+/g, ([block]) => {
    const [entry] = gettextEntries(block!)
    if (!entry) return undefined

    const { key, msgid, msgid_plural, msgstr, comments } = entry
    const isShown = msgstr.some(Boolean) && !comments?.flag?.includes('fuzzy')
    return {
      key,
      text: isShown ? msgstr.join(PLURAL) : '',
      source: msgid_plural ? PLURAL + msgid + PLURAL + msgid_plural : msgid,
    }
  })

const CATEGORY = /[._](zero|one|two|few|many|other)$/

/** Makes one message of `key_one` and `key_other`, or of `key.one` and `key.other`. */
export function joinPlurals(entries: Located[]) {
  const plurals = new Set(
    entries.filter(({ key }) => /[._]other$/.test(key)).map(({ key }) => key.replace(CATEGORY, '')),
  )
  const messages = new Map<string, Located>()

  for (const entry of entries) {
    const key = entry.key.replace(CATEGORY, '')
    if (key === entry.key || !plurals.has(key)) {
      messages.set(entry.key, entry)
      continue
    }

    const plural = messages.get(key) ?? { key, text: '', line: entry.line }
    messages.set(key, { ...plural, text: plural.text + PLURAL + entry.text })
  }
  return [...messages.values()]
}
