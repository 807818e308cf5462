// The judge. It reads tokens out of outputs and archives, and never reads a lockfile: it only notes which texts
// Dragoman had before its eyes when it wrote one.
import type { UnitView } from '../../src/runtime/runs/review/schemas.js'
import type { Checkout } from './checkout.js'
import { LIST } from './formats.js'
import { isPersons, linkOf, madeFrom, meaningOf, NO_SOURCE, tokenOf, tokensIn, wordingOf } from './texts.js'
import { changedLines, differences, type PlacedEntry, type Tree } from './tree.js'

export class Fault extends Error {
  constructor(
    readonly rule: string,
    detail: string,
  ) {
    super(`${rule}: ${detail}`)
  }
}

/** What Dragoman could have written down about one document. */
export interface Knowledge {
  /** The translations that it has seen beside their own source, each with that source's text as it last was. */
  seen: ReadonlyMap<string, string>
  /** Those that it first met beside another source. Nothing can tell it later what they were made from. */
  unplaced: ReadonlySet<string>
  /** The source as it last saw it. Several, where lockfiles have been merged. */
  views: readonly (readonly PlacedEntry[])[]
}

export const NO_KNOWLEDGE: Knowledge = { seen: new Map(), unplaced: new Set(), views: [] }

/** A translation and the source unit that readers get it for. A page's block may have none. */
interface Shown {
  token: string
  text: string
  unit: PlacedEntry | undefined
}

const textOf = (text: string | string[] | undefined) => [text ?? ''].flat()[0]
const isMadeFrom = (text: string, source: string) =>
  madeFrom(tokenOf(text) ?? '') === wordingOf(source) && linkOf(text) === linkOf(source)

/** The same words in another context are another message. */
const wholeSource = ({ format }: Tree, { key, forms }: PlacedEntry) =>
  [...forms, format.name === 'gettext' ? key : ''].join(' | ')

/** On a page, only its token can say which block a translation belongs to. */
function shownIn(tree: Tree, name: string): Shown[] {
  const source = tree.source(name)
  const isPage = tree.format.name === 'markdown'

  return tree.output(name).flatMap(({ forms, place, isObsolete }) => {
    const text = forms.find(Boolean) ?? ''
    const token = tokenOf(text)
    const unit = source.find((own) => (isPage ? isMadeFrom(text, own.forms[0]) : own.place === place))

    return token && madeFrom(token) !== NO_SOURCE && !isObsolete && (unit || isPage) ? { token, text, unit } : []
  })
}

/** What Dragoman knows once it has turned `before` into `after`. Short of a whole run, only what it wrote counts. */
export function learnt(known: Knowledge, name: string, before: Tree, after: Tree, isWholeRun = true): Knowledge {
  const seen = new Map(known.seen)
  const unplaced = new Set(known.unplaced)
  const [old, now] = [shownIn(before, name), shownIn(after, name)]
  const written = now.filter(({ token }) => !old.some((own) => own.token === token))

  // A paragraph that was added to both pages may be taken for a translator's note. The model's then stands beside it.
  for (const { token, unit } of now) {
    const isDoubled = now.some((other) => other.unit?.place === unit?.place && other.token !== token)
    if (isDoubled && isPersons(token) && !seen.has(token)) unplaced.add(token)
  }

  for (const { token, text, unit } of isWholeRun ? [...old, ...now] : written) {
    if (unit && isMadeFrom(text, unit.forms[0]) && !unplaced.has(token)) seen.set(token, wholeSource(after, unit))
  }

  for (const { token } of now) if (!seen.has(token) && !isRightIn(now, token)) unplaced.add(token)
  return { seen, unplaced, views: [after.source(name)] }
}

function isRightIn(shown: Shown[], token: string) {
  return shown.some((own) => own.token === token && own.unit && isMadeFrom(own.text, own.unit.forms[0]))
}

export function joined(...all: Knowledge[]): Knowledge {
  return {
    seen: new Map(all.flatMap(({ seen }) => [...seen])),
    unplaced: new Set(all.flatMap(({ unplaced }) => [...unplaced])),
    views: all.flatMap(({ views }) => views),
  }
}

export class Rules {
  /** Tokens with the wordings that they may pass for, though they were made from another. */
  readonly #accepted = new Set<string>()
  /** Texts that people have deleted, overwritten or marked. They need not come back. */
  readonly #discarded = new Set<string>()

  constructor(
    readonly checkout: Checkout,
    readonly knowledgeOf: (tree: Tree, name: string) => Knowledge,
  ) {}

  /** A person has said that these translations are right for their sources. */
  accept(units: readonly Pick<UnitView, 'source' | 'translation'>[]) {
    for (const { source, translation } of units)
      this.#accepted.add(`${tokenOf(textOf(translation))} ${wordingOf(textOf(source))}`)
  }

  /** Notes what a person's edit says about texts: taking a review mark off approves one, and setting it doubts it. */
  noteEdit(before: Tree, after: Tree) {
    const shown = (tree: Tree) => tree.names.flatMap((name) => tree.output(name).map((entry) => ({ name, ...entry })))
    const [old, now] = [shown(before), shown(after)]

    for (const { name, forms, isMarked } of old) {
      const token = tokenOf(forms[0]) ?? ''
      const holds = ({ forms }: PlacedEntry) => tokenOf(forms[0]) === token
      const holders = now.filter(holds)
      if (holders.length < old.filter(holds).length || holders.some((own) => own.isMarked && !isMarked))
        this.#discarded.add(token)

      for (const own of isMarked ? holders.filter((own) => !own.isMarked) : []) {
        const unit = after.source(name).find(({ place }) => place === own.place)
        this.accept([own.stated, unit?.forms].map((source) => ({ source: source ?? '', translation: token })))
      }
    }
  }

  /** A lockfile without its output says that the output was deleted, even if it was in fact renamed. */
  noteDeletedOutputs(tree: Tree) {
    for (const name of tree.names.filter((own) => !tree.files.has(tree.outputPath(own))))
      for (const token of this.knowledgeOf(tree, name).seen.keys()) this.#discarded.add(token)
  }

  discard(tokens: readonly string[]) {
    for (const token of tokens) this.#discarded.add(token)
  }

  isDiscarded(token: string) {
    return this.#discarded.has(token)
  }

  /** The first rule: whatever Dragoman does, people's words stay in an output or an archive. */
  assertKept(tokens: readonly string[], after: Tree) {
    const kept = new Set(tokensIn(after.keptText))
    const lost = tokens.find((token) => isPersons(token) && !kept.has(token))

    if (lost) throw new Fault('lost', `${lost} is in no output and no archive`)
  }

  /** After a whole run, a person's text is back with the source that it was right for, wherever that now stands. */
  assertReturned(before: Tree, after: Tree, known: Knowledge) {
    for (const token of new Set(tokensIn(before.keptText).filter(isPersons))) {
      const source = known.seen.get(token)
      if (!source || !this.#isOwed(token)) continue

      const holdersIn = (tree: Tree) =>
        tree.names
          .flatMap((name) => shownIn(tree, name))
          .filter(({ unit }) => unit && wholeSource(tree, unit) === source)
      const isCurrent = (own: Shown) => isMadeFrom(own.text, source) || this.#isAccepted(own.token, source)
      const [old, now] = [holdersIn(before), holdersIn(after)]

      // A translation that was in place already is not displaced. Nor is a wrong one that someone has put there: if
      // that stays, the second rule has it flagged.
      const stays = (own: Shown) => isCurrent(own) || now.some((other) => other.token === own.token)
      const isNeeded = now.length > 0 && !old.some((own) => own.token !== token && stays(own))
      if (isNeeded && !now.some((own) => isPersons(own.token) || this.#isAccepted(own.token, source)))
        throw new Fault('not returned', `"${source}" has ${now[0].token}, and not ${token}`)
    }
  }

  /** White space, letter case and a link's target are no reason to replace a person's text. */
  assertStayed(before: Tree, after: Tree) {
    for (const name of after.format.isKeyed ? after.names : []) {
      const now = shownIn(after, name)
      const { seen } = this.knowledgeOf(before, name)

      for (const { token, unit } of shownIn(before, name)) {
        const isGood = isPersons(token) && meaningOf(madeFrom(token)) === meaningOf(wordingOf(unit?.forms[0] ?? ''))
        const heir = now.find((own) => own.unit?.place === unit?.place)
        const hasMoved = now.some((own) => own.token === token)

        if (isGood && seen.has(token) && this.#isOwed(token) && !isPersons(heir?.token) && !hasMoved)
          throw new Fault('replaced', `${token} gave way to ${heir?.token} in ${name}`)
      }
    }
  }

  /** The second rule: a text made from another source is not listed as current, and does not pass `check` unflagged. */
  async assertNothingStalePasses(tree: Tree) {
    const suspects = tree.names.flatMap((name) =>
      shownIn(tree, name)
        .filter(({ text, unit }) => !unit || !isMadeFrom(text, unit.forms[0]))
        .map((shown) => ({ name, ...shown })),
    )
    if (suspects.length === 0 && tree.format.name !== 'markdown') return

    const units = await this.checkout.ask(tree, (driver) => driver.list())
    for (const { file, source, translation, state } of units) {
      const [name, text] = [/\/(\w+)\./.exec(file)?.[1] ?? '', textOf(translation)]
      const token = tokenOf(text)
      if (!token || isMadeFrom(text, textOf(source)) || (state !== 'machine' && state !== 'approved')) continue

      const unit = suspects.find(
        (own) => own.name === name && own.token === token && own.unit?.forms[0] === textOf(source),
      )?.unit
      if (this.#isExcused(tree, name, token, textOf(source), unit?.place)) this.accept([{ source, translation }])
      else throw new Fault('stale', `"${text}" is listed as ${state} for "${textOf(source)}"`)
    }

    const wrong = suspects.filter(({ name, token, unit }) =>
      unit
        ? !this.#isExcused(tree, name, token, unit.forms[0], unit.place)
        : this.knowledgeOf(tree, name).seen.has(token) &&
          !tree.source(name).some(({ forms }) => this.#isAccepted(token, forms[0])),
    )
    if (wrong.length === 0) return

    const { passed, coverage } = await this.checkout.ask(tree, (driver) => driver.check())
    if (passed && wrong.length > (coverage[0]?.flagged ?? 0))
      throw new Fault('passes check', `${wrong.map(({ token }) => token)} were made from other sources`)
  }

  assertSame(rule: string, expected: Tree, actual: Tree) {
    const paths = differences(expected.files, actual.files)
    const details = paths.flatMap((path) => [path, ...changedLines(expected.files.get(path), actual.files.get(path))])

    if (paths.length > 0) throw new Fault(rule, details.join('\n'))
  }

  /** Whether its own source still has a claim to a text. One that was accepted for another belongs to that now. */
  #isOwed(token: string) {
    const isReassigned = (pair: string) => pair.startsWith(`${token} `) && pair !== `${token} ${madeFrom(token)}`
    return !this.#discarded.has(token) && ![...this.#accepted].some(isReassigned)
  }

  #isAccepted(token: string, source: string) {
    return this.#accepted.has(`${token} ${wordingOf(source)}`)
  }

  /**
   * No tool can know what a text was made from if it never saw it, as when an output is taken alone from another branch.
   * That looks just like a person's fresh translation. It is no excuse where the unit's source has changed too.
   */
  #isExcused(tree: Tree, name: string, token: string, source: string, place: string | undefined) {
    if (this.#isAccepted(token, source)) return true

    const { seen, views } = this.knowledgeOf(tree, name)
    const hasChangedSince = (view: readonly PlacedEntry[]) => {
      const wordings = view.map(({ forms }) => wordingOf(forms[0]))
      const isReworded = wordings.includes(madeFrom(token)) && !wordings.includes(wordingOf(source))
      if (!tree.format.isKeyed) return isReworded
      // An item that is new to both arrays has no earlier source, whatever stood in its place.
      if (place?.startsWith(LIST) && !isReworded) return false

      return view.some((own, index) => own.place === place && wordings[index] !== wordingOf(source))
    }
    return !seen.has(token) && !(views.length > 0 && views.every(hasChangedSince))
  }
}
