// Reads and prints one unit's texts with its syntax. The syntax sees neither the format's masks nor the project's
// own variables: a marker stands for each.
import {
  type Fault,
  type Form,
  isChoice,
  joinText,
  type MessageContext,
  type MessagePart,
  type Placeholder,
  type Syntax,
  type SyntaxEntry,
  type Unit,
} from '../../contracts/index.js'

export interface UnitSyntax {
  name: string
  syntax: Syntax
  /** Finds what looks like a variable in text that the syntax takes for words. */
  general: Syntax
  /** The project's own variables. */
  patterns: readonly RegExp[]
  variables?: Unit['variables']
  escaping?: Unit['escaping']
}

/** A text that has been parsed, and the way back. */
export interface ReadMessage {
  parts: readonly MessagePart[]
  faults: readonly Fault[]
  /** The text for the file, or why the library would read something else from it. */
  print(parts: readonly MessagePart[]): string | Fault
}

const PLAIN: Syntax = { parse: (text) => ({ parts: [text] }), print: (parts) => parts.join('') }

/** For text that no library reads. */
export const PLAIN_TEXT: UnitSyntax = { name: 'plain', syntax: PLAIN, general: PLAIN, patterns: [] }

/** The syntax for messages of an unknown library. */
export function generalAmong(entries: readonly SyntaxEntry[]): SyntaxEntry {
  const entry = entries.findLast(({ general }) => general)
  if (!entry) throw new Error('No plugin has a general syntax.')
  return entry
}

/** For a transcript: nothing in it is escaped, but what looks like a variable must come back as it is. */
export async function loadProseSyntax(entries: readonly SyntaxEntry[]): Promise<UnitSyntax> {
  return { ...PLAIN_TEXT, general: await generalAmong(entries).load() }
}

/** Between two noncharacters. */
const MARKER = /\uFDD0(\d+)\uFDD1/g
const markerFor = (index: number): string => `\uFDD0${index}\uFDD1`

/** Most texts hold no character that a syntax could give a meaning, and need not be shown to one. */
export function isOnlyWords(text: string): boolean {
  return !/[^\p{L}\p{M}\p{N} .,!?…。、，]/u.test(text)
}

/** Reads a form's own text, with its masks. */
export function readSource(unit: UnitSyntax, form: Form, locale: string): ReadMessage {
  if (form.masks?.length || unit.patterns.length > 0 || !isOnlyWords(form.text)) return readMasked(unit, form, locale)

  const print: ReadMessage['print'] = (parts) => {
    const [text = ''] = parts
    const isPlain = parts.length === 1 && typeof text === 'string' && isOnlyWords(text)
    return isPlain ? text : readMasked(unit, form, locale).print(parts)
  }
  return { parts: [form.text], faults: [], print }
}

function readMasked(unit: UnitSyntax, form: Form, locale: string): ReadMessage {
  const hidden: Placeholder[] = []
  let text = ''
  let offset = 0

  for (const { start, end, side } of form.masks ?? []) {
    const spelling = form.text.slice(start, end)
    text += form.text.slice(offset, start) + markerFor(hidden.length)
    hidden.push({ kind: 'markup', spelling, id: spelling, side, masked: true })
    offset = end
  }

  const source = withEscapes(unit, hideVariables(text + form.text.slice(offset), unit, hidden))
  return read(source, unit, hidden, contextOf(unit, form, source, locale))
}

/** Reads a translation of a form, or another wording of it. `escaped` is the text with the format's escapes left in. */
export function readText(unit: UnitSyntax, form: Form, locale: string, text: string, escaped?: string): ReadMessage {
  const hidden: Placeholder[] = []
  const own = (unit.escaping && escaped) || withEscapes(unit, text)

  return read(hideVariables(own, unit, hidden), unit, hidden, contextOf(unit, form, sourceOf(unit, form), locale))
}

/** Whether the library would be given these forms, and could read them. */
export function fits(unit: UnitSyntax, forms: readonly Form[], locale: string): boolean {
  const contexts = forms.map((form) => contextOf(unit, form, sourceOf(unit, form), locale))
  const isAccepted = (context: MessageContext): boolean => unit.syntax.accepts?.(context) ?? true
  const isValid = (context: MessageContext): boolean =>
    !unit.syntax.parse(context.source, context).faults?.some(({ severity }) => severity === 'error')

  return contexts.some(isAccepted) && contexts.every(isValid)
}

/** The text, cut at whatever looks like a variable of any library. */
export function findLookalikes({ general, variables }: UnitSyntax, text: string): readonly MessagePart[] {
  const off = (rule: string | undefined): 'off' | undefined => (rule === 'off' ? rule : undefined)
  const guessed = { printf: off(variables?.printf), braces: off(variables?.braces) }

  return general.parse(text, { source: text, locale: '', variables: guessed }).parts
}

function contextOf({ variables }: UnitSyntax, form: Form, source: string, locale: string): MessageContext {
  return { source, locale, variables, isPluralForm: form.plural !== undefined }
}

function sourceOf(unit: UnitSyntax, { text }: Form): string {
  return withEscapes(unit, hideVariables(text, unit, []))
}

function withEscapes({ escaping }: UnitSyntax, text: string): string {
  return escaping ? escaping.add(text) : text
}

function hideVariables(text: string, { patterns }: UnitSyntax, hidden: Placeholder[]): string {
  if (patterns.length === 0) return text

  const hide = (spelling: string): string =>
    spelling && markerFor(hidden.push({ kind: 'variable', spelling, id: spelling }) - 1)

  // Every second piece is the number in a marker.
  const hideMatches = (own: string, pattern: RegExp): string =>
    own
      .split(MARKER)
      .map((piece, index) => (index % 2 === 0 ? piece.replace(pattern, hide) : markerFor(Number(piece))))
      .join('')

  return patterns.reduce(hideMatches, text)
}

function read(text: string, unit: UnitSyntax, hidden: readonly Placeholder[], context: MessageContext): ReadMessage {
  const { syntax, general, escaping } = unit
  const { parts, faults = [] } = syntax.parse(text, context)

  // Text that looks like a variable is kept as it is, in case the program fills it in by other means.
  const withLiterals = (own: string): readonly MessagePart[] =>
    syntax === general || isOnlyWords(own)
      ? [own]
      : findLookalikes(unit, own).map((part) =>
          typeof part === 'string' || isChoice(part) ? part : { kind: 'literal', spelling: part.spelling, id: part.id },
        )

  const reveal = (part: string | Placeholder): readonly MessagePart[] => {
    if (typeof part !== 'string') return [part.spelling.includes('\uFDD0') ? { ...part, masked: true } : part]
    if (hidden.length === 0) return withLiterals(part)

    return part.split(MARKER).flatMap((piece, at) => (at % 2 ? (hidden[Number(piece)] ?? '') : withLiterals(piece)))
  }

  function print(translated: readonly MessagePart[]): string | Fault {
    const indexes = new Map(hidden.map((placeholder, index) => [placeholder, index]))
    const wanted = mapParts(translated, (part) => {
      if (typeof part === 'string') return [part]

      const index = indexes.get(part)
      return [index === undefined ? (part.kind === 'literal' ? part.spelling : part) : markerFor(index)]
    })

    const printed = syntax.print(wanted, context)
    const fault = misreading(wanted, printed, syntax, context)
    if (fault) return fault

    const unescaped = escaping ? escaping.remove(printed) : printed
    return hidden.length === 0
      ? unescaped
      : unescaped.replace(MARKER, (marker, index) => hidden[index]?.spelling ?? marker)
  }

  return { parts: mapParts(parts, reveal), faults, print }
}

function mapParts(
  parts: readonly MessagePart[],
  change: (part: string | Placeholder) => readonly MessagePart[],
): MessagePart[] {
  const changed: MessagePart[] = []

  for (const part of parts) {
    if (isChoice(part)) {
      const branches = part.branches.map((branch) => ({ ...branch, parts: mapParts(branch.parts, change) }))
      changed.push({ ...part, branches })
    } else {
      for (const own of change(part)) changed.push(own)
    }
  }
  return joinText(changed)
}

/** The placeholders and branches, in their order. */
function outlineOf(parts: readonly MessagePart[], outline: string[] = []): string[] {
  for (const part of parts) {
    if (typeof part === 'string' || part.kind === 'literal') continue
    if (!isChoice(part)) outline.push(part.id)

    for (const [index, { key, parts: own }] of isChoice(part) ? part.branches.entries() : []) {
      // A lone form that goes by its place is written as no choice at all.
      if (key || index > 0) outline.push(key)
      outlineOf(own, outline)
    }
  }
  return outline
}

function misreading(
  wanted: readonly MessagePart[],
  printed: string,
  syntax: Syntax,
  context: MessageContext,
): Fault | undefined {
  const { parts, faults } = syntax.parse(printed, context)
  const error = faults?.find(({ severity }) => severity === 'error')
  if (error) return error

  const [before, after] = [outlineOf(wanted), outlineOf(parts)]
  if (before.join('\0') === after.join('\0')) return undefined

  const reason =
    before.toSorted().join('\0') === after.toSorted().join('\0')
      ? 'these variables must keep their order'
      : 'it holds characters that would be read as a variable or as syntax'
  return { check: 'syntax', severity: 'error', reason }
}
