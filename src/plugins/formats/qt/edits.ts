// Puts a translation into a message, in lupdate's layout.
import type { XmlElement } from '@rgrove/parse-xml'
import type { Rewrite } from '../keyed/syntax.js'
import { breakBefore, elementsOf, innerOf, setAttribute, setContent } from '../keyed/xml.js'
import type { Edit } from '../splice.js'
import { readText, shorterVariantsIn, spellText } from './text.js'
import type { QtNode } from './tree.js'

const STEP = '    '
/** What lupdate notes of the message that it took a guess from. */
const GUESS_NOTES = ['oldsource', 'oldcomment']

export function messageEdits(rewrite: Rewrite<QtNode>): Edit[] {
  const { entry, model, file, forms, keepDraft, shift } = rewrite
  const { element, message } = entry.node ?? {}
  const isPlural = model.node?.message?.isPlural
  if (!element || !message) return []

  const parts = elementsOf(element)
  const last = message.translation ?? parts.at(-1)
  const lineBreak = last ? shift(breakBefore(file, last)) : ''
  const isCopy = entry === model

  const content = isPlural ? spellForms(forms, lineBreak) : spellText(rewrite.text)
  const type = rewrite.draft || !forms.every(Boolean) ? ' type="unfinished"' : ''
  const translation = `<translation${type}>${content}</translation>`

  // The archive gets only the full text of several length variants.
  const earlier = [...(keepDraft ? message.texts : []), ...shorterVariantsIn(message.translation)]
  const draft = isCopy ? '' : earlier.filter(Boolean).join(' / ')
  const comment = parts.find(({ name }) => name === 'translatorcomment')
  const newComment =
    draft && !comment ? `<translatorcomment>Draft: ${spellText(draft)}</translatorcomment>${lineBreak}` : ''
  // A copy may come from another language's file, whose translator's comments are not about this one.
  const outdated = parts.filter((part) => GUESS_NOTES.includes(part.name) || (isCopy && part === comment))

  return [
    ...(isPlural === message.isPlural ? [] : [setAttribute(file, element, 'numerus', isPlural ? 'yes' : undefined)]),
    ...outdated.map((part) => removal(file, part)),
    ...(draft && comment ? [setContent(file, comment, spellText(`${readText(comment)}\nDraft: ${draft}`))] : []),
    message.translation
      ? { start: message.translation.start, end: message.translation.end, text: newComment + translation }
      : appended(file, element, lineBreak + translation),
  ]
}

function spellForms(forms: readonly string[], lineBreak: string): string {
  const before = lineBreak && lineBreak + STEP
  return forms.map((text) => `${before}<numerusform>${spellText(text)}</numerusform>`).join('') + lineBreak
}

function removal(file: string, element: XmlElement): Edit {
  return { start: element.start - breakBefore(file, element).length, end: element.end, text: '' }
}

function appended(file: string, element: XmlElement, text: string): Edit {
  const end = elementsOf(element).at(-1)?.end ?? innerOf(file, element)?.start
  return end === undefined ? setContent(file, element, text) : { start: end, end, text }
}
