// What cannot be written in this syntax comes out so that it reads back as another message, and is then refused.
import { type Choice, isChoice, type MessagePart } from '../../../runtime/contracts/index.js'
import { CATEGORIES, COUNT } from './parse.js'

/** What no branch can hold: an argument, a plural or a switch that has been written already, a colon and a pipe. */
const OUTSIDE = /(\{(?:[^{}]|\{[^{}]*\})*\}|[:|])/
/** Spaces come singly, since a form that is empty leaves two together. */
const WORDS = /\s|\S+/g

export function printMessage(parts: readonly MessagePart[]): string {
  return parts
    .map((part) => (typeof part === 'string' ? part : isChoice(part) ? printChoice(part) : part.spelling))
    .join('')
}

function printChoice(choice: Choice): string {
  const sentences = choice.branches.map(({ parts }) => printMessage(parts).split(OUTSIDE))
  const [first = []] = sentences
  const columns = first.map((_, index) => sentences.map((pieces) => pieces[index] ?? ''))
  const isText = (index: number): boolean => index % 2 === 0
  const differs = (texts: readonly string[]): boolean => new Set(texts).size > 1

  // All branches need the same pieces outside them, in the same order.
  const isAligned =
    sentences.every(({ length }) => length === first.length) &&
    columns.every((texts, index) => isText(index) || !differs(texts))
  if (!isAligned) return first.join('')

  const needsGroup = columns.map(
    (texts, index) => isText(index) && (differs(texts) || (choice.type !== 'select' && texts.join().includes(COUNT))),
  )
  // A choice whose branches came out alike is still written, around a word.
  if (!needsGroup.includes(true) && sentences.length > 1)
    needsGroup[first.findLastIndex((text, index) => isText(index) && /[^\s,]/.test(text))] = true

  const printed = columns.map((texts, index) => (needsGroup[index] ? printDifference(choice, texts) : texts[0]))
  return (printed.includes(undefined) ? first : printed).join('')
}

/** The library trims each branch, so a word stays in it unless the source had an empty form between two spaces. */
function printDifference(choice: Choice, texts: readonly string[]): string | undefined {
  return printAroundShared(choice, texts, true) ?? printAroundShared(choice, texts, false)
}

/** Leaves the words that all the texts begin and end with outside the group. */
function printAroundShared(choice: Choice, texts: readonly string[], keepsWord: boolean): string | undefined {
  const words = texts.map((text): string[] => text.match(WORDS) ?? [])
  const isShared = (at: number): boolean => {
    const word = words[0]?.at(at)
    if (word === undefined || word.includes(COUNT) || words.some((own) => own.at(at) !== word)) return false

    return word.trim() === '' || !keepsWord || words.every((own) => own.filter((one) => one.trim()).length > 1)
  }

  let before = ''
  let after = ''
  while (isShared(0)) before += words.map((own) => own.shift())[0]
  while (isShared(-1)) after = words.map((own) => own.pop())[0] + after

  const forms = words.map((own) => own.join(''))
  const isWritable = forms.every((form) => form === form.trim())
  return isWritable ? before + printGroup(choice, forms) + after : undefined
}

function printGroup({ type, variable, branches }: Choice, forms: readonly string[]): string {
  const texts = new Map(branches.map(({ key }, index) => [key || 'other', forms[index]]))
  if (type === 'select') return `{${variable}|{${[...texts].map(([key, text]) => `${key}: ${text}`).join(', ')}}}`

  const needsAll = ['two', 'few', 'many'].some((category) => texts.has(category))
  const usual = texts.has('zero') ? ['zero', 'one', 'other'] : [...texts.keys()]
  return `{{${variable}:${(needsAll ? CATEGORIES : usual).map((category) => texts.get(category) ?? '').join('|')}}}`
}
