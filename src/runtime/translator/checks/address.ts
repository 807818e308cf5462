// Finds a reply that says "Sie" in a project that says "du", or the other way round.
import { languageOf } from '../../contracts/index.js'
import type { Example } from '../work.js'
import type { Doubt, Rendering } from './doubt.js'

interface FormOfAddress {
  pronoun: string
  /** Words that leave no doubt. */
  certain: RegExp
  /** Words that may also mean something else, and count only where an English source says "you" or "your". */
  likely?: RegExp
}

const FEWEST_USES = 4
const LEAST_SHARE = 0.9
const SECOND_PERSON = /\byour?\b/i
const THIRD_PERSON = /\b(?:he|she|it|they|his|her|its|their|them)\b|['’]s\b/i
const ABOUT_ADDRESS = /formal|polite|familiar|\baddress (?:the )?(?:user|reader|people|them)/i

const FORMS: Record<string, [informal: FormOfAddress, formal: FormOfAddress]> = {
  cs: [form('ty', 'tebe tobě tvůj tvoje tvé tvého můžeš chceš'), form('vy', 'vás vám váš vaše vašeho můžete chcete')],
  de: [
    form('du', 'du dich dir dein\\p{L}*'),
    {
      pronoun: 'Sie',
      // At the start of a sentence these may mean "she", "they" or "their".
      certain: /\p{Ll},? (?:Sie|Ihnen|Ihr(?:e[mnrs]?)?)(?!\p{L})/u,
      likely: /(?<!\p{L})(?:Sie|Ihnen|Ihr(?:e[mnrs]?)?)(?!\p{L})/u,
    },
  ],
  es: [
    form('tú', 'tú tus? contigo puedes quieres deseas estás tienes debes asegúrate inténtalo'),
    form('usted', 'usted asegúrese inténtelo', 'sus? desea quiere está\\sseguro'),
  ],
  fr: [form('tu', 'tu toi ta tes', 'ton'), form('vous', 'vous votre vos veuillez')],
  it: [form('tu', 'tu tu[oae] tuoi puoi vuoi devi'), form('Lei', 'voglia', 'lei su[oae] suoi desidera')],
  nl: [form('je', 'je jij jou jouw'), form('u', 'uw', 'u')],
  ru: [form('ты', 'ты теб[яе] тобой тво\\p{L}{1,3}'), form('вы', 'вы ва[см] вами ваш\\p{L}{0,3}')],
  uk: [form('ти', 'ти тебе тобі твій тво[яєї]\\p{L}{0,2}'), form('ви', 'ви ва[см] вами ваш\\p{L}{0,3}')],
  zh: [
    { pronoun: '你', certain: /(?<!迷)你(?!们|們)/ },
    { pronoun: '您', certain: /您/ },
  ],
}

export function findWrongAddress(rendering: Rendering): Doubt | undefined {
  const { locale, instructions } = rendering.brief
  const [informal, formal] = FORMS[languageOf(locale)] ?? []
  if (!informal || !formal || instructions) return undefined

  return findInPlaceOf(informal, formal, rendering) ?? findInPlaceOf(formal, informal, rendering)
}

function findInPlaceOf(usual: FormOfAddress, stray: FormOfAddress, rendering: Rendering): Doubt | undefined {
  const { source, reply, brief, habits, address = [], note } = rendering
  if (!isUsedIn(stray, { source: source.prose, translation: reply.prose })) return undefined

  const uses = habits.count(usual, isUsedIn)
  if (uses < FEWEST_USES || uses < LEAST_SHARE * (uses + habits.count(stray, isUsedIn))) return undefined

  // A folder may have a tone of its own, and what people ask for counts for more than a habit.
  const isTold = [brief.guidance, note].some((text = '') => ABOUT_ADDRESS.test(text) || names(stray, text))
  if (isTold || address.some((example) => isUsedIn(stray, example))) return undefined

  // Naming the other form would only bring it back.
  return { kind: 'wrong-address', reason: `address the reader as "${usual.pronoun}"` }
}

function form(pronoun: string, certain: string, likely?: string): FormOfAddress {
  return { pronoun, certain: anyOf(certain), likely: likely ? anyOf(likely) : undefined }
}

function anyOf(words: string): RegExp {
  return new RegExp(`(?<![\\p{L}\\d])(?<!rendez-)(?:${words.replaceAll(' ', '|')})(?!\\p{L})`, 'iu')
}

function isUsedIn({ certain, likely }: FormOfAddress, { source, translation }: Example): boolean {
  if (certain.test(translation)) return true
  return likely?.test(translation) === true && SECOND_PERSON.test(source) && !THIRD_PERSON.test(source)
}

function names({ pronoun, certain }: FormOfAddress, instructions: string): boolean {
  return certain.test(instructions) || anyOf(pronoun).test(instructions)
}
