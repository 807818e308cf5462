import { languageName } from '../../runtime/contracts/locale.js'

const LETTERS = [...'abcdefghijklmnopqrstuvwxyz']
/** Speech models know these, which have no code of two letters. */
const LONGER_CODES = ['haw', 'yue']

/** Those that the browser has a name for, without the codes that newer ones have replaced. */
export function languagesWith(chosen: string): { code: string; name: string }[] {
  const short = LETTERS.flatMap((first) => LETTERS.map((second) => first + second))
  // The standard replaces Tagalog's code with a longer one, which models do not take.
  const current = short.filter((code) => Intl.getCanonicalLocales(code)[0] === code || code === 'tl')

  return [...new Set([...current, ...LONGER_CODES, chosen])]
    .map((code) => ({ code, name: (code !== 'auto' && languageName(code)) || '' }))
    .filter(({ name }) => name !== '')
    .sort((a, b) => a.name.localeCompare(b.name))
}
