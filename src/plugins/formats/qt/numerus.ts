// Qt has plural rules of its own, which differ from CLDR's in number and in order. `lrelease` builds them in.
import { type Form, languageOf, localeKey } from '../../../runtime/contracts/index.js'
import { type PluralForms, parsePluralForms } from '../gettext/plural-forms.js'

const ENDS_IN_ONE = 'n%10==1 && n%100!=11'
const NO_TEEN = '(n%100<10 || n%100>19)'
const ENDS_IN_FEW = `n%10>=2 && n%10<=4 && ${NO_TEEN}`

const LIKE_ENGLISH =
  'aa ab af am as ay az ba bg bn ca co da de el en eo es et eu fi fo fur fy gl gu ha he hi ia ie it iw ka kk kl km kn ks ' +
  'ku kw ky la lb ln lo mg ml mn mr nb ne nl nn no oc or pa ps pt-pt qu rm rn rw sd si sn so sq ss st sv sw ta te tg tk ' +
  'tn to ts ug ur uz vo wo xh yi zu'

/** The condition for each form but the last, which takes the other numbers. Any other language has one form. */
const CONDITIONS: Record<string, string[]> = {
  [LIKE_ENGLISH]: ['n==1'],
  'br fil fr hy pt ti tl wa': ['n<=1'],
  'be bs hr ru sh sr uk': [ENDS_IN_ONE, ENDS_IN_FEW],
  'cs sk': ['n==1', 'n>=2 && n<=4'],
  'dv ga gv ik iu mi sa se sm': ['n==1', 'n==2'],
  ar: ['n==0', 'n==1', 'n==2', 'n%100>=3 && n%100<=10', 'n%100>=11'],
  cy: ['n==0', 'n==1', 'n>=2 && n<=5', 'n==6'],
  gd: ['n==1 || n==11', 'n==2 || n==12', 'n>=3 && n<=19'],
  is: [ENDS_IN_ONE],
  lt: [ENDS_IN_ONE, `n%10!=0 && ${NO_TEEN}`],
  lv: [ENDS_IN_ONE, 'n!=0'],
  mk: ['n%10==1', 'n%10==2'],
  mt: ['n==1', 'n==0 || (n%100>=1 && n%100<=10)', 'n%100>=11 && n%100<=19'],
  pl: ['n==1', ENDS_IN_FEW],
  ro: ['n==1', 'n==0 || (n%100>=1 && n%100<=19)'],
  sl: ['n%100==1', 'n%100==2', 'n%100==3 || n%100==4'],
}

const HEADERS = new Map(
  Object.entries(CONDITIONS).flatMap(([languages, conditions]) => {
    const formula = conditions.map((condition, index) => `${condition} ? ${index} : `).join('') + conditions.length
    return languages.split(' ').map((language) => [language, `nplurals=${conditions.length + 1}; plural=${formula};`])
  }),
)

function pluralFormsIn(locale: string): PluralForms['forms'] {
  const header = HEADERS.get(localeKey(locale)) ?? HEADERS.get(languageOf(locale)) ?? 'nplurals=1; plural=0;'
  return parsePluralForms(header)?.forms ?? []
}

/** What to translate for each of the locale's forms. Qt's code has one wording for both, unless a catalog adds another. */
export function numerusForms(singular: string, plural: string, locale: string): Form[] {
  const forms = pluralFormsIn(locale)
  const showsNumber = /%L?n/.test(singular)

  return forms.map(({ samples, singleNumber, coversOne }) => {
    const usesSingular = coversOne && forms.length > 1 && (singleNumber || showsNumber)
    const alternative = usesSingular && singular !== plural ? plural : undefined

    return { text: usesSingular ? singular : plural, plural: samples, singleNumber, alternative }
  })
}
