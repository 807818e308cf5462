// Where a subtitle's text may break, and how well.
import { functionWordsOf } from './function-words.js'
import { widthOf } from './text-width.js'

/** The text between two places where a line may break: usually a word. */
export interface TextPiece {
  /** With the space that follows, which takes no room at the end of a line. */
  text: string
  width: number
  /** Of a break after it. */
  cost: number
}

export const BREAK_COST = {
  sentence: 0,
  clause: 1,
  beforeConjunction: 2,
  beforePhrase: 3,
  word: 5,
  afterConjunction: 8,
  /** Taken only where the limits leave no other way. */
  forbidden: 1000,
}

export const SENTENCE_END = /(\p{Sentence_Terminal}|…)[\p{Pe}\p{Pf}\p{Pi}"'\s]*$/u
export const CLAUSE_END = /(\p{Terminal_Punctuation}|[–—])[\p{Pe}\p{Pf}"'\s]*$/u

const TITLE_END = /(?<!\p{L})(Mr|Mrs|Ms|Dr|Dra|Prof|St|Sr|Sra|M|Mme|Hr|Fr|Nr|vs|e\.g|i\.e)\.\s*$/u
const ONLY_OPENING = /^[\p{Ps}«¿¡-]+\s*$/u
const ONLY_CLOSING = /^[\p{Pe}\p{Terminal_Punctuation}»%]+\s*$/u
const AROUND_WORD = /^[^\p{L}\p{N}]+|\s+$/gu
/** The dictionary cuts the endings off Japanese verbs, and they are written in hiragana. */
const JAPANESE_ENDING = /^\p{sc=Hiragana}{1,3}\P{L}*$/u
/** Enough of a text's end to see how it ends. */
const ENDING_LENGTH = 40

/** `next` tells a full stop from the dot of an abbreviation, and from dots that trail off. */
export function endsSentence(text: string, next = ''): boolean {
  const ending = text.slice(-ENDING_LENGTH)
  const goesOn = /[.…]\s*$/.test(ending) && /^(\p{Ll}|\.\.\.|…)/u.test(next)

  return SENTENCE_END.test(ending) && !TITLE_END.test(ending) && !goesOn
}

export function breakCost(before: string, after: string, language: string | null | undefined): number {
  if (ONLY_CLOSING.test(after) || ONLY_OPENING.test(before) || TITLE_END.test(before)) return BREAK_COST.forbidden
  if (endsSentence(before, after)) return BREAK_COST.sentence
  if (CLAUSE_END.test(before)) return BREAK_COST.clause

  const { leading, trailing, conjunctions } = functionWordsOf(language)
  const [last, next] = [bare(before), bare(after)]
  // "d'un" and "jusqu'à" end in a word of their own.
  const isLeading = leading.has(last) || leading.has(last.replace(/^.*['’](?=\p{L}{2}|à)/u, ''))

  if (isLeading || trailing.has(next.replace(/\p{P}+$/u, ''))) return BREAK_COST.forbidden
  if (conjunctions.has(last)) return BREAK_COST.afterConjunction
  if (conjunctions.has(next)) return BREAK_COST.beforeConjunction
  if (leading.has(next) || trailing.has(last)) return BREAK_COST.beforePhrase
  return JAPANESE_ENDING.test(after) ? BREAK_COST.afterConjunction : BREAK_COST.word
}

function bare(word: string): string {
  return word.replace(AROUND_WORD, '').toLowerCase().normalize()
}

export function measurePieces(texts: readonly string[], language: string | null | undefined): TextPiece[] {
  return texts.map((text, index) => {
    const next = texts[index + 1]
    return { text, width: widthOf(text), cost: next ? breakCost(text, next, language) : BREAK_COST.sentence }
  })
}

export function joinPieces(pieces: readonly TextPiece[]): string {
  return pieces
    .map(({ text }) => text)
    .join('')
    .trim()
}

/** Gives the width of the pieces from one index up to another, as one line. */
export function lineWidths(pieces: readonly TextPiece[]): (from: number, end: number) => number {
  const starts = [0]
  const ends = [0]

  for (const [index, { text, width }] of pieces.entries()) {
    const reached = (starts[index] as number) + width
    starts.push(reached)
    ends.push(text.endsWith(' ') ? reached - 1 : reached)
  }
  return (from, end) => (end > from ? (ends[end] as number) - (starts[from] as number) : 0)
}
