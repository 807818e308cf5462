// Polyglot.js. Its table of plural rules is short, and it counts any other language as English does.
import { isChoice, type MessagePart, type Syntax } from '../../runtime/contracts/index.js'
import { messageOf, scan, spell, variable, warning } from './shared/parts.js'
import { branchesByRule, countForms, type PluralRule, RULES, ruleIn } from './shared/plurals.js'

const SEPARATOR = '||||'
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
  ro: RULES.romanian,
}

function ruleOf(locale: string): PluralRule {
  const [language = ''] = locale.split(/[-_]/)
  return ruleIn(RULES_BY_LOCALE, locale) ?? ruleIn(RULES_BY_LOCALE, language) ?? RULES.english
}

function partsOf(text: string): readonly MessagePart[] {
  return messageOf(scan(text, VARIABLE, ([spelling, name = '']) => variable(spelling, name))).parts
}

export const polyglot: Syntax = {
  parse(text, { locale }) {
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
