// What every syntax needs to cut a text into parts, and to put them together again.
import {
  type Fault,
  isChoice,
  joinText,
  type MessagePart,
  type ParsedMessage,
  type Placeholder,
} from '../../../runtime/contracts/index.js'

type Found = MessagePart | Fault

export function isCountName(name: string): boolean {
  return /^\W*(n|num|number|count|counter|smart_count)$/i.test(name)
}

export function variable(spelling: string, id: string, more?: Partial<Placeholder>): Placeholder {
  const placeholder: Placeholder = { kind: 'variable', spelling, id, counts: isCountName(id) }
  return Object.assign(placeholder, more)
}

export function reference(spelling: string, id = spelling): Placeholder {
  return { kind: 'reference', spelling, id, masked: true }
}

/** Text between two ends of markup. */
export function wrapped(open: string, inner: readonly Found[], close: string, id = open + close): Found[] {
  return [
    { kind: 'markup', spelling: open, id, side: 'open', masked: true },
    ...inner,
    { kind: 'markup', spelling: close, id, side: 'close', masked: true },
  ]
}

export function syntaxError(reason: string): Fault {
  return { check: 'syntax', severity: 'error', reason }
}

export function warning(check: string, reason: string): Fault {
  return { check, severity: 'warning', reason }
}

/** The text between the matches of a pattern that has the `g` flag, and what `read` makes of each match. */
export function scan(text: string, pattern: RegExp, read: (match: RegExpExecArray) => Found | Found[]): Found[] {
  const found: Found[] = []
  let offset = 0

  // `matchAll` would copy the pattern for each text, which takes longer than most scans.
  for (let match = matchFrom(pattern, text, 0); match; match = matchFrom(pattern, text, offset)) {
    const own = read(match)
    found.push(text.slice(offset, match.index))

    if (Array.isArray(own)) found.push(...own)
    else found.push(own)
    offset = match.index + match[0].length
  }
  found.push(text.slice(offset))
  return found
}

function matchFrom(pattern: RegExp, text: string, offset: number): RegExpExecArray | null {
  pattern.lastIndex = offset
  let match = pattern.exec(text)

  // A plugin's own pattern may match the empty text.
  while (match?.[0] === '') {
    pattern.lastIndex = match.index + String.fromCodePoint(text.codePointAt(match.index) ?? 0).length
    match = pattern.exec(text)
  }
  return match
}

export function messageOf(found: readonly Found[]): Required<ParsedMessage> {
  const parts: MessagePart[] = []
  const faults: Fault[] = []

  for (const part of found) {
    if (typeof part !== 'string' && 'severity' in part) faults.push(part)
    else parts.push(part)
  }
  return { parts: joinText(parts), faults }
}

/** Prints parts that hold no choice. `escapeText` is told which part follows the text. */
export function spell(
  parts: readonly MessagePart[],
  escapeText: (text: string, next: MessagePart | undefined) => string = (text) => text,
): string {
  return parts
    .map((part, index) => {
      if (typeof part === 'string') return escapeText(part, parts[index + 1])
      return isChoice(part) ? '' : part.spelling
    })
    .join('')
}

/** Gives positional variables their numbers when a translation has moved or dropped one. Their ids count from `first`. */
export function withNumbersIfMoved(parts: readonly MessagePart[], first: number): readonly MessagePart[] {
  const isPositional = (part: MessagePart): part is Placeholder =>
    typeof part !== 'string' && !isChoice(part) && part.positional === true

  let next = first
  const isInPlace = ({ id, spelling, numbered }: Placeholder): boolean => {
    // Each star of a printf directive takes the argument before its value.
    if (spelling.startsWith('%')) next += spelling.split('*').length - 1
    return id === String(next++) && spelling !== numbered
  }

  if (parts.filter(isPositional).every(isInPlace)) return parts
  return parts.map((part) => (isPositional(part) ? { ...part, spelling: part.numbered ?? part.spelling } : part))
}
