// What a translator must be told about the inside of a source text.
import { type Form, isChoice, type MessagePart, type Span } from '../../contracts/index.js'
import { findTags } from '../../translator/checks/markup.js'
import { readSource, type UnitSyntax } from '../../translator/messages/unit-syntax.js'

export interface SourceOutline {
  /** In order, without overlap. */
  placeholders: Span[]
  /** The plural forms that the locale needs inside the text, as in ICU's messages. */
  notes: string[]
}

export function outlineSource(syntax: UnitSyntax, form: Form, locale: string): SourceOutline {
  const { parts } = readSource(syntax, form, locale)
  return { placeholders: placeholdersOf(parts, form), notes: [...new Set(pluralNotes(parts, syntax, locale))] }
}

/** Such as "few (for 2, 3, 22)". */
export function describePluralForm(label: string, numbers: string | undefined): string {
  return numbers ? `${label} (for ${numbers.replace(/,(?! )/g, ', ')})` : label
}

/** Those inside a plural or a select stay text, since a translator may have to add branches that repeat them. */
function placeholdersOf(parts: readonly MessagePart[], { text, masks = [] }: Form): Span[] {
  // A tag whose attributes hold prose is to be translated.
  const tags = parts.some(isChoice) ? [] : findTags(text).filter((tag) => !tag.text.includes('="…"'))
  const spans: Span[] = []

  for (const { start, end } of [...masks, ...tags, ...locate(parts, text)]) {
    if (spans.every((span) => end <= span.start || start >= span.end)) spans.push({ start, end })
  }
  return spans.sort((a, b) => a.start - b.start)
}

/** Where the placeholders before the first choice stand in the text. */
function locate(parts: readonly MessagePart[], text: string): Span[] {
  const spans: Span[] = []
  let offset = 0

  for (const part of parts) {
    if (isChoice(part)) break

    const spelling = typeof part === 'string' ? part : part.spelling
    // Words have lost their escapes, so they may not be found.
    const start = text.indexOf(spelling, offset)
    if (start < 0) continue

    offset = start + spelling.length
    if (typeof part !== 'string' && spelling) spans.push({ start, end: offset })
  }
  return spans
}

function pluralNotes(parts: readonly MessagePart[], syntax: UnitSyntax, locale: string): string[] {
  return parts.filter(isChoice).flatMap((choice) => {
    const inner = choice.branches.flatMap((branch) => pluralNotes(branch.parts, syntax, locale))
    const needed = choice.type === 'select' ? undefined : syntax.syntax.branchesFor?.(choice, locale)
    if (!needed) return inner

    const forms = needed.map(({ key, plural }, index) => describePluralForm(key || `form ${index + 1}`, plural))
    return [`The plural inside this text needs these forms: ${forms.join('; ')}.`, ...inner]
  })
}
