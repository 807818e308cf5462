// Shows the model short stand-ins that it copies well, and puts the kept text back in their place.
import { MARK, type Passage, slice, VALUE } from './passage.js'

export interface PlaceholderStyle {
  write(number: number): string
  pattern: RegExp
}

export const AS_NAMES: PlaceholderStyle = { write: (number) => `X${number}`, pattern: /X\d+/g }
export const AS_REFERENCES: PlaceholderStyle = { write: (number) => `[${number}]`, pattern: /\[\d+\]/g }

const ENDS_IN_OPENING_TAG = /<[^/<>][^<>]*(?<!\/)>$/
const WORD_CHARACTER = /[\p{L}\p{N}]/u

interface Placeholder extends Passage {
  name: string
  /** It holds a tag, or a variable that is filled in by position. */
  keepsItsOrder: boolean
  /** Whether it touched the text on that side, as a tag touches the word that it wraps. */
  touchesLeft: boolean
  touchesRight: boolean
  /** It opens a tag whose text does not start with a hyphen. The model likes to add one, as in "X1-Bedingungen". */
  shedsHyphen: boolean
}

export interface Masked {
  text: string
  /** Undefined unless the reply has each placeholder once, in an order that works. */
  unmask(reply: string): Passage | undefined
}

/** `ordered` are the spellings of the variables that must not change places. */
export function mask(sentence: Passage, style: PlaceholderStyle, ordered: readonly string[]): Masked {
  const { shape } = sentence
  const placeholders: Placeholder[] = []
  let number = 0

  const text = shape.replace(/[\uE000\uE001]+/g, (run, start: number) => {
    do number++
    while (shape.includes(style.write(number)))

    const name = style.write(number)
    const [left = ' ', right = ' '] = [shape[start - 1], shape[start + run.length]]
    const kept = slice(sentence, start, start + run.length)
    placeholders.push({
      ...kept,
      name,
      keepsItsOrder: ['<', ...ordered].some((spelling) => kept.text.includes(spelling)),
      touchesLeft: run.startsWith(MARK) && /\S/.test(left),
      touchesRight: run.endsWith(MARK) && WORD_CHARACTER.test(right),
      shedsHyphen: ENDS_IN_OPENING_TAG.test(kept.text) && /[^\s-]/.test(right),
    })

    return (WORD_CHARACTER.test(left) ? ' ' : '') + name + (WORD_CHARACTER.test(right) ? ' ' : '')
  })

  return {
    text: text.replace(/\s+/g, ' '),
    unmask: (reply) => (isFaithful(reply, text, placeholders, style) ? restore(reply, placeholders, style) : undefined),
  }
}

function isFaithful(
  reply: string,
  source: string,
  placeholders: Placeholder[],
  { pattern }: PlaceholderStyle,
): boolean {
  const names = (text: string): string[] => text.match(pattern) ?? []
  if (names(reply).sort().join() !== names(source).sort().join()) return false

  const ordered = placeholders.filter(({ keepsItsOrder }) => keepsItsOrder).map(({ name }) => name)
  if (
    names(reply)
      .filter((name) => ordered.includes(name))
      .join() !== ordered.join()
  )
    return false

  // A link must not come back with its words outside it.
  const wordsAfter = (text: string, name: string): boolean =>
    WORD_CHARACTER.test(text.split(pattern)[names(text).indexOf(name) + 1] ?? '')
  return placeholders.every(({ name, touchesRight }) => !touchesRight || wordsAfter(reply, name))
}

function restore(reply: string, placeholders: Placeholder[], { pattern }: PlaceholderStyle): Passage {
  const withSpaces = new RegExp(`( ?)(${pattern.source})( ?- ?)?( ?)`, 'g')

  const fill = (contentOf: (placeholder: Placeholder) => string): string =>
    reply.replace(withSpaces, (found, left: string, name: string, hyphen: string | undefined, space: string) => {
      const placeholder = placeholders.find((candidate) => candidate.name === name)
      if (!placeholder) return found

      const right = (placeholder.shedsHyphen ? '' : (hyphen ?? '')) + space
      return (
        (placeholder.touchesLeft ? '' : left) +
        contentOf(placeholder) +
        (placeholder.touchesRight ? right.replace(/^ /, '') : right)
      )
    })

  return { text: fill(({ text }) => text), shape: fill(({ text }) => VALUE.repeat(text.length)) }
}
