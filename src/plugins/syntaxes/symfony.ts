// Symfony's own message format. Its `+intl-icu` files are ICU.
import { type Branch, isChoice, localeKey, type MessagePart, type Syntax } from '../../runtime/contracts/index.js'
import { messageOf, scan, spell, variable } from './shared/parts.js'
import { branchesWithIntervals, covers, looksPlural, pipeRuleOf } from './shared/pipes.js'
import { type PluralRule, RULES, WHOLE_NUMBERS } from './shared/plurals.js'

const COUNT = '%count%'
/** Symfony replaces whatever it is given. These are the spellings that it and its validators use. */
const VARIABLE = /%[A-Za-z_][\w.-]{0,80}%|\{\{ ?\w{1,80} ?\}\}/g
const FORM = /(?:\|\||[^|])+/g
const INTERVAL = /^(?:\{\s*-?\d[-\d.,\s]*\}|[[\]]\s*(?:-Inf|-?[\d.]+)\s*,\s*(?:\+?Inf|-?[\d.]+)\s*[[\]])/
const LABEL = /^\w+:\s*/

function ruleOf(locale: string): PluralRule {
  return localeKey(locale) === 'pt-br' ? RULES.french : pipeRuleOf(locale)
}

function isCounted(source: string): boolean {
  return source.includes(COUNT) || looksPlural(source, COUNT)
}

function partsOf(text: string): readonly MessagePart[] {
  return messageOf(scan(text, VARIABLE, ([own]) => variable(own, own, { counts: own === COUNT }))).parts
}

function branchOf(form: string): Branch {
  const text = form.replaceAll('||', '|').trim()
  const [key = ''] = INTERVAL.exec(text) ?? []

  return { key, parts: partsOf(key ? text.slice(key.length).trimStart() : text.replace(LABEL, '')) }
}

function printBranch({ key, parts }: Branch): string {
  const text = spell(parts, (own) => own.replaceAll('|', '||'))
  // A first word with a colon would be dropped as a label, so it gets a label to drop.
  const prefix = key || (LABEL.test(text) ? 'text:' : '')

  return prefix ? `${prefix} ${text}` : text
}

export const symfony: Syntax = {
  parse(text, { source, locale }) {
    if (!isCounted(source)) return { parts: partsOf(text) }

    const branches = (text.match(FORM) ?? []).map(branchOf)
    const byPlace = branches.filter(({ key }) => key === '')
    if (branches.length === 1 && byPlace[0]) return { parts: byPlace[0].parts }

    const rule = ruleOf(locale)
    const isLeftOut = (n: number, forms: readonly Branch[]): boolean =>
      !forms.some(({ key }) => covers(key, n)) && !forms.filter(({ key }) => key === '')[rule(n)]
    // A source that has only intervals may leave out the numbers that it is never given.
    const wanted = (source.match(FORM) ?? []).map(branchOf)
    const isGiven = (n: number): boolean => wanted.some(({ key }) => key === '' || covers(key, n))
    const number = text === source ? undefined : WHOLE_NUMBERS.find((n) => isGiven(n) && isLeftOut(n, branches))

    const reason = `it has no plural form for ${number}`
    return {
      parts: [{ kind: 'choice', type: 'plural', branches }],
      faults: number === undefined ? [] : [{ check: 'plural-forms', severity: 'error', reason }],
    }
  },

  print(parts, { source }) {
    if (!isCounted(source)) return spell(parts)

    const forms = (parts.find(isChoice)?.branches ?? [{ key: '', parts }]).map(printBranch)
    return forms.join(forms.some((form) => /^\||\|$/.test(form)) ? ' | ' : '|')
  },

  branchesFor({ branches }, locale) {
    // The first form that fits is shown, and one that goes by its place is looked at last.
    const needed = branchesWithIntervals(branches, ruleOf(locale))
    return [...needed.filter(({ key }) => key !== ''), ...needed.filter(({ key }) => key === '')]
  },
}
