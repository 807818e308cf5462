import { LOCALE_PATTERN, languageName, languageOf } from '../../runtime/contracts/index.js'

const LETTERS = [...'abcdefghijklmnopqrstuvwxyz']

let codesByName: Map<string, string> | undefined

/** Servers report a language by its code, or by its name in English. Undefined for a name that is not known. */
export function languageCodeOf(reported: string | undefined): string | undefined {
  if (reported === undefined) return undefined

  codesByName ??= new Map(
    LETTERS.flatMap((first) => LETTERS.map((second) => first + second))
      // A withdrawn code, such as iw for Hebrew, has the name of the one that replaced it.
      .filter((code) => new Intl.Locale(code).language === code)
      .map((code) => [languageName(code)?.toLowerCase() ?? code, code]),
  )

  const isCode = LOCALE_PATTERN.test(reported) && languageName(reported) !== undefined
  return codesByName.get(reported.toLowerCase()) ?? (isCode ? languageOf(reported) : undefined)
}
