// Site generators add syntax that CommonMark does not know. Before parsing, each such piece is swapped for standard
// syntax of the same length, so that the parser's offsets hold for the real text.
import type { Span } from '../../../runtime/contracts/index.js'
import type { Line } from '../lines.js'
import { applyEdits, type Edit } from '../splice.js'
import { openMaths, replaceMaths } from './maths.js'

export interface Normalised {
  text: string
  /** The lines outside fenced code, blank ones included. */
  lines: Line[]
  /** Stretches that are copied whole, such as display maths. Paths in `jsx` are rebased, and those in `code` are not. */
  opaque: (Span & { kind: 'code' | 'jsx' })[]
  /** Where the headings start that stand for an admonition's first or last line, or for a directive. */
  directives: Set<number>
}

const FILLER = '\uE000'
/** What an inline piece, such as a template tag, is replaced with. */
export const INLINE_STAND_IN = `%${FILLER}+%`

/** Jinja, Liquid, Hugo and Markdoc. The search for an end stops at the next start, which keeps it linear. */
export const TEMPLATE = String.raw`\{\{(?:(?!\{\{)[^\n\x60])*?\}\}\}?|\{%(?:(?!\{%)[^\n\x60])*?%\}|\{#(?:(?!\{#)[^\n\x60])*?#\}`
const ATTRIBUTES = String.raw`\{ ?(?:[#.:][\w -]|[\w-]+=[^\s={}\x60])[^{}\n\x60]*\}`
const MATHS = String.raw`\$\$[^$\n\x60]+\$\$|(?<![\w\\$])\$(?![\s{]|\d[^$\n]*\|)[^$\n\x60]*[^\s$\\\x60]\$(?![A-Za-z\d])`
const TEXT_DIRECTIVE = String.raw`(?<![\w:]):[a-z][\w-]*(?:\[[^[\]\n\x60]*\])?\{[^{}\n\x60]*\}`
const JSX_COMMENT = String.raw`\{\/\*(?:(?!\{\/\*)[^\x60])*?\*\/\}`
const MARKDOWN_INLINE = new RegExp(`${TEMPLATE}|${JSX_COMMENT}|${ATTRIBUTES}|${MATHS}|${TEXT_DIRECTIVE}`, 'g')
// Docusaurus takes heading ids and HTML comments in MDX. Elsewhere, braces are JavaScript.
const MDX_INLINE = new RegExp(
  String.raw`\{#[^\s{}]+\}(?=\s*$)|<!--(?:(?!<!--)[^\x60])*?-->|${MATHS}|${TEXT_DIRECTIVE}`,
  'g',
)

export const CONTAINER_PREFIX = /^(?:[ \t>]|(?:[-*+]|\d{1,9}[.)])(?=[ \t]))*/
const FENCE = /^(`{3,}(?=[^`]*$)|~{3,})/
const TEMPLATE_LINE = new RegExp(String.raw`^(?=\{%|\{#|\{\{[<%]|\{:)(?:(?:${TEMPLATE}|${ATTRIBUTES}) *)$`)

/** Lines that stand alone. The group is a title, which is translated. */
const DIRECTIVES = [
  /^:{3,} ?[\w-]+\[(.+)\](?:\{[^{}]*\})?$/ds,
  /^:{3,} *\{?[\w-]+\}? +([^\s{].*?)(?: \{[^{}]*\})?$/ds,
  /^(?::{3,}|::[a-z][\w-]*[[{]|<<< )/ds,
  /^\[![\w-]+\][-+]?(?: +(\S.*))?$/ds,
]
/** Python-Markdown's as well: blocks, whose argument is a title except in HTML and captions, snippets and abbreviations. */
const MARKDOWN_DIRECTIVES = [
  ...DIRECTIVES,
  /^\/{3,} *(?!(?:html|(?:\w+-)?caption) *\|)[\w-]+ *\| *(\S.*)$/ds,
  /^\/{3,}(?: *[\w-]+(?: *\|.*)?)?$/ds,
  /^--?8<--?(?: +["'].*)?$|^\[TOC\]$/ds,
  /^\*\[[^[\]]+\] ?: *(\S.*)?$/ds,
]
/** Two of these enclose a list of files to include. */
const SNIPPET_FENCE = /^[\s>]*--?8<--?\s*$/
/** MkDocs's admonitions and tabs, whose content is indented like that of a list item. */
const INDENTING_DIRECTIVE = /^(?:(?:!!!|\?\?\?\+?) [\w-][\w -]*|===[!+]{0,2} (?="))(?:"(.*)")?$/ds
/** An item that starts with a heading. It is short enough for the five characters before a tab's title. */
const ITEM_MARKER = '-  #'
const CODE_TAG = /^\{(?:%-?|\{[<%]) *(highlight|comment|code|mermaid|katex|math)\b(?!.*\/ ?[>%]\}\}$)/
/** Docusaurus reads `.md` as MDX. These are strict enough that no sentence passes for one. */
const MODULE_LINE =
  /^(?:import (?:(?:[\w$]+,? ?)?(?:\* as [\w$]+ |\{[^{}]*\} ?)?from )?(["'])[^"']+\1;?|import (?:[\w$]+, )?\{|export (?:(?:const|let) [\w$]+ ?=|(?:default )?function ?[\w$]*\().*)$/
const OPEN_COMPONENT = /^<[A-Z][\w.]*(?: +[\w-]+=[^>]*)?$/
const MOST_LINES_OF_MATHS = 100
const COMPONENT_END = /(?<!=)>/

/** What ends the stretch that this line opens, if it opens one. */
function opaqueEnd(content: string, mdx: boolean): RegExp | undefined {
  if (content.startsWith('$$') && !content.includes('$$', 2)) return /\$\$/
  if (mdx) return content.startsWith('<!--') && !content.includes('-->') ? /-->/ : undefined

  if (SNIPPET_FENCE.test(content)) return SNIPPET_FENCE
  if (content.startsWith('{/*') && !content.includes('*/')) return /\*\/\}/

  const name = CODE_TAG.exec(content)?.[1]
  const end = name === undefined ? undefined : new RegExp(String.raw`\{(?:%-? *end|\{[<%] */ *)${name}`)
  if (end) return end.test(content) ? undefined : end

  const opener = /^(?:\{\{[<%]?|\{%|\{#)(?=\s|$|\w)/.exec(content)?.[0]
  if (opener === undefined || /[}%#]\}/.test(content)) return undefined
  return /[}%#]\}/
}

/** What would end the stretches that these lines open. */
export function stretchesOpenedIn(text: string, mdx: boolean): string[] {
  return text.split('\n').flatMap((line) => opaqueEnd(line.trim(), mdx)?.source ?? [])
}

function asHeading(content: string, match: RegExpExecArray | null, marker = '#'): string {
  const [start, end] = match?.indices?.[1] ?? [content.length, content.length]
  return marker.padEnd(start) + content.slice(start, end).padEnd(content.length - start)
}

function standIn(piece: string): string {
  return `%${FILLER.repeat(piece.length - 2)}%`
}

function withStandIns(text: string, mdx: boolean): string {
  return replaceMaths(text, standIn).replace(mdx ? MDX_INLINE : MARKDOWN_INLINE, standIn)
}

function normaliseLine(content: string, mdx: boolean): { text: string; directiveAt?: number } {
  const inline = (text: string): string => withStandIns(text, mdx)
  if (!/^[:<[!?={/*-]/.test(content)) return { text: inline(content) }

  const indenting = mdx ? null : INDENTING_DIRECTIVE.exec(content)
  if (indenting)
    return { text: inline(asHeading(content, indenting, ITEM_MARKER)), directiveAt: ITEM_MARKER.indexOf('#') }

  const directives = mdx ? DIRECTIVES : MARKDOWN_DIRECTIVES
  const match = directives.map((pattern) => pattern.exec(content)).find(Boolean) ?? null
  if (match || (!mdx && TEMPLATE_LINE.test(content))) return { text: inline(asHeading(content, match)), directiveAt: 0 }

  return { text: inline(content) }
}

const isBlank = (line: Line | undefined): boolean => !line?.text.trim()

/** Imports and exports run up to a blank line, unless what follows that is the indented rest of a function. */
function lastOfModule(lines: readonly Line[], first: number): number {
  let last = first
  while (!isBlank(lines[last + 1]) || /^[ \t]+\S|^[})\]]/.test(lines[last + 2]?.text ?? '')) last++
  return last
}

export function normalise(text: string, bodyStart: number, mdx: boolean): Normalised {
  const all = [...text.slice(bodyStart).matchAll(/([^\r\n]*)(?:\r\n?|\n|$)/g)].map(({ 1: line = '', index }): Line => {
    return { text: line, start: bodyStart + index, end: bodyStart + index + line.length }
  })
  const result: Normalised = { text, lines: [], opaque: [], directives: new Set() }
  const edits: Edit[] = []
  const neverEnding = new Set<string>()
  let fence: { marker: string; prefix: string } | undefined

  function lineMatching(end: RegExp | undefined, from: number): number | undefined {
    if (end === undefined || neverEnding.has(end.source)) return undefined

    for (let at = from; at < all.length; at++) if (end.test(all[at]?.text ?? '')) return at
    neverEnding.add(end.source)
    return undefined
  }

  /** The last line of the MDX that starts here, if CommonMark would take it for a paragraph. */
  function jsxEnd(content: string, at: number): number | undefined {
    if (MODULE_LINE.test(all[at]?.text.trimEnd() ?? '')) return lastOfModule(all, at)
    if (OPEN_COMPONENT.test(content)) return lineMatching(COMPONENT_END, at + 1)

    return /^<[A-Z][^<]*>$/.test(content) && content.includes('={') ? at : undefined
  }

  /** Maths that runs over several lines of one paragraph. */
  function mathsFrom(content: string, start: number, at: number): (Span & { last: number }) | undefined {
    const open = openMaths(content)

    for (let last = at + 1; open && last < at + MOST_LINES_OF_MATHS && !isBlank(all[last]); last++) {
      const line = all[last] as Line
      const found = line.text.indexOf(open.closer)
      if (found >= 0) return { start: start + open.at, end: line.start + found + open.closer.length, last }
    }
    return undefined
  }

  for (let at = 0; at < all.length; at++) {
    const line = all[at] as Line
    const prefix = CONTAINER_PREFIX.exec(line.text)?.[0] ?? ''
    const content = line.text.slice(prefix.length).trimEnd()
    const start = line.start + prefix.length

    if (fence !== undefined) {
      const isLevel =
        prefix.length <= fence.prefix.length + 3 && prefix.replace(/\s/g, '') === fence.prefix.replace(/[^>]/g, '')
      if (isLevel && content.startsWith(fence.marker) && /^(`+|~+)$/.test(content)) fence = undefined
      continue
    }
    result.lines.push(line)
    const marker = FENCE.exec(content)?.[0]
    fence = marker === undefined ? undefined : { marker, prefix }
    if (fence !== undefined) continue

    const lastOfJsx = !mdx && isBlank(all[at - 1]) ? jsxEnd(content, at) : undefined
    const last = lastOfJsx ?? lineMatching(opaqueEnd(content, mdx), at + 1)

    if (last !== undefined) {
      // The parser sees an empty heading and blank lines.
      const span = { start, end: all[last]?.end ?? line.end }
      result.opaque.push({ ...span, kind: lastOfJsx === undefined ? 'code' : 'jsx' })
      edits.push({
        ...span,
        text: text
          .slice(start, span.end)
          .replace(/[^\r\n]/g, ' ')
          .replace(' ', '#'),
      })
      result.directives.add(start)
      at = last
      continue
    }

    const maths = mathsFrom(content, start, at)
    if (maths) {
      // The parser sees one line, so that nothing in the formula starts a list or a heading.
      const end = all[maths.last]?.end ?? maths.end
      const joined =
        text.slice(start, maths.start) + standIn(text.slice(maths.start, maths.end)) + text.slice(maths.end, end)

      edits.push({ start, end, text: withStandIns(joined, mdx) })
      at = maths.last
      continue
    }

    const normalised = normaliseLine(content, mdx)
    if (normalised.directiveAt !== undefined) result.directives.add(start + normalised.directiveAt)
    if (normalised.text === content) continue

    // White space that Markdown takes for text, such as a no-break space, must not become part of a title.
    const end = normalised.directiveAt === undefined ? start + content.length : line.end
    edits.push({ start, end, text: normalised.text.padEnd(end - start) })
  }

  return { ...result, text: applyEdits(text, edits) }
}
