// Before version 21, i18next numbered the plural forms of a language that does not have two: `kite_0`, `kite_1`, …
import { languageOf } from '../../../runtime/contracts/index.js'

/** The CLDR category that each number stands for. */
const ORDERS: Record<string, string> = {
  'fa id ja ka km ko ky lo ms th vi zh': 'other',
  'be pl ru uk': 'one few many',
  'bs cs hr lt ro sk sr': 'one few other',
  lv: 'one other zero',
  sl: 'other one two few',
  gd: 'one two few other',
  he: 'one two other other',
  ga: 'one two few many other',
  ar: 'zero one two few many other',
}

export function numberedPlurals(locale: string): string[] {
  const language = languageOf(locale)
  const found = Object.entries(ORDERS).find(([languages]) => languages.split(' ').includes(language))

  return found?.[1].split(' ') ?? []
}
