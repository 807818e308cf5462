// What the formats share whose entries stand between brackets, with commas, as they do in a program's code.
import type { Reading, Span } from '../../../runtime/contracts/index.js'
import { attachComments, type Comment } from './comments.js'
import { descendants, type Entry } from './outline.js'
import type { Sides } from './syntax.js'

/** The parser has accepted the file, so the comments of all these languages can be looked for at once. */
const GAP = /\s+|,|(?:\/\/|#)([^\r\n]*)|\/\*([\s\S]*?)\*\//y
const NAME = /\$?[\p{L}_][\p{L}\p{N}_$]*/gu
/** A word beside a space, or with a capital. Keys, paths and other names have neither. */
const PROSE = /\p{L}{2} | \p{L}{2}|^\p{Lu}\p{Ll}+[.!?:]?$/u

/** Returns where code goes on, and notes the comments and the comma on the way. */
export function skipGap(text: string, from: number, comments: Comment[] = [], previous?: Entry): number {
  let offset = from
  GAP.lastIndex = from

  for (let found = GAP.exec(text); found; found = GAP.exec(text)) {
    const said = found[1] ?? found[2]?.replace(/^[ \t]*\*+/gm, '')

    if (said !== undefined) comments.push({ start: offset, end: GAP.lastIndex, text: said })
    else if (found[0] === ',' && previous) Object.assign(previous, { comma: offset, after: offset + 1 })
    offset = GAP.lastIndex
  }
  return offset
}

/** An entry's fields for brackets around `children`, which get their commas and comments. */
export function bracketedGroup<Node>(
  text: string,
  inner: Span,
  children: Entry<Node>[],
  list: boolean,
): Pick<Entry<Node>, 'role' | 'children' | 'inner' | 'commas' | 'list' | 'whole'> {
  const comments: Comment[] = []

  skipGap(text, inner.start, comments)
  for (const child of children) skipGap(text, child.end, comments, child)
  if (comments.length > 0) attachComments(text, children, comments)

  return { role: 'group', children, inner, commas: true, list: list || undefined, whole: list || undefined }
}

export interface CodeNode {
  /** What a copy of the entry would bring into another file besides text. */
  code?: string
  /** On the root: the names that the file imports or declares. */
  declared?: readonly string[]
}

/** Leaves out the source's entries whose code needs a name that the target lacks, since the target would then not load. */
export function withoutUndeclared<Node extends CodeNode>({ source, target }: Sides<Node>): Sides<Node> {
  const own = new Set(target?.root.node.declared)
  const lacking = new Set(source.root.node.declared?.filter((name) => !own.has(name)))
  if (!target?.root.inner || lacking.size === 0) return { source, target }

  const needsOne = ({ node }: Entry<Node>): boolean =>
    node.code?.match(NAME)?.some((name) => lacking.has(name)) ?? false

  function filtered(entry: Entry<Node>): Entry<Node> {
    // A list with one item less would give the others the wrong places.
    const isLeftOut = entry.whole ? [...descendants(entry)].some(needsOne) : needsOne(entry)
    if (isLeftOut) return { ...entry, role: 'ignored', plural: undefined }

    return entry.children ? { ...entry, children: entry.children.map(filtered) } : entry
  }

  return { source: { ...source, root: { ...source.root, children: source.root.children?.map(filtered) } }, target }
}

/** Flags the code whose strings readers would get in the source's language. */
export function flagCopiedWords(reading: Reading): Reading {
  const stringsIn = (code: string): string[] =>
    code.startsWith('<<<') ? [code] : code.split(/['"`]/).filter((_, index) => index % 2 === 1)

  for (const unit of reading.units) {
    if (unit.verbatim && stringsIn(unit.forms[0]?.text ?? '').some((text) => PROSE.test(text)))
      unit.flag = 'copied-code'
  }
  return reading
}
