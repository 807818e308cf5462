// aapt2 takes any `%` in a `<string>` for an argument, and refuses several that are not numbered.

const SUBSTITUTION = /%[%n]|%(?!$)(\d+\$|<\$?)?[-#+ ,(\d]*(.?)/gs
/** It takes a string with one of these for a time format, and checks it no further. */
const TIME_CONVERSION = /[DFKMWZkmwyz]/

function substitutionsIn(text: string): RegExpExecArray[] {
  return text.includes('%') ? [...text.matchAll(SUBSTITUTION)].filter(([, , own]) => own !== undefined) : []
}

/** Such a string should have `formatted="false"`. */
export function hasUnnumberedArguments(text: string): boolean {
  const found = substitutionsIn(text)
  return found.length > 1 && found.some(([, position = '']) => !/^\d/.test(position))
}

export function passesForTimeFormat(text: string): boolean {
  return substitutionsIn(text).some(([, , conversion = '']) => TIME_CONVERSION.test(conversion))
}
