// Divides a form into whole sentences, one for each branch that the target needs, and puts their translations together.
import {
  type Branch,
  type Choice,
  type Fault,
  type Form,
  isChoice,
  joinText,
  type MessagePart,
  type Placeholder,
  placeholdersIn,
} from '../../contracts/index.js'
import { sum } from '../../core/collections.js'
import { type Sentence, type SentenceHints, type SentencePart, toSentence } from './sentence.js'
import { readSource, readText, type UnitSyntax } from './unit-syntax.js'

export type SentenceAnswers = ReadonlyMap<Sentence, readonly SentencePart[]>

export interface PreparedForm {
  /** What to ask the model for. */
  sentences: readonly Sentence[]
  /** The text for the file. */
  assemble(answers: SentenceAnswers): string | Fault
}

type Assemble = (answers: SentenceAnswers) => readonly MessagePart[]

/** Two plurals in Arabic make this many sentences. A message with more has its branches translated where they stand. */
const MOST_SENTENCES = 36

export function prepareForm(forms: readonly Form[], index: number, unit: UnitSyntax, locale: string): PreparedForm {
  const form = wordingFor(forms, index, unit, locale)
  const { parts, print } = readSource(unit, form, locale)
  const alternative = form.alternative ? readText(unit, form, locale, form.alternative).parts : []

  const { plural, singleNumber } = form
  const hints = { plural, singleNumber, spare: variablesIn(alternative) }

  if (isFlat(parts)) {
    const sentence = toSentence(parts, hints, unit)
    return { sentences: [sentence], assemble: (answers) => print(answers.get(sentence) ?? parts) }
  }

  const all: Sentence[] = []
  const addSentence = (own: readonly SentencePart[], ownHints: SentenceHints): Sentence => {
    const sentence = toSentence(own, ownHints, unit)
    all.push(sentence)
    return sentence
  }

  const assemble = divide(withBranchesFor(locale, parts, unit), hints, addSentence)
  // A sentence with no words stays as it is, but a form must be asked for to be settled.
  const sentences = [all.filter(hasWords), all.filter(({ text }) => text !== '')].find((own) => own.length > 0) ?? all

  return { sentences, assemble: (answers) => print(assemble(answers)) }
}

function isFlat(parts: readonly MessagePart[]): parts is readonly SentencePart[] {
  return !parts.some(isChoice)
}

function hasWords({ parts }: Sentence): boolean {
  return parts.some((part) => typeof part === 'string' && /\p{L}/u.test(part))
}

function variablesIn(parts: readonly MessagePart[]): Placeholder[] {
  return placeholdersIn(parts).filter(({ kind }) => kind === 'variable')
}

/** A format may not know the syntax's count. "One lamp" will not do for a form that also covers 21. */
function wordingFor(forms: readonly Form[], index: number, unit: UnitSyntax, locale: string): Form {
  const form = forms[index] ?? { text: '' }
  const last = forms.at(-1)
  if (!last?.plural || !form.plural || form.singleNumber || form.text === last.text) return form

  const showsCount = ({ text }: Form): boolean =>
    variablesIn(readText(unit, form, locale, text).parts).some(({ counts }) => counts)
  const isSibling = forms.length <= 6 && form.plural !== last.plural

  return isSibling && showsCount(last) && !showsCount(form) ? { ...form, text: last.text, masks: last.masks } : form
}

function withBranchesFor(locale: string, parts: readonly MessagePart[], unit: UnitSyntax): readonly MessagePart[] {
  return parts.map((part) => {
    if (!isChoice(part)) return part

    const branches = unit.syntax.branchesFor?.(part, locale) ?? part.branches
    return { ...part, branches: branches.map((own) => ({ ...own, parts: withBranchesFor(locale, own.parts, unit) })) }
  })
}

function divide(
  parts: readonly MessagePart[],
  hints: SentenceHints,
  addSentence: (parts: readonly SentencePart[], hints: SentenceHints) => Sentence,
): Assemble {
  const divideChoice = (choice: Choice, before: readonly MessagePart[], after: readonly MessagePart[]): Assemble => {
    const branches = choice.branches.map((branch) => {
      const whole = joinText([...before.map(moved), ...branch.parts, ...after.map(moved)])
      return { key: branch.key, assemble: divide(whole, hintsFor(choice, branch, hints), addSentence) }
    })
    return (answers) => [
      { ...choice, branches: branches.map((own) => ({ key: own.key, parts: own.assemble(answers) })) },
    ]
  }

  const at = parts.findIndex(isChoice)
  const first = parts[at]
  if (first && isChoice(first) && (parts.length === 1 || canJoinSurroundings(parts)))
    return divideChoice(first, parts.slice(0, at), parts.slice(at + 1))

  const inPlace = new Map<SentencePart, Assemble>()
  const flat = parts.map((part): SentencePart => {
    if (!isChoice(part)) return part

    const standIn: Placeholder = { kind: 'reference', spelling: '', id: '', masked: true }
    inPlace.set(standIn, divideChoice(part, [], []))
    return standIn
  })

  const sentence = addSentence(flat, hints)
  return (answers) => (answers.get(sentence) ?? flat).flatMap((part) => inPlace.get(part)?.(answers) ?? part)
}

/** Whether the text around a message's choices can go into each of their branches. */
function canJoinSurroundings(parts: readonly MessagePart[]): boolean {
  const isTied = (part: MessagePart): boolean => typeof part !== 'string' && (isChoice(part) || part.elsewhere === null)
  const holdsChoice = (part: MessagePart): boolean =>
    isChoice(part) && part.branches.some((branch) => branch.parts.some(isChoice))

  const isSimple = parts.filter(isTied).length === 1 && !parts.some(holdsChoice)
  const isMovable = isSimple || placeholdersIn(parts).every(({ elsewhere }) => elsewhere !== null)
  // Not every syntax can escape a brace inside a branch.
  const hasBraces = parts.some((part) => typeof part === 'string' && /[{}]/.test(part))

  return isMovable && !hasBraces && countSentences(parts) <= MOST_SENTENCES
}

function countSentences(parts: readonly MessagePart[]): number {
  return parts
    .filter(isChoice)
    .reduce((product, { branches }) => product * sum(branches, (branch) => countSentences(branch.parts)), 1)
}

/** As it must be spelled inside another choice than its own. */
function moved(part: MessagePart): MessagePart {
  if (typeof part === 'string' || isChoice(part) || !part.elsewhere) return part
  return { ...part, spelling: part.elsewhere, elsewhere: undefined }
}

function hintsFor(choice: Choice, branch: Branch, outer: SentenceHints): SentenceHints {
  const kept = outer.spare.filter(({ elsewhere }) => elsewhere === undefined)
  const spare = [...kept, ...variablesIn(branch.alternative?.filter((part) => !isChoice(part)) ?? [])]
  const variantWith = (more: string | undefined): string | undefined =>
    [outer.variant, more].filter(Boolean).join('; ') || undefined

  if (choice.type === 'select') return { ...outer, spare, variant: variantWith(`${choice.variable}: ${branch.key}`) }

  const { plural, singleNumber } = branch
  const variant = variantWith(outer.plural && `the other number is ${outer.plural}`)
  return { plural, singleNumber, spare, variant }
}
