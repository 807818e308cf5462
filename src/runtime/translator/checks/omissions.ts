// Finds a reply that leaves out a sentence. People join sentences too, but their text is no shorter for it.
import { languageOf } from '../../contracts/index.js'
import type { Example } from '../work.js'
import type { Doubt, Rendering } from './doubt.js'
import { sizeOf } from './wording.js'

/** A stop that another sentence follows. An initial or a short abbreviation before it does not count. */
const SOURCE_BREAK =
  /(?:[\p{L}\p{M}\d]{3}|\s\p{Ll}{2}|[\uFFFC)"”])(?<!\b(?:etc|vs|Mrs|Inc|Ltd|approx|incl|ex|eg|ie))[.!?।؟]+["”)]?\s+[\p{Lu}\p{Lo}\uFFFC¿¡"“]|[。！？]\s*[\p{L}\uFFFC]/gu
/** The same in any language, where an abbreviation cannot be told from a stop. */
const REPLY_BREAK = /[.!?…।؟۔։።။។]["”“»)]?\s+\S|[。！？।]\s*[^\s。！？」）]|\p{Ll}[.!?]\p{Lu}/gu
const CLAUSE_BREAK = /[;:]\s+\S|[；：\n].|\s[-–—]+\s/g
const COMMA = /[,，、،]/g

/** The size of a text in each language, against English. Most of the others are a little longer. */
const USUAL_SIZES: Record<string, number> = { en: 1, he: 0.8, ar: 0.85, fa: 0.95, th: 0.9, zh: 0.9, ja: 1, ko: 1 }
const USUAL_SIZE = 1.08
const LONG_SOURCE = 40
const FEWEST_SAMPLES = 10

/** The least share of its usual size that a translation has: with all its sentences, with some joined, and with fewer. */
const LEAST_SHARE = { whole: 0.4, joined: 0.72, fewer: 0.9 }
const INCOMPLETE: Doubt = { kind: 'incomplete', reason: 'it leaves something out; translate every sentence' }

export function findOmission({ source, reply, brief, habits }: Rendering): Doubt | undefined {
  const usual = (locale: string): number => USUAL_SIZES[languageOf(locale)] ?? USUAL_SIZE
  if (source.words.length > 1 && /^[.…?-]+$/.test(reply.prose)) return INCOMPLETE
  if (source.size < 16 || reply.size > 1.25 * source.size) return undefined

  const count = (text: string, pattern: RegExp): number => text.match(pattern)?.length ?? 0
  const added = (pattern: RegExp): number => Math.max(0, count(reply.prose, pattern) - count(source.prose, pattern))
  const breaks = count(source.prose, SOURCE_BREAK)
  const lacking = breaks && breaks - count(reply.prose, REPLY_BREAK) - added(CLAUSE_BREAK)
  if (lacking <= 0 && (source.size < LONG_SOURCE || reply.size > 0.6 * source.size)) return undefined

  // Thai and Lao part their sentences with spaces.
  const mayBeJoined = added(COMMA) > 0 || /^(th|lo)\b/.test(brief.locale)
  const least = lacking <= 0 ? LEAST_SHARE.whole : mayBeJoined ? LEAST_SHARE.joined : LEAST_SHARE.fewer
  const ratio = habits.learn(sizeRatioOf) ?? usual(brief.locale) / usual(brief.sourceLocale)

  return reply.size < least * ratio * source.size ? INCOMPLETE : undefined
}

/** The median, over the longer texts. */
function sizeRatioOf(samples: readonly Example[]): number | undefined {
  const ratios = samples
    .filter(({ source }) => source.length >= LONG_SOURCE)
    .map(({ source, translation }) => sizeOf(translation) / sizeOf(source))
    .sort((a, b) => a - b)

  return ratios.length >= FEWEST_SAMPLES ? ratios[ratios.length >> 1] : undefined
}
