import type { Form, Span, VariableSyntax } from '../contracts/index.js'
import { parseBranching, syntaxSpans, withCategoriesOf } from './checks/icu.js'
import { findEntities, findTags, findUrls } from './checks/markup.js'
import { findDirectives, findVariables, syntaxOf } from './checks/variables.js'

/** A form as the model sees it: trimmed, masked, and with the target's plural categories. */
export interface PreparedForm {
  form: Form
  text: string
  syntax: VariableSyntax
  /** Turns an accepted reply into the text for the file. */
  restore(reply: string): string
}

export function toSegment(form: Form, variables: VariableSyntax | undefined, locale: string): PreparedForm {
  const { masked, unmask } = mask(form)
  const text = masked.trim()
  const leading = masked.slice(0, masked.length - masked.trimStart().length)
  const trailing = masked.slice(masked.trimEnd().length)

  return {
    form,
    text: withCategoriesOf(locale, text),
    syntax: syntaxOf(text, variables),
    restore: (reply) => unmask(leading + reply.trim() + trailing),
  }
}

/** Masks are tags, which models copy well and which the markup check already counts. */
function mask({ text, masks = [] }: Form): { masked: string; unmask(reply: string): string } {
  if (masks.length === 0) return { masked: text, unmask: (reply) => reply }

  // Longer than any such name that the text has of its own.
  const taken = text.match(/(?<=<\/?)mx*/g) ?? []
  const prefix = taken.reduce((longest, name) => (name.length < longest.length ? longest : `${name}x`), 'm')

  const hidden = new Map<string, string>()
  const open: number[] = []
  let count = 0
  let masked = ''
  let offset = 0

  for (const { start, end, side } of masks) {
    const number = (side === 'close' ? open.pop() : undefined) ?? ++count
    if (side === 'open') open.push(number)

    const tag = `<${side === 'close' ? '/' : ''}${prefix}${number}${side ? '' : '/'}>`
    hidden.set(tag, text.slice(start, end))
    masked += text.slice(offset, start) + tag
    offset = end
  }

  const anyTag = new RegExp(`</?${prefix}\\d+\\s*/?>`, 'g')
  return {
    masked: masked + text.slice(offset),
    unmask: (reply) => reply.replace(anyTag, (tag) => hidden.get(tag.replace(/\s/g, '')) ?? tag),
  }
}

/** The parts of a segment that must come back unchanged, in order and without overlap. */
export function spansToKeep({ text, syntax }: PreparedForm, terms: readonly Span[]): Span[] {
  const icu = parseBranching(text)
  const spans = [
    ...(icu ? syntaxSpans(icu, text.length) : findDirectives(text)),
    ...findVariables(text, icu ? { ...syntax, braces: 'off' } : syntax),
    ...findTags(text),
    ...findUrls(text),
    ...findEntities(text),
    ...terms,
  ]

  const merged: Span[] = []
  for (const { start, end } of spans.sort((a, b) => a.start - b.start)) {
    const last = merged.at(-1)
    if (last && start < last.end) last.end = Math.max(last.end, end)
    else merged.push({ start, end })
  }
  return merged
}
