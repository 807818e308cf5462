// Laravel. A variable has no end of its own: the names that the program passes are replaced wherever they stand.

import { type Branch, type Fault, isChoice, type MessagePart, type Syntax } from '../../runtime/contracts/index.js'
import { UNSPACED_LETTER } from '../../runtime/contracts/writing-systems.js'
import { messageOf, scan, spell, syntaxError, variable, warning } from './shared/parts.js'
import { branchesWithIntervals, covers, looksPlural, pipeRuleOf, withHarmlessPipes } from './shared/pipes.js'
import { WHOLE_NUMBERS } from './shared/plurals.js'

const COUNT = ':count'
const NAME = /(?<![\w:]):([A-Za-z]\w{0,80})/g
const AFTER_COLON = /:([A-Za-z]\w{0,80})/g
const IDENTIFIER = /^[a-z]{2,}[A-Z_]/
const INTERVAL = /^\s*[{[][-\d*.,\s]+[}\]]/
/** With either bracket missing, Laravel shows the rest as text. */
const HALF_INTERVAL = /^\s*(?:[{[][-\d*][-\d*.,]*(?![^[\]{}]*[}\]])|[-\d*][-\d*.,]*[}\]])/

/** `isShown` tells whether any number reaches the form at a place. */
function intervalFaults(text: string, isShown: (place: number) => boolean): Fault[] {
  return text.split('|').flatMap((form, place) => {
    const [half] = HALF_INTERVAL.exec(form) ?? []
    if (!half) return []

    const reason = `its interval ${half.trim()} lacks a bracket`
    return isShown(place) ? syntaxError(reason) : warning('plural-forms', reason)
  })
}

function partsOf(text: string, source: string): readonly MessagePart[] {
  const known = Array.from(source.matchAll(NAME), ([, name = '']) => name).sort((a, b) => b.length - a.length)
  const spellingsOf = (name: string): string[] => {
    const lowerCase = name.toLowerCase()
    return [name, lowerCase, name.toUpperCase(), name.charAt(0).toUpperCase() + name.slice(1)]
  }

  const found = scan(text, AFTER_COLON, ({ 0: whole, 1: word = '', index }) => {
    const name = known.find((own) => spellingsOf(own).includes(word.slice(0, own.length)))
    const length = (name ?? word).length + 1
    // As in Swedish "EU:s", or a time such as "HH:mm". Chinese has no space before a real variable either.
    const before = text.charAt(index - 1)
    const isProse = /[\p{L}\p{N}:]/u.test(before) && !(UNSPACED_LETTER.test(before) && IDENTIFIER.test(word))
    if (!name && isProse) return whole

    return [variable(whole.slice(0, length), (name ?? word).toLowerCase()), whole.slice(length)]
  })
  return messageOf(found).parts
}

export const laravel: Syntax = {
  parse(text, { source, locale }) {
    if (!looksPlural(source, COUNT)) return { parts: partsOf(text, source) }

    if (!text.includes('|') && !INTERVAL.test(text))
      return { parts: partsOf(text, source), faults: intervalFaults(text, () => true) }

    const branches = text.split('|').map((form): Branch => {
      const [key = ''] = INTERVAL.exec(form) ?? []
      return { key: key.trim(), parts: partsOf(form.slice(key.length).trim(), source) }
    })
    const rule = pipeRuleOf(locale)
    const isUncovered = (n: number): boolean => !branches.some(({ key }) => covers(key, n))
    const isShown = (place: number): boolean =>
      WHOLE_NUMBERS.some((n) => isUncovered(n) && (branches[rule(n)] ? rule(n) : 0) === place)

    const faults = text === source ? [] : intervalFaults(text, isShown)
    const number = WHOLE_NUMBERS.find((n) => !branches[rule(n)] && isUncovered(n))
    if (number !== undefined) faults.push(warning('plural-forms', `it has no plural form for ${number}`))

    return { parts: [{ kind: 'choice', type: 'plural', branches }], faults }
  },

  print(parts) {
    const printBranch = ({ key, parts: own }: Branch): string => (key ? `${key} ` : '') + spell(own, withHarmlessPipes)

    return parts.find(isChoice)?.branches.map(printBranch).join('|') ?? spell(parts)
  },

  // A form's place is counted among all of them, so those with intervals come last.
  branchesFor: ({ branches }, locale) => branchesWithIntervals(branches, pipeRuleOf(locale)),
}
