// Weekdays, months and languages fill many catalogs, and without a sentence around them the model guesses: "Wed"
// comes back as "today". The locale data that ships with Node has them right.

const DAY_MS = 86_400_000
const LETTERS = [...'abcdefghijklmnopqrstuvwxyz']

const tables = new Map<string, Map<string, string>>()

/** The name in the given language, when the whole text is the English name of a weekday, a month or a language. */
export function commonName(text: string, languageCode: string): string | undefined {
  if (!/^[A-Z][a-z]+$/.test(text)) return undefined

  if (!tables.has(languageCode)) {
    const translated = namesIn(languageCode)
    tables.set(languageCode, new Map(namesIn('en').map((name, index) => [name, translated[index] ?? ''])))
  }
  return tables.get(languageCode)?.get(text) || undefined
}

/** In the same order for every language. Long forms come last, so that "May" counts as one. */
function namesIn(languageCode: string): string[] {
  const dates = (options: Intl.DateTimeFormatOptions, count: number, daysApart: number): string[] => {
    const { format } = new Intl.DateTimeFormat(languageCode, { ...options, timeZone: 'UTC' })
    return Array.from({ length: count }, (_, index) => format(index * daysApart * DAY_MS))
  }
  const calendar = (width: 'short' | 'long'): string[] => [
    ...dates({ weekday: width }, 7, 1),
    ...dates({ month: width }, 12, 31),
  ]

  const languages = new Intl.DisplayNames(languageCode, { type: 'language', fallback: 'none' })
  const codes = LETTERS.flatMap((first) => LETTERS.map((second) => first + second))

  return [...codes.map((code) => languages.of(code) ?? ''), ...calendar('short'), ...calendar('long')]
}
