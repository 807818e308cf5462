// Reads the strings out of a language model's reply. It allows for wrapping, and never mends broken JSON.
import type { UnusableReply } from '../../../runtime/contracts/index.js'
import { isRecord, parseJson, textAt } from '../../http/index.js'

/** Sent and billed with every request, hence the short name. The root is an object since most providers demand it. */
export const REPLY_SCHEMA = {
  type: 'object',
  properties: { t: { type: 'array', items: { type: 'string' } } },
  required: ['t'],
  additionalProperties: false,
} as const

/** The same for a reply of just so many strings, which leaves a model no room to merge or split items. */
export function countedReplySchema(count: number): object {
  return { ...REPLY_SCHEMA, properties: { t: { ...REPLY_SCHEMA.properties.t, minItems: count, maxItems: count } } }
}

/** Where a model that answers with objects puts its translation. Beside one of these, `text` is the source. */
const TRANSLATION_FIELD = /^(translat|target|output|result)/i
const THOUGHT_END = /<\/(?:think|thinking|thought)>/
const THOUGHT_START = /^\s*<(?:think|thinking|thought)>/
const JSON_START = /^\s*(\[\s*)?[[{]\s*"/
const FENCE = '```'

export type ReplyStrings = { strings: string[] } | { unusable: UnusableReply }

export function unusable(reason: UnusableReply['reason'], detail?: string): ReplyStrings {
  return { unusable: { reason, detail } }
}

export const TRUNCATED = unusable('truncated', 'the reply reached the limit on its length')

/** Joins the text of a reply that comes in parts, leaving out those with reasoning. */
export function textOfParts(parts: unknown[]): string {
  return parts.map((part) => (textAt(part, 'type') === 'text' && textAt(part, 'text')) || '').join('')
}

export function stringsIn(content: string): ReplyStrings {
  // The whole reply is tried first, since a translation may itself hold a fence or a closing tag.
  const reply = parseJson(content) ?? unwrapped(content)
  if (reply === undefined) return unusable('malformed', 'the reply is not valid JSON')

  const strings = listIn(reply)?.map(stringOf)
  if (strings?.every((text) => text !== undefined)) return { strings }

  return unusable('malformed', 'the reply is not a JSON array of strings')
}

function stringOf(item: unknown): string | undefined {
  if (!isRecord(item)) return typeof item === 'string' ? item : undefined

  const field = Object.keys(item).find((name) => TRANSLATION_FIELD.test(name) && !/lang|locale|note/i.test(name))
  return textAt(item, field ?? 'text')
}

function unwrapped(content: string): unknown {
  if (THOUGHT_START.test(content)) return afterThought(content)
  // JSON that broke off. Any tag or fence in it is part of a string.
  if (JSON_START.test(content)) return undefined

  // Some chat templates open the thought in the prompt, so that the reply holds only its end.
  const endsThoughtLate = THOUGHT_END.test(content.slice(content.lastIndexOf(FENCE) + 1))
  return afterThought(content) ?? (endsThoughtLate ? undefined : fenced(content))
}

function afterThought(content: string): unknown {
  const end = THOUGHT_END.exec(content)
  if (!end) return undefined

  const answer = content.slice(end.index + end[0].length)
  return parseJson(answer) ?? fenced(answer)
}

/** From the first fence to the last, so that a reply with two blocks is not read as either. */
function fenced(content: string): unknown {
  const start = content.indexOf(FENCE)
  const end = content.lastIndexOf(FENCE)
  // After a bracket, the fence may be inside a string of JSON that broke off.
  if (end <= start || /[[{]/.test(content.slice(0, start))) return undefined

  return parseJson(content.slice(start, end).replace(/^`+\w*|`{1,3}$/g, ''))
}

function listIn(reply: unknown): unknown[] | undefined {
  if (Array.isArray(reply)) return reply

  const lists = isRecord(reply) ? Object.values(reply).filter(Array.isArray) : []
  return lists.length === 1 ? lists[0] : undefined
}
