// A format flag tells `msgfmt` and the program how to read a string, so a translated entry follows its source's.
// Other flags, such as those of a translation platform, are the target's own business.
import type { Form } from '../../../runtime/contracts/index.js'
import { flagsForTranslation } from './format-flags.js'
import { keepsArguments } from './forms.js'
import type { PoEntry } from './parse.js'

const isFormatFlag = (flag: string): boolean => flag.endsWith('-format')

/** The flags that `own` should have, or undefined if it has them. */
export function refreshedFlags(own: PoEntry, wanted: PoEntry, formsOf: () => readonly Form[]): string[] | undefined {
  if (own.obsolete || own.plural !== wanted.plural || own.flags.join() === wanted.flags.join()) return undefined

  const [held, needed] = [new Set(own.flags.filter(isFormatFlag)), new Set(wanted.flags.filter(isFormatFlag))]
  const added = [...needed].filter((flag) => !held.has(flag))
  const isProse = flagsForTranslation(wanted) !== wanted.flags
  if (isProse || (added.length === 0 && held.size === needed.size)) return undefined

  // Under a new flag, a broken translation would keep the whole catalog from compiling. `check` reports it instead.
  const forms = formsOf()
  const compiles = (text: string, at: number): boolean =>
    text === '' || (forms[at] !== undefined && keepsArguments(text, forms[at], added))
  if (added.some((flag) => !flag.startsWith('no-')) && !own.strings.every(compiles)) return undefined

  return [...own.flags.filter((flag) => !isFormatFlag(flag) || needed.has(flag)), ...added]
}
