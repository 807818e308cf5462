// Polyglot.js. Its table of plural rules is short, and it counts any other language as English does.
import { isChoice, type MessagePart, type Syntax } from '../../runtime/contracts/index.js'
import { messageOf, scan, spell, syntaxError, variable, warning } from './shared/parts.js'
import { branchesByRule, countForms, type PluralRule, RULES, ruleIn } from './shared/plurals.js'

const SEPARATOR = '||||'
const DAMAGED_SEPARATOR = /(?<!\|)(?:\|{2,3}|\|{5,7})(?!\|)/
const VARIABLE = /%\{([^{}\n]{0,80})\}/g
const RULES_BY_LOCALE = {
  'id ja ko lo ms th zh': RULES.none,
  'fr tl pt-br': RULES.french,
  'ru uk ua hr bs-Latn-BA bs-Cyrl-BA srl-RS sr-RS': RULES.russian,
  'cs sk': RULES.czech,
  'is mk': RULES.icelandic,
  'sl-SL': RULES.slovenian,
  ar: RULES.arabic,
  lt: RULES.lithuanian,
  pl: RULES.polish,
  // Unlike the others' rule for Romanian, its own counts 101 as it does 20.
  ro: (n: number) => (n > 1 && n % 100 === 1 ? 2 : RULES.romanian(n)),
}

function ruleOf(locale: string): PluralRule {
  const [language = ''] = locale.split(/[-_]/)
  return ruleIn(RULES_BY_LOCALE, locale) ?? ruleIn(RULES_BY_LOCALE, language) ?? RULES.english
}

function partsOf(text: string): readonly MessagePart[] {
  return messageOf(scan(text, VARIABLE, ([spelling, name = '']) => variable(spelling, name))).parts
}

export const polyglot: Syntax = {
  parse(text, { locale, source }) {
    const [damaged] = (source.includes(SEPARATOR) && DAMAGED_SEPARATOR.exec(text)) || []
    if (damaged) return messageOf([text, syntaxError(`it has ${damaged} in place of ${SEPARATOR}`)])
    if (!text.includes(SEPARATOR)) return { parts: partsOf(text) }

    const branches = text.split(SEPARATOR).map((form) => ({ key: '', parts: partsOf(form.trim()) }))
    const wanted = countForms(ruleOf(locale))
    const tooFew = warning('plural-forms', `it has ${branches.length} plural forms, and Polyglot needs ${wanted}`)

    return { parts: [{ kind: 'choice', type: 'plural', branches }], faults: branches.length < wanted ? [tooFew] : [] }
  },

  print(parts) {
    const forms = parts.find(isChoice)?.branches ?? [{ parts }]
    return forms.map((form) => spell(form.parts)).join(` ${SEPARATOR} `)
  },

  branchesFor: ({ branches }, locale) => branchesByRule(branches, ruleOf(locale)),
}
