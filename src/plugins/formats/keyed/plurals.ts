import { type Form, type PluralCategory, pluralCategories } from '../../../runtime/contracts/index.js'
import type { Entry } from './outline.js'

export const CATEGORIES: readonly string[] = ['zero', 'one', 'two', 'few', 'many', 'other']

interface PluralOptions {
  type?: Intl.PluralRuleType
  /** The format uses a `zero` form for 0 in every language. */
  explicitZero?: boolean
}

export interface PluralChoice extends Pick<Form, 'plural' | 'singleNumber'> {
  category: string
  /** The source's category whose text is translated. */
  wording: string
  /** Another of the source's categories, whose variables are right too. */
  alternative?: string
}

const ZERO: PluralCategory = { name: 'zero', samples: '0', singleNumber: true }
/** For a language that CLDR has no rules for, a library asks for these or for `other` alone. */
const ONE: PluralCategory = { name: 'one', samples: '1', singleNumber: false }
const OTHER: PluralCategory = { name: 'other', samples: '2,5,21', singleNumber: false }
const PLACEHOLDER = /%|\{+/g

/** The forms that a locale needs of a message, given the source's text for each category, which include `other`. */
export function choosePlurals(
  texts: ReadonlyMap<string, string>,
  locale: string,
  options: PluralOptions,
): PluralChoice[] {
  const categories = pluralCategories(locale, options.type) ?? (options.type === 'ordinal' ? [OTHER] : [ONE, OTHER])
  const addsZero = options.explicitZero && texts.has('zero') && categories[0]?.name !== 'zero'
  const placeholdersIn = (category: string): number => texts.get(category)?.match(PLACEHOLDER)?.length ?? 0

  return [...(addsZero ? [ZERO] : []), ...categories].map(({ name: category, samples: plural, singleNumber }) => {
    if (category === 'other' || !texts.has(category)) return { category, wording: 'other', plural, singleNumber }

    // "One day" would lose the number in a language whose `one` also covers 21.
    const fits = singleNumber || placeholdersIn(category) >= placeholdersIn('other')
    const [wording, alternative] = fits ? [category, 'other'] : ['other', category]
    return { category, wording, alternative, plural, singleNumber }
  })
}

/** Marks the entries whose keys are categories as the forms of one message, provided that `other` is among them. */
export function markPluralForms(entries: readonly Entry[]): void {
  const forms = entries.filter(({ key, role }) => role === 'text' && CATEGORIES.includes(key))
  if (!forms.some(({ key }) => key === 'other')) return

  for (const form of forms) form.plural = { prefix: '', suffix: '', category: form.key }
}
