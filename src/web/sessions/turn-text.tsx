// A turn's text, with the words that the engine was unsure of and the phrase that was searched for.
import escapeStringRegexp from 'escape-string-regexp'
import type { ComponentChild, VNode } from 'preact'
import { DOUBTFUL_BELOW } from '../../runtime/speech/transcripts/words.js'
import { guessedAttributes, textAttributes } from '../parts/index.js'
import type { ShownTurn } from './types.js'

interface TurnTextProps {
  text: string
  language: string | null
  words?: ShownTurn['words']
  search?: string
}

export function attributesOf(text: string, language: string | null): ReturnType<typeof textAttributes> {
  return language ? textAttributes(language) : guessedAttributes(text)
}

export function TurnText({ text, language, words, search }: TurnTextProps): VNode {
  const parts: ComponentChild[] = []
  let taken = 0
  let read = 0

  for (const { text: spoken, confidence = 1 } of words ?? []) {
    const word = spoken.trim()
    const start = text.indexOf(word, read)
    if (start < 0 || word === '') continue

    read = start + word.length
    if (confidence >= DOUBTFUL_BELOW) continue

    parts.push(
      highlighted(text.slice(taken, start), search),
      <u title={`Perhaps misheard: ${Math.round(100 * confidence)}% sure`}>{highlighted(word, search)}</u>,
    )
    taken = read
  }

  return (
    <p class="text" {...attributesOf(text, language)}>
      {parts}
      {highlighted(text.slice(taken), search)}
    </p>
  )
}

function highlighted(text: string, search: string | undefined): ComponentChild {
  if (!search) return text

  const phrase = new RegExp(`(${search.split(/\s+/).map(escapeStringRegexp).join('\\s')})`, 'iu')
  return text.split(phrase).map((part, index) => (index % 2 ? <mark key={index}>{part}</mark> : part))
}
