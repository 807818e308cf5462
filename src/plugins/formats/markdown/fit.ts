// Makes a translation parse to its source's structure, or says why it cannot.
import { DragomanError, type Form, type Mask } from '../../../runtime/contracts/index.js'
import { occurrencesOf } from '../patterns.js'
import { applyEdits } from '../splice.js'
import { markupWithoutValues } from './attributes.js'
import { stretchesOpenedIn } from './directives.js'
import { escapeLineStarts, escapePipes, holdingEmphasis } from './escapes.js'
import { parsePage } from './parse.js'
import type { Flavour } from './tree.js'

/** The least markup to put around a text so that it parses in each role. */
const SURROUNDINGS: Record<string, [before: string, after: string]> = {
  text: ['', ''],
  heading: ['# ', ''],
  cell: ['| ', ' |\n|-|'],
  title: [':::note[', ']'],
  html: ['<div>', '</div>'],
  file: [':::file-tree\n- ', '\n:::'],
}
const ONE_LINE_ROLES = new Set(['heading', 'cell', 'title'])
/** One line without a character that means anything in any role. */
const PLAIN = /^(?!import |export )[⟦¿¡“„«「]?\p{L}(?:(?!www\.)[^\p{Cc}#$&*:<>@[-`{-~\uE000]|:(?= |$))*$/iu
const BARE_URL = /^(?:https?:\/\/|www\.|[\w.+-]+@)/
const EMPHASIS = /^[*_~]+$/

function markupOf(text: string, masks: readonly Mask[] = []): string[] {
  return masks.map(({ start, end }) => text.slice(start, end))
}

/** Links and emphasis may change places in a translation. The tags of a template's branches may not. */
function signatureOf(text: string, masks: readonly Mask[] = []): string {
  const pieces = markupWithoutValues(text, masks)
  return JSON.stringify([pieces.toSorted(), pieces.filter((piece) => piece.startsWith('{%'))]).replace(/\s+|\\n/g, '')
}

function tidy(text: string, role: string): string {
  const lines = text
    .split(/[\r\n]/)
    .map((line) => line.trimStart())
    .filter(Boolean)
  if (!ONE_LINE_ROLES.has(role)) return lines.join('\n').trim()

  const line = lines.map((each) => each.trimEnd()).join(' ')
  return role === 'cell' ? escapePipes(line) : line
}

/** A bare URL runs on to the next space, and takes any letters before it with it. */
function setOffUrls(text: string, markup: readonly string[]): string {
  const urls = markup.filter((piece) => BARE_URL.test(piece))

  const spaces = occurrencesOf(text, urls).flatMap(({ start, end }) => {
    const before = text[start - 1] ?? ' '
    if (/[`(<"]/.test(before) && /[`)>"]/.test(text[end] ?? '')) return []

    const isStarted = /[\s(*_~[]/.test(before)
    const isEnded = /^[.,:;!?*_~)\]]*(?:\s|$|<)/.test(text.slice(end, end + 12))
    return [...(isStarted ? [] : [start]), ...(isEnded ? [] : [end])].map((at) => ({ start: at, end: at, text: ' ' }))
  })
  return applyEdits(text, spaces)
}

function withLayoutFixed(text: string, form: Form, role: string): string {
  const markup = markupOf(form.text, form.masks)
  const spaced = setOffUrls(text, markup)
  const hidden = markup.filter((piece) => /[*_~]/.test(piece) && !EMPHASIS.test(piece))
  const blanks = occurrencesOf(spaced, hidden).map(({ start, end }) => ({ start, end, text: '%'.repeat(end - start) }))

  const held = markup.some((piece) => EMPHASIS.test(piece))
    ? applyEdits(spaced, holdingEmphasis(spaced, applyEdits(spaced, blanks)))
    : spaced
  // Tildes that mean "about" or "to" would strike out what lies between them.
  const plain = markup.some((piece) => piece.includes('~')) ? held : held.replace(/(?<!\\)~/g, '\\~')

  return role === 'text' ? escapeLineStarts(plain) : plain
}

function problemOf(text: string, form: Form, role: string, flavour: Flavour): string | undefined {
  const [before, after] = SURROUNDINGS[role] ?? ['', '']
  const labels = markupOf(form.text, form.masks).flatMap(
    (piece) => /\[([^[\]]+)\](?:\[\])?(?:\{[^{}]*\})?$/.exec(piece)?.[1] ?? [],
  )
  const snippet = `***\n\n${before}${text}${after}\n\n${labels.map((label) => `[${label}]: x\n\n`).join('')}`
  const start = snippet.indexOf('\n') + 2 + before.length

  try {
    const slots = parsePage(snippet, '', flavour).blocks.flatMap((block) => block.slots)
    const slot = slots.find((each) => each.start === start && each.end === start + text.length)
    if (slot?.masks === undefined || (slot.heading?.pins.length ?? 0) > 0 || parsedAsOther(slot.role, role)) {
      return 'it would not stay one block of the page; add no Markdown, HTML or code fence of your own'
    }
    if (signatureOf(slot.text, slot.masks) === signatureOf(form.text, form.masks)) return undefined

    return 'its formatting would differ from that of the source; keep each tag around its words, and add no Markdown'
  } catch (error) {
    if (error instanceof DragomanError) return `it would not be valid: ${error.message.replace(/\.$/, '')}`
    throw error
  }
}

function parsedAsOther(found: string, role: string): boolean {
  return found !== role && found !== 'verbatim'
}

/** Why a translation cannot stand for a form, even with the escapes that `fit` adds. */
export function whyUnfit(translation: string, form: Form, role: string, flavour: Flavour): string | undefined {
  const text = tidy(translation, role)
  if (!form.masks?.length && PLAIN.test(text)) return undefined
  if (/[\0\uE000]/.test(text)) return 'it holds a control character'

  // Alone it may parse well, and still swallow the blocks that follow it on the page.
  const opened = role === 'text' ? stretchesOpenedIn(text, flavour.mdx) : []
  const inSource = opened.length > 0 ? stretchesOpenedIn(form.text, flavour.mdx) : []
  if (opened.some((stretch) => !inSource.includes(stretch))) {
    return 'a line of it opens maths, a comment or a template tag, and does not close it'
  }

  const problem = problemOf(text, form, role, flavour)
  const fixed = problem === undefined ? text : withLayoutFixed(text, form, role)

  return fixed !== text && problemOf(fixed, form, role, flavour) === undefined ? undefined : problem
}

/** A translation with the escapes that it needs, and without the indentation of further lines. */
export function fit(translation: string, form: Form, role: string, flavour: Flavour): string {
  const text = tidy(translation, role)
  const fixed = withLayoutFixed(text, form, role)
  const isSound = (candidate: string): boolean => problemOf(candidate, form, role, flavour) === undefined

  // Parsing is the costly part, and most texts leave nothing to choose between.
  return fixed !== text && !isSound(text) && isSound(fixed) ? fixed : text
}
