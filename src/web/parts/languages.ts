import { languageName } from '../../runtime/contracts/locale.js'

const LETTERS = [...'abcdefghijklmnopqrstuvwxyz']
/** Speech models know these, which have no code of two letters. */
const LONGER_CODES = ['haw', 'yue']

/** Those that the browser has a name for, each once. Of two codes with one name, the one in use is listed. */
export function listLanguages(inUse?: string): { code: string; name: string }[] {
  const short = LETTERS.flatMap((first) => LETTERS.map((second) => first + second))
  // The standard replaces Tagalog's code with a longer one, which models do not take.
  const current = short.filter((code) => Intl.getCanonicalLocales(code)[0] === code || code === 'tl')
  const codesByName = new Map<string, string>()

  for (const code of [inUse ?? [], current, LONGER_CODES].flat()) {
    const name = languageName(code)
    if (name && !codesByName.has(name)) codesByName.set(name, code)
  }

  return Array.from(codesByName, ([name, code]) => ({ code, name })).sort((a, b) => a.name.localeCompare(b.name))
}
