// Vue I18n up to version 8, for Vue 2. It has no escapes, and a bare `@` is text.
import { isChoice, type MessagePart, type Syntax } from '../../runtime/contracts/index.js'
import { messageOf, reference, scan, spell, syntaxError, variable } from './shared/parts.js'
import { withHarmlessPipes } from './shared/pipes.js'
import { vueI18n } from './vue-i18n.js'

const SYNTAX = /%?\{(\w[^{}]{0,80})\}|@(?:\.[a-zA-Z]{1,20})?:(?:([\w./-]{1,200})|\(([\w:./-]{1,200})\))|\{/g
const CONTINUES_KEY = /^[\w./-]/

function read(text: string): ReturnType<typeof messageOf> {
  const found = scan(text, SYNTAX, ([spelling, name, bareKey, key = bareKey]) => {
    if (name !== undefined) return variable(spelling, name)
    return key === undefined ? syntaxError('it has a { that starts no variable') : reference(spelling, key)
  })
  return messageOf(found)
}

function printPart(part: MessagePart, index: number, parts: readonly MessagePart[]): string {
  const next = spell(parts.slice(index + 1, index + 2))

  // The library drops a % before a brace, so a word joiner goes between them.
  if (typeof part === 'string') return part.endsWith('%') && next.startsWith('{') ? `${part}\u2060` : part
  if (isChoice(part))
    return part.branches.map((branch) => withHarmlessPipes(branch.parts.map(printPart).join(''))).join(' | ')

  const runsOn = part.kind === 'reference' && CONTINUES_KEY.test(next)
  return runsOn ? part.spelling.replace(/:([^()]+)$/, ':($1)') : part.spelling
}

export const vueI18n8: Syntax = {
  parse(text, { source }) {
    if (!source.includes('|') || !text.includes('|')) return read(text)

    const forms = text.split('|').map((form) => read(form.trim()))
    return {
      parts: [{ kind: 'choice', type: 'plural', branches: forms.map(({ parts }) => ({ key: '', parts })) }],
      faults: forms.flatMap(({ faults }) => faults),
    }
  },

  print: (parts) => parts.map(printPart).join(''),
  branchesFor: vueI18n.branchesFor,
  tolerates: ['variable'],
}
