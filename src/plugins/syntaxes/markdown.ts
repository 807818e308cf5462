// Markdown inside a string, with the roles of MyST.
import { type Fault, isChoice, type MessagePart, type Syntax } from '../../runtime/contracts/index.js'
import { messageOf, reference, scan, wrapped } from './shared/parts.js'

const WORD = String.raw`[\p{L}\p{N}_]`
const CODE = String.raw`(?<role>\{[\w:.-]{1,80}\})?(?<ticks>\x60{1,3})(?!\x60)(?<code>.{1,500}?)(?<!\x60)\k<ticks>(?!\x60)`
const TARGET = String.raw`\((?:[^()\n]|\([^()\n]{0,200}\)){0,1000}\)|\[[^\[\]\n]{1,200}\]`
const LINK = String.raw`(?<open>!?\[)(?<label>(?:[^\[\]]|\[[^\[\]]{0,200}\]){0,500})(?<close>\](?:${TARGET}))`
const STRONG = String.raw`\*\*(?<strong>[^\s*](?:(?:[^*]|\*(?!\*)){0,500}[^\s*])?)\*\*`
const EMPHASIS = String.raw`(?<!${WORD})_(?<emphasis>[^\s_](?:[^_\x60]{0,500}[^\s_\x60\\])?)_(?!${WORD})`
const SYNTAX = new RegExp(String.raw`\\.|${CODE}|${LINK}|${STRONG}|${EMPHASIS}|\[\^[\w-]{1,80}\]`, 'gsu')
const TITLE_AND_TARGET = /^(.*\S)\s*<([^<>]+)>$/s

function read(text: string): (MessagePart | Fault)[] {
  return scan(text, SYNTAX, ({ 0: spelling, groups = {} }) => {
    const { role, ticks, code = '', open, label = '', close = '', strong, emphasis } = groups

    if (spelling.startsWith('\\')) return spelling
    if (strong) return wrapped('**', read(strong), '**')
    if (emphasis) return wrapped('_', read(emphasis), '_')
    if (open && label) return wrapped(open, read(label), close, close)

    const [, title, target] = (role && TITLE_AND_TARGET.exec(code)) || []
    if (title) return wrapped(`${role}${ticks}`, [title], ` <${target}>${ticks}`, `${role}${target}`)
    return reference(spelling, role ? role + code : spelling)
  })
}

/**
 * Stars between a letter and a punctuation mark are shown as they are, and so is an underscore that touches a letter
 * outside it. Chinese and Japanese often run into both.
 */
function printPart(part: MessagePart, index: number, parts: readonly MessagePart[]): string {
  if (typeof part === 'string' || isChoice(part)) return typeof part === 'string' ? part : ''
  if (part.spelling !== '**' && part.spelling !== '_') return part.spelling

  const spellingAt = (at: number): string => {
    const neighbour = parts[at] ?? ''
    return typeof neighbour === 'string' ? neighbour : isChoice(neighbour) ? '' : neighbour.spelling
  }
  const around = `${spellingAt(index - 1).slice(-1)}\0${spellingAt(index + 1).charAt(0)}`

  if (part.spelling === '_' && part.side === 'open') return /^[\p{L}\p{N}]/u.test(around) ? ' _' : '_'
  if (part.spelling === '_') return /[\p{L}\p{N}]$/u.test(around) ? '_ ' : '_'

  if (part.side === 'open') return /^[\p{L}\p{N}]\0[\p{P}\p{S}]$/u.test(around) ? ' **' : '**'
  return /^[\p{P}\p{S}]\0[\p{L}\p{N}]$/u.test(around) ? '** ' : '**'
}

export const markdown: Syntax = {
  parse: (text) => messageOf(read(text)),
  print: (parts) => parts.map(printPart).join(''),
  tolerates: ['reference', 'markup'],
}
