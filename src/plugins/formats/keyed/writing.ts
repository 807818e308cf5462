// Writes a target: its own entries are edited in place, and new ones are copies of the source's, so that they bring
// their comments, attributes and quoting along.
import type { Change, Span } from '../../../runtime/contracts/index.js'
import type { Edit } from '../splice.js'
import type { WantedEntry } from './matching.js'
import type { Entry, Outline } from './outline.js'
import {
  borrowFrame,
  type Frame,
  frameOf,
  indentOf,
  layOut,
  pieceOf,
  type Shift,
  shiftBetween,
  stepOf,
  unshifted,
  usualGapIn,
  type WrittenChild,
} from './spacing.js'
import type { KeyedDialect, Sides, Sketch } from './syntax.js'

/** An entry that the target needs, with what this write does to it. */
interface Task<Node>
  extends Pick<WantedEntry<Node>, 'key' | 'model' | 'found' | 'reshaped' | 'unit' | 'former' | 'dropped'> {
  change?: Change
  /** Some translation in it changes. */
  changed: boolean
  /** Its text changes, for that reason or another. */
  touched: boolean
  /** It holds a translation. */
  filled: boolean
  children?: Task<Node>[]
}

export class Writer<Node> {
  private readonly source: Outline<Node>
  private readonly target: Outline<Node>
  private readonly steps: [from?: string, to?: string]
  private readonly listsUntranslated: boolean
  private hasGap = false

  constructor(
    private readonly syntax: KeyedDialect<Node>,
    { source, target }: Sides<Node>,
    private readonly locale: string,
    private readonly changes: ReadonlyMap<string, Change>,
  ) {
    this.source = source
    this.target = target ?? source
    this.listsUntranslated = !target && Boolean(syntax.listsUntranslated)
    this.steps = syntax.rigidIndent ? [] : [stepOf(source.text), stepOf(this.target.text)]
  }

  /** Undefined if a gap would corrupt the file. */
  write(root: WantedEntry<Node>): string | undefined {
    const task = this.plan(root)
    if (this.hasGap) return undefined

    const { found, model, reshaped } = task
    const { text } = found ? this.target : this.source
    const { start, end } = found ?? model
    const body = found && !reshaped ? this.update(task, found, unshifted, true) : this.create(task, unshifted)

    return text.slice(0, start) + body + text.slice(end)
  }

  /** The fields are spelled out: copying each entry with a spread would triple the time of a write. */
  private plan(slot: WantedEntry<Node>): Task<Node> {
    const { key, model, found, reshaped, unit, former, formIndex, held } = slot

    if (unit) {
      const given: Change | undefined =
        this.changes.get(unit.key) ?? (this.listsUntranslated ? { forms: unit.forms.map(() => '') } : undefined)
      const forms = given && (formIndex === undefined ? given.forms : given.forms.slice(formIndex, formIndex + 1))
      const same =
        forms?.every((form, at) => form === (held?.[at] ?? '')) &&
        !found?.draft === !given?.draft &&
        !unit.translation?.source
      const changed = forms !== undefined && !same
      const change = forms ? { forms, draft: given?.draft, keepDraft: given?.keepDraft } : held && { forms: held }
      const filled = this.listsUntranslated || (change?.forms.some(Boolean) ?? false)

      return { key, model, found, reshaped, unit, former, change, changed, touched: changed, filled }
    }

    const children = slot.children?.map((child) => this.plan(child))
    const dropped = slot.dropped && new Set(slot.dropped)
    // A reworded message keeps its old entry until the new one is written, so that the next run finds it again.
    for (const child of children ?? []) if (child.former && !child.filled) dropped?.delete(child.former.key)

    const changed = Boolean(found?.lacksFixed || children?.some((child) => child.changed))
    const touched = !!(changed || dropped || found?.patch || children?.some((child) => child.touched))
    const isMissing = (child: Task<Node>): boolean => !child.found && !child.filled && !!(child.unit || child.children)

    if (model.whole && touched && children?.some(isMissing)) this.hasGap = true

    const filled = children?.some((child) => child.filled) ?? false
    return { key, model, found, reshaped, dropped, children, changed, touched, filled }
  }

  /** The new text of an entry that the target has. Undefined for a group that has lost all its entries. */
  private update(task: Task<Node>, found: Entry<Node>, outerShift: Shift, isRoot = false): string | undefined {
    const { text } = this.target
    if (!task.touched) return text.slice(found.start, found.end)
    if (!task.children) return splice(text, found, this.editsFor(task, found, text, unshifted), unshifted)

    const from = indentOf(this.source.text, task.model)
    const to = indentOf(text, found)
    const shift = from === undefined || to === undefined ? outerShift : shiftBetween(from, to, ...this.steps)

    const pieces = this.arrange(task, found, shift, (entry, child) => {
      if (task.dropped?.has(entry.key)) return undefined
      if (child?.found !== entry) return text.slice(entry.lead ?? entry.start, entry.end)

      const replaced = child.reshaped ? child.changed : isStale(child, task)
      const body = replaced ? this.createIn(found, child, shift) : this.update(child, entry, shift)
      return body === undefined ? undefined : text.slice(entry.lead ?? entry.start, entry.start) + body
    })
    if (!isRoot && pieces.every(({ body }) => body === undefined)) return undefined

    return spliceGroup(text, found, layOut(pieces, this.frameFor(task.model, found, shift)), unshifted)
  }

  private frameFor(model: Entry<Node>, found: Entry<Node>, shift: Shift): Frame {
    if (!found.children?.length) return borrowFrame(this.source, model, this.target, found, shift)

    const ownGap = usualGapIn(this.target.text, found)
    if (ownGap !== undefined) return frameOf(this.target.text, found, ownGap)

    const sourceGap = usualGapIn(this.source.text, model)
    const fitting = sourceGap?.includes('\n') && indentOf(this.target.text, found) !== undefined
    return frameOf(this.target.text, found, fitting ? shift(sourceGap ?? '') : undefined)
  }

  /** A copy of the source's entry, with the translations in it. */
  private create(task: Task<Node>, shift: Shift): string {
    const { model } = task
    const { text } = this.source
    if (!task.children) return splice(text, model, this.editsFor(task, model, text, shift), shift)

    const pieces = this.arrange(task, model, shift, (entry, child) =>
      child?.model === entry && (child.filled || entry.role === 'fixed')
        ? this.createWithLead(model, child, shift)
        : undefined,
    )
    const { head, usualGap, tail, commas, trailingComma } = frameOf(text, model)
    const frame = { head: shift(head), usualGap: shift(usualGap), tail: shift(tail), commas, trailingComma }

    return spliceGroup(text, model, layOut(pieces, frame), shift)
  }

  private createIn(parent: Entry<Node>, task: Task<Node>, shift: Shift): string {
    return this.syntax.compose?.(task.model, parent, () => sketchOf(task)) ?? this.create(task, shift)
  }

  private createWithLead(parent: Entry<Node>, task: Task<Node>, shift: Shift): string {
    const { key, start, lead = start } = task.model
    const comments = key === task.key ? shift(this.source.text.slice(lead, start)) : ''

    return comments + this.createIn(parent, task, shift)
  }

  /** The children of `base` in their order, with each entry that it lacks after its predecessor in the source. */
  private arrange(
    group: Task<Node>,
    base: Entry<Node>,
    shift: Shift,
    bodyOf: (entry: Entry<Node>, task: Task<Node> | undefined) => string | undefined,
  ): WrittenChild[] {
    const inSource = base === group.model
    const tasks = new Map<Entry<Node>, Task<Node>>()
    const followers = new Map<Entry<Node> | undefined, WrittenChild[]>()
    let predecessor = inSource ? undefined : base.children?.findLast(({ staysAhead }) => staysAhead)

    for (const task of group.children ?? []) {
      const own = inSource ? (task.model.key === task.key ? task.model : undefined) : task.found
      if (!inSource) predecessor = task.former ?? predecessor

      if (own) {
        tasks.set(own, task)
        predecessor = own
      } else if (task.filled || isStale(task, group)) {
        const added = followers.get(predecessor) ?? []
        added.push({ body: this.createWithLead(base, task, shift) })
        followers.set(predecessor, added)
      }
    }

    const { text } = inSource ? this.source : this.target
    const siblings = base.children ?? []
    const pieces = followers.get(undefined) ?? []

    for (const [index, entry] of siblings.entries()) {
      const piece = pieceOf(text, siblings, index, bodyOf(entry, tasks.get(entry)))
      if (inSource && piece.gap) piece.gap = shift(piece.gap)

      pieces.push(piece)
      for (const follower of followers.get(entry) ?? []) pieces.push(follower)
    }
    return pieces
  }

  private editsFor({ change, model, key }: Task<Node>, entry: Entry<Node>, file: string, shift: Shift): Edit[] {
    if (!change) return []

    const { forms, draft, keepDraft } = change
    const [text = ''] = forms
    return this.syntax.edits({ forms, draft, keepDraft, entry, file, model, key, text, locale: this.locale, shift })
  }
}

/** Whether a `fixed` entry must follow the source, now that its group has changed. */
function isStale<Node>({ model, found }: Task<Node>, group: Task<Node>): boolean {
  return group.changed && model.role === 'fixed' && model.text !== undefined && model.text !== found?.text
}

function sketchOf<Node>({ key, model, change, children }: Task<Node>): Sketch {
  return {
    key,
    text: change?.forms[0],
    verbatim: model.role === 'value',
    list: model.list,
    children: children?.filter(({ filled }) => filled).map(sketchOf),
  }
}

function spliceGroup(text: string, group: Entry, inner: string, shift: Shift): string {
  const { start, end } = group.inner ?? group
  return splice(text, group, [...(group.patch ? [group.patch] : []), { start, end, text: inner }], shift)
}

/** The text of a span with edits made in it. The original text is indented anew, and the edits' text is not. */
function splice(text: string, span: Span, edits: readonly Edit[], shift: Shift): string {
  let result = ''
  let offset = span.start

  for (const edit of edits.toSorted((a, b) => a.start - b.start)) {
    result += shift(text.slice(offset, edit.start)) + edit.text
    offset = edit.end
  }
  return result + shift(text.slice(offset, span.end))
}
