// What people and their tools do to sources and translations.
import type { Dice } from './dice.js'
import { type Entry, LIST } from './formats.js'
import { translated } from './model.mjs'
import { madeFrom, meaningOf, NO_SOURCE, parseSource, type Source, sourceText, tokenOf } from './texts.js'
import type { PlacedEntry, Tree } from './tree.js'

export interface Edit {
  tree: Tree
  /** The document at hand. */
  name: string
  dice: Dice
  /** Unique in a history. New keys, meanings and people's tokens are made from it. */
  id: number
  /** The trees that the history has been through. */
  past: readonly Tree[]
}

const isPage = ({ format }: Tree) => format.name === 'markdown'
const isCatalog = ({ format }: Tree) => format.name === 'gettext'

function formsOf(source: Source, isPlural: boolean) {
  const text = sourceText(source)
  return isPlural ? [`${text} 1`, `${text} 2`] : [text]
}

function byPerson({ key, forms }: Entry, id: number): Entry {
  return { key, forms: forms.map((text) => translated(text, `p${id}`)), stated: forms }
}

export function newEntry({ tree, dice, id }: Pick<Edit, 'tree' | 'dice' | 'id'>): Entry {
  const { hasArrays, hasPlurals } = tree.format
  const source = { meaning: id * 5 + dice.below(5), link: dice.oneIn(3) ? id : undefined }

  if (isPage(tree)) return { key: dice.oneIn(4) ? '## ' : '', forms: formsOf(source, false) }
  if (hasArrays && dice.oneIn(2)) return { key: LIST, forms: formsOf(source, false) }
  return { key: isCatalog(tree) ? '' : `k${id}`, forms: formsOf(source, Boolean(hasPlurals) && dice.oneIn(4)) }
}

/** A catalog cannot hold one message twice, so such an edit is not made. */
function saveSource({ tree, name }: Edit, entries: Entry[]) {
  const messages = new Set(entries.map(({ key, forms }) => key + forms[0]))
  const keys = entries.flatMap(({ key }) => (key === LIST ? [] : key))
  if (isCatalog(tree) ? messages.size < entries.length : !isPage(tree) && new Set(keys).size < keys.length) return false

  tree.writeSource(name, entries)
  return true
}

/** Edits the output too, if it is in step with the source. `change` gets the index of the entry's translation. */
function alsoInOutput(
  edit: Edit,
  source: PlacedEntry[],
  entry: PlacedEntry,
  change: (output: Entry[], at: number) => void,
) {
  const output = edit.tree.output(edit.name)
  const at = output.findIndex(({ place }) => place === entry.place)
  const lengthOf = (entries: Entry[]) => entries.filter(({ key }) => isPage(edit.tree) || key === LIST).length
  if (at < 0 || lengthOf(output) !== lengthOf(source) || isCatalog(edit.tree)) return

  // Nobody takes the translation of one block for that of another.
  const belongsTo = ({ forms }: Entry) =>
    meaningOf(madeFrom(tokenOf(output[at].forms[0]) ?? '')) === parseSource(forms[0]).meaning
  if (isPage(edit.tree) && !belongsTo(entry) && (source.some(belongsTo) || output[at].key !== entry.key)) return

  change(output, at)
  edit.tree.writeOutput(edit.name, output)
}

/** Calls `change` with a random entry of the source. One time in four, the translation is dealt with by hand too. */
function onSource(
  change: (entries: Entry[], at: number, edit: Edit) => undefined | ((output: Entry[], at: number) => void),
) {
  return (edit: Edit) => {
    const before = edit.tree.source(edit.name)
    const entries = structuredClone(before)
    const at = edit.dice.below(entries.length)
    const inOutput = change(entries, at, edit)

    if (saveSource(edit, entries) && inOutput && edit.dice.oneIn(4)) alsoInOutput(edit, before, before[at], inOutput)
  }
}

function onText(change: (source: Source, edit: Edit) => Partial<Source>) {
  return onSource((entries, at, edit) => {
    const entry = entries[at]
    const source = parseSource(entry.forms[0])
    entry.forms = formsOf({ ...source, ...change(source, edit) }, entry.forms.length > 1)

    return (output, own) => output.splice(own, 1, byPerson(entry, edit.id))
  })
}

/** Calls `change` with a random translation. */
function onOutput(change: (entries: Entry[], at: number, edit: Edit) => void) {
  return (edit: Edit) => {
    const entries = edit.tree.output(edit.name)
    const chosen = edit.dice.pick(entries.filter(({ forms, isObsolete }) => tokenOf(forms[0]) && !isObsolete))
    if (!chosen) return

    change(entries, entries.indexOf(chosen), edit)
    edit.tree.writeOutput(edit.name, entries)
  }
}

export const SOURCE_EDITS = {
  reword: onText(({ meaning }, { id }) => ({ meaning: id * 5 + (meaning % 5) })),
  respace: onText(({ hasWideGap }) => ({ hasWideGap: !hasWideGap })),
  recase: onText(({ isLowerCase }) => ({ isLowerCase: !isLowerCase })),
  relink: onText(({ link }, { id }) => ({ link: link && id })),

  insert: onSource((entries, at, edit) => {
    const entry = newEntry(edit)
    entries.splice(at, 0, entry)

    const keepsOrder = entry.key !== LIST || entries[at + 1].key === LIST
    return keepsOrder ? (output, own) => output.splice(own, 0, byPerson(entry, edit.id)) : undefined
  }),

  repeat: onSource((entries, at, { tree, dice, id }) => {
    const { key, forms } = entries[at]
    entries.splice(dice.below(entries.length + 1), 0, { key: isPage(tree) || key === LIST ? key : `k${id}`, forms })
  }),

  remove: onSource((entries, at) => {
    if (entries.length === 1) return undefined

    entries.splice(at, 1)
    return (output, own) => output.splice(own, 1)
  }),

  move: onSource((entries, at, { dice }) => {
    entries.splice(dice.below(entries.length), 0, ...entries.splice(at, 1))
  }),

  renameKey: onSource((entries, at, { tree, id }) => {
    if (!tree.format.isKeyed || entries[at].key === LIST) return undefined

    entries[at].key = `k${id}`
    return (output, own) => Object.assign(output[own], { key: `k${id}` })
  }),

  moveToOtherFile(edit: Edit) {
    const { tree, name, dice } = edit
    const entries = tree.source(name)
    const other = tree.names.find((own) => own !== name) ?? `doc${edit.id}`
    if (entries.length === 1) return

    const moved = entries.splice(dice.below(entries.length), 1)
    if (saveSource({ ...edit, name: other }, [...tree.source(other), ...moved])) saveSource(edit, entries)
  },

  /** The source alone, or with its output, or with its lockfile too. */
  renameFile({ tree, name, dice, id }: Edit) {
    for (const pathOf of [tree.sourcePath, tree.outputPath, tree.lockPath].slice(0, 1 + dice.below(3))) {
      tree.put(pathOf(`doc${id}`), tree.files.get(pathOf(name)))
      tree.put(pathOf(name), undefined)
    }
  },

  revertSource({ tree, name, dice, past }: Edit) {
    const earlier = dice.pick(past)?.files.get(tree.sourcePath(name))
    if (earlier) tree.put(tree.sourcePath(name), earlier)
  },
}

export const OUTPUT_EDITS = {
  /** Improves the words of a translation, with no look at the source. */
  correct: onOutput((entries, at, { id }) => {
    entries[at].forms = entries[at].forms.map((text) => text.replace(/(q\d+[ab])[pm]\d+/, `$1p${id}`))
  }),

  /** Translates a unit from the source as it is now. */
  translate(edit: Edit) {
    const { tree, name, dice, id } = edit
    const source = tree.source(name)
    const output = tree.output(name)
    const entry = dice.pick(source) as PlacedEntry
    const others = output.filter(({ place }) => place !== entry.place)

    if (others.length < output.length && !isCatalog(tree))
      alsoInOutput(edit, source, entry, (own, at) => own.splice(at, 1, byPerson(entry, id)))
    else if (!isPage(tree) && entry.key !== LIST) tree.writeOutput(name, [byPerson(entry, id), ...others])
  },

  reject: onOutput((entries, at, { tree, dice }) => {
    const isEmptied = entries[at].key === LIST || (!isPage(tree) && dice.oneIn(2))
    if (isEmptied) entries[at].forms = entries[at].forms.map(() => '')
    else entries.splice(at, 1)
  }),

  deleteOutput: ({ tree, name }: Edit) => tree.put(tree.outputPath(name), undefined),

  addOwnText: onOutput((entries, at, { tree, id }) => {
    const forms = [`Hinweis q${NO_SOURCE}p${id} des Übersetzers`]
    entries.splice(at + 1, 0, { key: isPage(tree) ? '' : `own${id}`, forms, stated: ['A note of our own'] })
  }),

  toggleMark: onOutput((entries, at) => {
    entries[at] = { ...entries[at], isMarked: !entries[at].isMarked, previous: undefined }
  }),

  format({ tree, name, dice }: Edit) {
    if (tree.files.has(tree.outputPath(name))) tree.writeOutput(name, tree.output(name), !dice.oneIn(3))
  },

  /** An editor saves what it read long ago. */
  saveOldBuffer({ tree, name, dice, past }: Edit) {
    const earlier = dice.pick(past)?.files.get(tree.outputPath(name))
    if (earlier) tree.put(tree.outputPath(name), earlier)
  },

  /** As `msgmerge` does, with or without `--previous`: a new message gets a like one's translation, marked as fuzzy. */
  msgmerge({ tree, name, dice }: Edit) {
    const old = tree.output(name)
    if (!isCatalog(tree) || old.length === 0) return

    const source = tree.source(name)
    const statesPrevious = dice.oneIn(2)
    const unused = new Set(old.filter(({ place }) => !source.some((entry) => entry.place === place)))

    const merged = source.map(({ key, forms: stated, place }): Entry => {
      const own = old.find((entry) => entry.place === place)
      if (own) return { ...own, isObsolete: false }

      const fits = ({ forms }: Entry) => forms.length === stated.length && forms.every(Boolean)
      const guess = [...unused].find(fits) ?? dice.pick(old.filter(fits))
      if (!guess) return { key, stated, forms: [] }

      unused.delete(guess)
      const previous = statesPrevious ? (guess.previous ?? guess.stated) : undefined
      return { key, stated, forms: guess.forms, isMarked: true, previous }
    })
    const obsolete = [...unused].filter(({ forms }) => forms.some(Boolean))

    tree.writeOutput(name, [...merged, ...obsolete.map((entry) => ({ ...entry, isObsolete: true }))])
  },
}

export const EDITS = { ...SOURCE_EDITS, ...OUTPUT_EDITS }

export const EDIT_WEIGHTS: Record<keyof typeof EDITS, number> = {
  reword: 8,
  respace: 2,
  recase: 3,
  relink: 3,
  insert: 4,
  repeat: 2,
  remove: 4,
  move: 3,
  renameKey: 3,
  moveToOtherFile: 2,
  renameFile: 2,
  revertSource: 7,
  correct: 6,
  translate: 5,
  reject: 2,
  deleteOutput: 1,
  addOwnText: 1,
  toggleMark: 2,
  format: 2,
  saveOldBuffer: 3,
  msgmerge: 6,
}

/** One or two sources. In half of all projects, people have translated them already. */
export function startProject(tree: Tree, dice: Dice) {
  let id = 100

  for (const name of dice.oneIn(5) ? ['app', 'help'] : ['app']) {
    const entries = Array.from({ length: 2 + dice.below(3) }, () => newEntry({ tree, dice, id: id++ }))
    tree.writeSource(name, entries)

    const translations = tree.source(name).map((entry) => byPerson(entry, id++))
    if (dice.oneIn(2)) tree.writeOutput(name, translations)
  }
}
