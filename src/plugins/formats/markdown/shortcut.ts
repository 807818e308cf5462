// Most blocks are plain: a fence, a heading, or prose with some code, links and emphasis. The full parser takes a
// tenth of a millisecond for each, so those that can be read in only one way are read here, into the same nodes.
import type { ListItem, Nodes, PhrasingContent, RootContent } from 'mdast'

const CODE = String.raw`\x60[^\x60\n]+\x60(?!\x60)`
const DESTINATION = String.raw`\]\([^\s()<>\\\x60&]+\)`
const WORDS = String.raw`(?:[^\\&<{!\[\]*_~\x60@|\0]|!(?!\[)|&(?= )|(?<=[a-zA-Z\d])_(?=[a-zA-Z\d]))`
const LINK = String.raw`\[(?!\^)(?:${CODE}|${WORDS})+${DESTINATION}`
const EMPHASIS = String.raw`(?<=^|[ \n(])(\*\*|\*|_)(?!\s)(?:${CODE}|${LINK}|${WORDS})+(?<!\s)\1(?=$|[ \n.,:;?)])`
const INLINE = new RegExp(`${WORDS}+|${CODE}|${LINK}|${EMPHASIS}`, 'y')
const BARE_URL = /www\.|:\/\//i

const LINE_START = String.raw`(?!import\b|export\b)(?=[\p{L}"“„«「(\[]|\x60[^\x60]|(?:\*\*?|_)[\p{L}\x60\[])`
const LINE = String.raw`${LINE_START}[^\r\n|]*[^\s|](?=\n|$)`
const BLOCK_END = String.raw`(?=\n?$|\n\n|\n#{1,6}[ \n]|\n\x60{3,}[^\x60\n]*\n)`
const PARAGRAPH = new RegExp(String.raw`${LINE}(?:\n${LINE})*${BLOCK_END}`, 'uy')
const ITEM = new RegExp(String.raw`([-*+]|\d{1,9}\.) (${LINE})(?=\n*$|\n\n+\S|\n(?:[-*+]|\d{1,9}\.) \S)`, 'uy')
const HEADING = /(#{1,6})(?: +([^\s#<](?:[^\r\n#<]*[^\s#<])?)((?:<a id="[^\s"<>&]+"><\/a>)*))? *(?=\n|$)/y
const FENCE = /(`{3,})[^`\r\n]*\n/y
const RULE = /\*{3}(?=\n|$)/y
const BLANK_LINES = /\n*/y

/** Bounds the regular expressions' backtracking, and their stack. */
const LONGEST_BLOCK = 4000

function at(start: number, end: number): Pick<Nodes, 'position'> {
  return { position: { start: { line: 0, column: 0, offset: start }, end: { line: 0, column: 0, offset: end } } }
}

function matchAt(pattern: RegExp, text: string, offset: number): RegExpExecArray | null {
  pattern.lastIndex = offset
  return pattern.exec(text)
}

function inlineNode({ 0: found, 1: marker }: RegExpExecArray, start: number): PhrasingContent | undefined {
  const position = at(start, start + found.length)

  if (marker !== undefined) {
    const children = inlineNodes(found.slice(marker.length, -marker.length), start + marker.length)
    return children && { type: marker === '**' ? 'strong' : 'emphasis', children, ...position }
  }
  if (found[0] === '[') {
    const close = found.lastIndexOf('](')
    const children = inlineNodes(found.slice(1, close), start + 1)
    return children && { type: 'link', url: found.slice(close + 2, -1), children, ...position }
  }
  if (found[0] === '`') {
    return { type: 'inlineCode', value: found.slice(1, -1).replace(/^ (?=.*[^ ])(.*) $/, '$1'), ...position }
  }
  return BARE_URL.test(found) ? undefined : { type: 'text', value: found, ...position }
}

function inlineNodes(text: string, start: number): PhrasingContent[] | undefined {
  const nodes: PhrasingContent[] = []

  for (let offset = 0; offset < text.length; ) {
    const match = matchAt(INLINE, text, offset)
    const node = match && inlineNode(match, start + offset)
    if (!match || !node) return undefined

    nodes.push(node)
    offset += match[0].length
  }
  return nodes
}

function fencedCode(text: string, start: number, mdx: boolean): RootContent | undefined {
  const opening = matchAt(FENCE, text, start)
  if (opening === null) return undefined

  const closing = new RegExp(
    String.raw`(?<=[\r\n])${mdx ? '[ \\t]*' : ' {0,3}'}${opening[1]}\x60*[ \t]*(?=[\r\n]|$)`,
    'g',
  )
  const end = matchAt(closing, text, start + opening[0].length) ? closing.lastIndex : text.length
  return { type: 'code', value: '', ...at(start, end) }
}

/** `text` starts with the block, and goes on for at least the next line. */
function proseBlock(text: string, start: number): RootContent | undefined {
  if (matchAt(RULE, text, 0)) return { type: 'thematicBreak', ...at(start, start + 3) }

  const heading = matchAt(HEADING, text, 0)
  if (heading) {
    const [whole, marker = '', words = '', pins = ''] = heading
    // More spaces after the marker mean an admonition's title, in which anchors are ordinary tags.
    if (pins !== '' && whole[marker.length + 1] === ' ') return undefined

    const end = start + whole.trimEnd().length
    const children = inlineNodes(words, end - pins.length - words.length)
    if (pins !== '') children?.push({ type: 'html', value: pins, ...at(end - pins.length, end) })

    return children && { type: 'heading', depth: marker.length as 1, children, ...at(start, start + whole.length) }
  }

  const [whole, , words = whole] = matchAt(ITEM, text, 0) ?? matchAt(PARAGRAPH, text, 0) ?? []
  if (whole === undefined || words === undefined) return undefined

  const end = start + whole.length
  const children = inlineNodes(words, end - words.length)
  if (children === undefined) return undefined

  const paragraph: RootContent = { type: 'paragraph', children, ...at(end - words.length, end) }
  const item: ListItem = { type: 'listItem', children: [paragraph], ...at(start, end) }
  return words === whole ? paragraph : item
}

/** Reads plain blocks from `start`, where nothing is open, for as long as there are any. */
export function plainBlocks(text: string, start: number, mdx: boolean): { nodes: RootContent[]; end: number } {
  const nodes: RootContent[] = []
  let end = start

  for (;;) {
    end += matchAt(BLANK_LINES, text, end)?.[0].length ?? 0

    // A window that is cut short ends in a character that no plain block may end before.
    const window = text.slice(end, end + LONGEST_BLOCK) + (end + LONGEST_BLOCK < text.length ? '\r' : '')
    const node = fencedCode(text, end, mdx) ?? proseBlock(window, end)
    if (node === undefined) return { nodes, end }

    nodes.push(node)
    end = node.position?.end.offset ?? text.length
  }
}
