// Finds text in a script that its locale is not written in.
import { languageName, languageOf, languageTag } from '../../contracts/index.js'
import { getOrCreate } from '../../core/collections.js'
import type { Example } from '../work.js'
import type { Doubt, Rendering } from './doubt.js'

/** The locale scripts that Unicode divides, or knows by another name. */
const UNICODE_SCRIPTS: Record<string, string[]> = {
  Hans: ['Hani'],
  Hant: ['Hani'],
  Jpan: ['Hani', 'Hira', 'Kana'],
  Kore: ['Hang'],
  Aran: ['Arab'],
}
/** Languages that are commonly written in a second script, under the same code. */
const SECOND_SCRIPTS: Record<string, string> = { sr: 'Latn', uz: 'Cyrl', kk: 'Latn', ku: 'Arab', tt: 'Latn' }

/** Everyday characters that only one way of writing Chinese has, in pairs. */
const SIMPLIFIED = /[这们为时说对开关设选项删确认载输务请错误无显档链户码动发现编辑导网页图应该从过还进将书见长门问间]/g
const TRADITIONAL =
  /[這們為時說對開關設選項刪確認載輸務請錯誤無顯檔鏈戶碼動發現編輯導網頁圖應該從過還進將書見長門問間]/g
const KANA = /[\p{sc=Hira}\p{sc=Kana}]/u
/** Japanese has labels of Han characters alone, but no sentences. */
const HAN_SENTENCE = /(?:\p{sc=Han}[，、]?){12}/u
const LATIN_WORD = /^\p{sc=Latn}{3,}$/u

interface Writing {
  script: string
  /** A letter of the locale's own. */
  own: RegExp
  /** Letters in a row that are neither its own nor Latin, in which names are written anywhere. */
  foreign: RegExp
}

const writings = new Map<string, Writing | undefined>()

/** The script's four-letter code, where one is known. */
export function scriptOf(locale: string): string | undefined {
  return writingOf(locale)?.script
}

export function findWrongScript(rendering: Rendering): Doubt | undefined {
  const { brief, habits } = rendering
  const writing = writingOf(brief.locale)
  if (!writing || !isInOtherScript(rendering, writing)) return undefined

  // People may have chosen another script than the locale's code implies.
  const samples = habits.learn(translationsOf)
  if (samples.filter((text) => writing.own.test(text)).length < samples.length / 4) return undefined

  const language = languageName(brief.locale) ?? brief.locale
  return { kind: 'wrong-script', reason: `it is in the wrong script; write it in ${language}` }
}

function isInOtherScript({ source, reply }: Rendering, { script, own, foreign }: Writing): boolean {
  const { prose, words } = reply
  if (prose.match(foreign)?.some((letters) => !source.prose.includes(letters))) return true

  if (!own.test(prose)) {
    const known = source.text.toLowerCase()
    const added = words.filter((word) => LATIN_WORD.test(word) && !known.includes(word))
    // A unit or an abbreviation may be spelled another way.
    return added.join('').length >= 5 && /\p{Ll}{3}/u.test(prose)
  }

  const count = (pattern: RegExp): number => prose.match(pattern)?.length ?? 0
  if (script === 'Hans') return count(TRADITIONAL) > count(SIMPLIFIED)
  if (script === 'Hant') return count(SIMPLIFIED) > count(TRADITIONAL)
  return script === 'Jpan' && !KANA.test(prose) && (HAN_SENTENCE.test(prose) || /[这们为说对开关设选请]/.test(prose))
}

function translationsOf(samples: readonly Example[]): string[] {
  return samples.slice(0, 200).flatMap(({ source, translation }) => (source === translation ? [] : translation))
}

function writingOf(locale: string): Writing | undefined {
  return getOrCreate(writings, locale, () => {
    try {
      const stated = new Intl.Locale(languageTag(locale))
      const { script } = stated.maximize()
      if (!script || stated.language === 'und') return undefined

      const second = stated.script ? undefined : SECOND_SCRIPTS[languageOf(locale)]
      const scripts = [...(UNICODE_SCRIPTS[script] ?? [script]), ...(second ? [second] : [])]
      const letters = scripts.map((name) => String.raw`\p{sc=${name}}`).join('')
      const foreign = new RegExp(String.raw`[^\P{L}\p{sc=Latn}\p{sc=Zyyy}${letters}]{2,}`, 'gu')

      return { script, own: new RegExp(`[${letters}]`, 'u'), foreign }
    } catch {
      // A project may make up a locale, or name a script that Unicode lacks.
      return undefined
    }
  })
}
