// Compares a target with its source: which entries it needs, which of them it has, and which it has no use for.
import type { Fault, Form, Orphan, Pair, Unit } from '../../../runtime/contracts/index.js'
import { lineFinder } from '../lines.js'
import { applyEdits } from '../splice.js'
import {
  childOf,
  type Entry,
  type EntryFinder,
  entryFinder,
  keyOfForm,
  type Outline,
  type PluralMark,
} from './outline.js'
import { CATEGORIES, choosePlurals, type PluralChoice } from './plurals.js'
import { followRewordedKeys } from './reworded-keys.js'
import { StraySorter, straysAmong } from './strays.js'
import type { KeyedDialect, Sides } from './syntax.js'

/** An entry that the target needs. */
export interface WantedEntry<Node> {
  key: string
  /** The source's entry, which a new one is copied from. */
  model: Entry<Node>
  found: Entry<Node> | undefined
  /** `found` has another shape than `model`, so a change replaces it whole. */
  reshaped?: boolean

  unit?: Unit
  /** Which of the unit's forms this entry holds. Undefined if it holds them all. */
  formIndex?: number
  held?: readonly string[]
  /** The target's entry that holds its translation from before a rewording. */
  former?: Entry<Node>

  children?: WantedEntry<Node>[]
  /** The keys of `found`'s children that must go. */
  dropped?: Set<string>
}

interface Place {
  path: string
  /** A comment on a plural message or a list is about each of its strings. */
  note?: string
}

const LACKS_ONE: Fault = {
  check: 'plural-forms',
  severity: 'error',
  reason: 'it has no `one`, which Rails asks for at a count of 1',
  under: 'rails',
}

const join = (path: string, label: string): string => (path && label ? `${path}.${label}` : path || label)
const familyOf = ({ prefix, suffix }: PluralMark): string => (prefix || suffix ? `${prefix}*${suffix}` : '')
const textsOf = (forms: Map<string, Entry>): Map<string, string> =>
  new Map([...forms].map(([category, { text = '' }]) => [category, text]))
const isPlural = (entry: Entry): boolean => entry.children?.some(({ plural }) => plural?.prefix === '') ?? false

function saysTheSame(one: Form, other: Form): boolean {
  return one.text === other.text || wordsOf(one) === wordsOf(other)
}

/** Without markup and spacing, which tools write in their own ways. */
function wordsOf({ text, masks = [] }: Form): string {
  return applyEdits(
    text,
    masks.map((mask) => ({ ...mask, text: ' ' })),
  )
    .replace(/\s+/g, ' ')
    .trim()
}

export class Matching<Node> {
  readonly units: Unit[] = []
  readonly orphans: Orphan[] = []
  readonly extras: Orphan[] = []
  readonly root: WantedEntry<Node>
  /** Some entry of the target has a patch waiting. */
  outdated = false

  private readonly repeats = new Map<string, number>()
  private readonly sourceLine: (offset: number) => number
  private readonly targetLine: (offset: number) => number
  /** The groups that have entries which the source lacks. */
  private readonly strays: { group: WantedEntry<Node>; entries: Entry<Node>[]; place: Place }[] = []
  private own: Matching<Node> | undefined

  constructor(
    private readonly syntax: KeyedDialect<Node>,
    private readonly sides: Sides<Node>,
    private readonly pair: Pick<Pair<unknown>, 'locale' | 'locked' | 'prunes' | 'ignores'>,
  ) {
    const { source, target } = sides
    this.sourceLine = lineFinder(source.text)
    this.targetLine = lineFinder(target?.text ?? '')
    this.root = this.matchGroup(source.root, target?.root, { path: '' })

    const sorter = new StraySorter(this, pair)
    for (const { group, entries, place } of this.strays) {
      const slots = this.readAlone(entries, place)
      sorter.sort(group, entries, slots)
      followRewordedKeys(group, slots, pair.locked)
    }
  }

  private matchGroup(model: Entry<Node>, found: Entry<Node> | undefined, place: Place): WantedEntry<Node> {
    // A language with one form may hold a plain string where the source has a plural message.
    const single = found?.role === 'text' ? found : undefined
    const held = single
      ? (key: string) => (CATEGORIES.includes(key) ? single : undefined)
      : entryFinder(found?.children)
    const children = this.matchEntries(model.children ?? [], held, place)
    const reshaped = found !== undefined && (!found.inner || found.list !== model.list)
    const group = { key: model.key, model, found, reshaped, children }
    const strays = found?.children && found.inner ? straysAmong(found.children, children) : []

    if (strays.length > 0) this.strays.push({ group, entries: strays, place })
    if (found?.patch || found?.lacksFixed) this.outdated = true
    return group
  }

  private matchEntries(entries: readonly Entry<Node>[], held: EntryFinder<Node>, place: Place): WantedEntry<Node>[] {
    const models = entryFinder(entries)
    let families: Set<string> | undefined
    let numbered: Set<string> | undefined
    const slots: WantedEntry<Node>[] = []

    for (const model of entries) {
      if (models(model.key) !== model || numbered?.has(model.key)) continue

      if (!model.plural) {
        slots.push(this.matchEntry(model, held(model.key), place))
        if (model.pluralOf === undefined) continue

        const forms = this.matchNumbered(model, model.pluralOf, models, held, place)
        numbered ??= new Set()
        for (const { key } of forms) numbered.add(key)
        slots.push(...forms)
      } else if (!families?.has(familyOf(model.plural))) {
        families ??= new Set()
        families.add(familyOf(model.plural))
        slots.push(...this.matchPlural(model, model.plural, models, held, place))
      }
    }
    return slots
  }

  private matchEntry(model: Entry<Node>, candidate: Entry<Node> | undefined, place: Place): WantedEntry<Node> {
    const { key, role } = model
    const found = candidate && canStandFor(candidate, model) ? candidate : undefined
    if (role === 'fixed' || role === 'ignored') return { key, model, found }

    const path = join(place.path, model.label ?? key)
    if (role === 'group') {
      const note = model.whole || isPlural(model) ? (model.note ?? place.note) : undefined
      return this.matchGroup(model, found, { path, note })
    }

    const forms = this.syntax.formsOf?.(model, this.pair.locale) ?? [{ text: model.text ?? '', masks: model.masks }]
    const held = found && this.textsIn(found, model)
    const unit = this.addUnit(model, forms, { path, note: place.note }, held, [found])
    if (unit.translation && found?.stated && model.stated && !saysTheSame(found.stated, model.stated))
      unit.translation.source = [found.stated]

    return { key, model, found, reshaped: found?.role === 'group', unit, held }
  }

  private matchPlural(
    first: Entry<Node>,
    mark: PluralMark,
    models: EntryFinder<Node>,
    held: EntryFinder<Node>,
    place: Place,
  ): WantedEntry<Node>[] {
    const sources = new Map<string, Entry<Node>>()
    for (const category of CATEGORIES) {
      const entry = models(keyOfForm(mark, category))
      if (entry?.plural) sources.set(category, entry)
    }

    // A form that the source leaves empty is copied, not translated.
    const choices = choosePlurals(textsOf(sources), this.pair.locale, {
      type: mark.type,
      explicitZero: this.syntax.explicitZero,
    })
      .filter(({ category }) => sources.has(category) || !models(keyOfForm(mark, category)))
      .map((choice) => ({ key: keyOfForm(mark, choice.category), ...choice }))

    const path = join(place.path, familyOf(mark))
    const slots = this.matchForms(first, sources, choices, held, { path, note: place.note })
    const needsOne = this.syntax.needsOne?.(this.sides.source) && !choices.some(({ category }) => category === 'one')

    return needsOne ? withCopyOfLast(slots, keyOfForm(mark, 'one'), held) : slots
  }

  /** The forms that a locale needs besides a singular and a plural. */
  private matchNumbered(
    plural: Entry<Node>,
    base: string,
    models: EntryFinder<Node>,
    held: EntryFinder<Node>,
    place: Place,
  ): WantedEntry<Node>[] {
    const singular = models(base)
    const categories = this.syntax.numberedPlurals?.(this.pair.locale) ?? []
    // In a source, such keys are messages of their own.
    const isTaken = this.sides.source !== this.sides.target && categories.some((_, at) => models(`${base}_${at}`))
    if (singular?.role !== 'text' || categories.length === 0 || isTaken) return []

    const sources = new Map(Object.entries({ one: singular, other: plural }))
    const all = choosePlurals(textsOf(sources), this.pair.locale, {})
    const choices = categories.flatMap((name, at) =>
      all.filter(({ category }) => category === name).map((choice) => ({ key: `${base}_${at}`, ...choice })),
    )
    return this.matchForms(plural, sources, choices, held, { path: join(place.path, `${base}_#`), note: place.note })
  }

  private matchForms(
    first: Entry<Node>,
    sources: Map<string, Entry<Node>>,
    choices: (PluralChoice & { key: string })[],
    held: EntryFinder<Node>,
    place: Place,
  ): WantedEntry<Node>[] {
    const modelOf = (category: string): Entry<Node> => sources.get(category) ?? sources.get('other') ?? first

    const forms = choices.map(({ wording, alternative, plural, singleNumber }): Form => {
      const { text = '', masks } = modelOf(wording)
      return { text, masks, plural, singleNumber, alternative: alternative && sources.get(alternative)?.text }
    })
    const slots = choices.map(({ key, category }, formIndex): WantedEntry<Node> => {
      const model = modelOf(category)
      const found = held(key)
      return {
        key,
        model,
        found,
        reshaped: found?.role === 'group',
        formIndex,
        held: found && this.textsIn(found, model),
      }
    })

    const { start, role, context, note } = first
    const { variables, syntax, maxLength } = modelOf('other')
    const unit = this.addUnit(
      { start, role, context, note: place.note ?? note, variables, syntax, maxLength },
      forms,
      { path: place.path },
      slots.map((slot) => slot.held?.[0] ?? ''),
      slots.map((slot) => slot.found),
    )
    for (const slot of slots) slot.unit = unit
    return slots
  }

  private textsIn(found: Entry<Node>, model: Entry<Node>): string[] {
    if (this.syntax.textsOf) return this.syntax.textsOf(found, model, this.pair.locale)

    if (model.role === 'value') {
      const { start, end } = found.value ?? found
      return [(found.role === 'value' ? found.text : this.sides.target?.text.slice(start, end)) ?? '']
    }
    return [found.blank ? '' : ((childOf(found, 'other') ?? found).text ?? '')]
  }

  private addUnit(
    model: Pick<
      Entry,
      'start' | 'role' | 'note' | 'context' | 'variables' | 'syntax' | 'escaping' | 'maxLength' | 'localise'
    >,
    forms: Form[],
    place: Place,
    held: string[] | undefined,
    found: (Entry<Node> | undefined)[],
  ): Unit {
    // A flat key "a.b" and a nested one have the same path.
    const repeat = (this.repeats.get(place.path) ?? 0) + 1
    this.repeats.set(place.path, repeat)

    const unit: Unit = {
      key: repeat === 1 ? place.path : `${place.path} (${repeat})`,
      line: this.sourceLine(model.start),
      forms,
      note: model.note ?? place.note,
      context: model.context,
      variables: model.variables,
      syntax: model.syntax,
      escaping: model.escaping,
      verbatim: model.role === 'value' || undefined,
    }
    if (model.maxLength) unit.maxLength = model.maxLength
    if (model.localise) Object.assign(unit, { verbatim: true, setTo: model.localise(this.pair.locale) })

    if (held?.some(Boolean)) {
      const line = this.targetLine(found.find(Boolean)?.start ?? 0)
      unit.translation = { forms: held, line, draft: found.find((entry) => entry?.draft)?.draft }

      const fault = found.find((entry) => entry?.fault)?.fault
      if (fault) unit.translation.fault = fault
      if (model.escaping) unit.translation.escaped = found.map((entry) => entry?.text ?? '')
    }

    this.units.push(unit)
    return unit
  }

  /** Reads orphaned entries as if they were the source, to find the unit keys and forms that they were locked under. */
  private readAlone(entries: readonly Entry<Node>[], place: Place): WantedEntry<Node>[] {
    const { text, root } = this.sides.target ?? this.sides.source
    const bare: Outline<Node> = { text, root: { ...root, children: [] } }

    this.own ??= new Matching(this.syntax, { source: bare, target: bare }, this.pair)
    return this.own.matchEntries(entries, entryFinder(entries), place)
  }
}

/** Has the last form written under a second key too, unless a person has given that a wording of its own. */
function withCopyOfLast<Node>(slots: WantedEntry<Node>[], key: string, held: EntryFinder<Node>): WantedEntry<Node>[] {
  const last = slots.at(-1)
  const found = held(key)
  if (!last || (found && found.text !== last.found?.text)) return slots

  const translation = last.unit?.translation
  if (translation && !found && last.found?.plural) translation.fault = LACKS_ONE

  return slots.toSpliced(-1, 0, { ...last, key, found, held: found && last.held })
}

export function canStandFor(found: Entry, model: Entry): boolean {
  if (model.role === 'text') return found.role !== 'group' || isPlural(found)
  if (model.role !== 'group') return true

  return found.role === 'group' ? found.list === model.list : found.role === 'text' && isPlural(model)
}
