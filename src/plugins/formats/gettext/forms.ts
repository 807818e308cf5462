// What to translate for an entry, under the rules that `msgfmt -c` applies to its format flags.
import type { Form, VariableSyntax } from '../../../runtime/contracts/index.js'
import type { PluralForms } from './plural-forms.js'

const PRINTF_FLAG = /^(c|objc|python|php|javascript|awk|perl|lua|tcl|ruby|java-printf|object-pascal)-format$/
const OTHER_VARIABLES: Record<string, RegExp> = {
  'qt-format': /%L?\d{1,2}/g,
  'qt-plural-format': /%L?n/g,
  'kde-format': /%\d{1,2}/g,
  'boost-format': /%\d{1,2}%/g,
  'sh-format': /\$[A-Za-z_]\w{0,80}/g,
  'scheme-format': /~[a-zA-Z%]/g,
  'lisp-format': /~[a-zA-Z%]/g,
}
const ARGUMENTS = /%\([^)]*\)|%\{[^}]*\}|\{[^{}]*\}|%[\d$.]*[a-zA-Z@]/g

export function variablesOf(flags: readonly string[]): VariableSyntax | undefined {
  if (flags.length === 0) return undefined

  const isDenied = flags.some((flag) => flag.startsWith('no-') && PRINTF_FLAG.test(flag.slice(3)))
  const extra = flags
    .map((flag) => (Object.hasOwn(OTHER_VARIABLES, flag) ? OTHER_VARIABLES[flag] : undefined))
    .find(Boolean)

  return {
    printf: flags.some((flag) => PRINTF_FLAG.test(flag)) ? 'strict' : isDenied ? 'off' : undefined,
    braces: flags.includes('python-brace-format')
      ? 'strict'
      : flags.includes('no-python-brace-format')
        ? 'off'
        : undefined,
    extra,
  }
}

export function pluralFormsOfEntry(
  singular: string,
  plural: string,
  flags: readonly string[],
  { forms }: PluralForms,
): Form[] {
  const inSingular: string[] = singular.match(ARGUMENTS) ?? []
  const inPlural: string[] = plural.match(ARGUMENTS) ?? []
  const mayOmit = mayOmitArguments(flags, inPlural)
  // `msgfmt` holds every form against the plural's arguments.
  const isSubset = inSingular.every((argument) => inPlural.includes(argument))
  const isSame = isSubset && inSingular.length === inPlural.length

  return forms.map(({ samples, singleNumber, coversOne }) => {
    const mayLackNumber = singleNumber && mayOmit
    const usesSingular = coversOne && forms.length > 1 && (isSame || (isSubset && mayLackNumber))

    return {
      text: usesSingular ? singular : plural,
      plural: samples,
      singleNumber: mayLackNumber,
      alternative: usesSingular && !isSame ? plural : undefined,
    }
  })
}

function mayOmitArguments(flags: readonly string[], inPlural: readonly string[]): boolean {
  return flags.every((flag) => {
    if (flag === 'python-format') return inPlural.every((argument) => argument.startsWith('%('))
    if (flag === 'c-format') return inPlural.every((argument) => !argument.includes('$'))
    return !PRINTF_FLAG.test(flag)
  })
}
