// What an entry's format flags say of its syntax.
import type { Unit, VariableSyntax } from '../../../runtime/contracts/index.js'
import { isProse } from '../../syntaxes/shared/printf.js'
import type { PoEntry } from './parse.js'

type Stated = Pick<Unit, 'syntax' | 'variables' | 'needsEveryVariable'>

const PRINTF_SYNTAXES: Record<string, string> = {
  c: 'c',
  objc: 'c',
  python: 'python',
  php: 'php',
  ruby: 'ruby',
  'java-printf': 'java-printf',
  boost: 'boost',
  javascript: 'printf',
  awk: 'printf',
  perl: 'printf',
  lua: 'printf',
  tcl: 'printf',
  'object-pascal': 'printf',
}
const BRACE_SYNTAXES: Record<string, string> = { 'python-brace': 'python-brace', csharp: 'dotnet' }
const OTHER_SYNTAXES: Record<string, string> = {
  java: 'java',
  'kde-kuit': 'kde-kuit',
  kde: 'qt',
  qt: 'qt',
  'qt-plural': 'qt',
  sh: 'shell',
  scheme: 'lisp',
  lisp: 'lisp',
}
/** Under a Qt or KDE flag, `msgfmt` takes each of these for an argument. */
const QT_ARGUMENT = /%L?\d{1,2}/g

const NOTHING_STATED: Stated = {}
const statedByFlags = new WeakMap<readonly string[], Stated>()

export function syntaxOfEntry(entry: PoEntry): Stated {
  if (entry.flags.length === 0) return NOTHING_STATED

  const flags = flagsForTranslation(entry)
  const stated = statedByFlags.get(flags) ?? statedBy(flags)
  statedByFlags.set(flags, stated)
  return stated
}

/**
 * An extractor takes prose such as "50% done" for a format string. No translation of that would compile under the
 * flag, so it gets the flag's opposite.
 */
export function flagsForTranslation({ id, flags }: PoEntry): readonly string[] {
  const isMistaken = id.includes('% ') && isProse(id) && syntaxIn(PRINTF_SYNTAXES, flags) !== undefined
  return isMistaken ? flags.map((flag) => (syntaxIn(PRINTF_SYNTAXES, [flag]) ? `no-${flag}` : flag)) : flags
}

function syntaxIn(table: Record<string, string>, flags: readonly string[], prefix = ''): string | undefined {
  return Object.entries(table).find(([language]) => flags.includes(`${prefix}${language}-format`))?.[1]
}

function statedBy(flags: readonly string[]): Stated {
  const ruleFor = (table: Record<string, string>): VariableSyntax['printf'] => {
    if (syntaxIn(table, flags)) return 'strict'
    return syntaxIn(table, flags, 'no-') ? 'off' : undefined
  }
  const syntax = syntaxIn({ ...PRINTF_SYNTAXES, ...BRACE_SYNTAXES, ...OTHER_SYNTAXES }, flags)
  const extra = syntax === 'qt' || syntax === 'kde-kuit' ? QT_ARGUMENT : undefined

  return {
    syntax,
    variables: { printf: ruleFor(PRINTF_SYNTAXES), braces: ruleFor(BRACE_SYNTAXES), extra },
    needsEveryVariable: syntax !== undefined,
  }
}
