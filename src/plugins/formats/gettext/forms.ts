// What to translate for an entry, under the rules that `msgfmt -c` applies to its format flags.
import type { Form } from '../../../runtime/contracts/index.js'
import type { PluralForms } from './plural-forms.js'

/** Roughly, in any of the syntaxes: enough to tell whether a singular and its plural take the same arguments. */
const ARGUMENTS = /%%|%\([^()]*\)|%\{[^{}]*\}|\{[^{}]*\}|%[-+#\d$.]*[hlLqjzt]*[a-zA-Z@]|%\d+|\$\w+|~[a-zA-Z]/g
const ARGUMENTS_WITH_TYPES = new RegExp(String.raw`%\([^()]*\)[-+#\d.]*[a-zA-Z]|${ARGUMENTS.source}`, 'g')
/** Where `msgfmt` lets a form for one number lack an argument, and the program can cope with that. */
const TOLERANT_FLAG = /^(c|python|python-brace|elixir|kde|sh|java|csharp|perl-brace|no-.*)-format$/

/** What is left of a directive that is not well formed. */
const STRAY_SIGNS = /[%{}$~']/g

function argumentsOf(text: string): string[] {
  return text.match(ARGUMENTS)?.filter((found) => found !== '%%') ?? []
}

/** Such as `%s` or `{}`, which are filled in by their order. */
function isUnnumbered(argument: string): boolean {
  return /^%[^({$]*[a-zA-Z@]$|^\{\}$/.test(argument)
}

/** Whether a translation is sure to compile under these flags if the text that it translates does. */
export function keepsArguments(translation: string, { text, singleNumber }: Form, flags: readonly string[]): boolean {
  const signatureOf = (own: string): string => {
    const found = own.match(ARGUMENTS_WITH_TYPES) ?? []
    const strays = own.replace(ARGUMENTS_WITH_TYPES, '').match(STRAY_SIGNS) ?? []
    const meaningful = flags.includes('java-format') ? strays : strays.filter((sign) => sign !== "'")

    return JSON.stringify([found.filter(isUnnumbered), found.toSorted(), meaningful])
  }
  const signature = signatureOf(translation)

  return signature === signatureOf(text) || (Boolean(singleNumber) && signature === signatureOf(''))
}

export function pluralFormsOfEntry(
  singular: string,
  plural: string,
  flags: readonly string[],
  { forms }: PluralForms,
): Form[] {
  const [inSingular, inPlural] = [argumentsOf(singular), argumentsOf(plural)]
  const mayOmit = mayOmitArguments(flags, inPlural)
  // `msgfmt` holds every form against the plural's arguments.
  const named = new Set(inPlural)
  const isSubset = inSingular.every((argument, index) =>
    isUnnumbered(argument) ? inPlural[index] === argument : named.has(argument),
  )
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
    return !flag.endsWith('-format') || TOLERANT_FLAG.test(flag)
  })
}
