// A unit's `maxLength`, whether a setting or its file gives it.
import type { Form, Unit } from '../../contracts/index.js'

/** In characters. Markup that the model is not shown does not count, and a variable counts as it is written. */
function lengthOf(text: string, { text: source, masks = [] }: Form): number {
  const shown = masks.reduce((rest, { start, end }) => rest.replace(source.slice(start, end), ''), text)
  return [...shown].length
}

export function whyTooLong(text: string, form: Form, { maxLength }: Unit): string | undefined {
  const length = maxLength === undefined || text.length <= maxLength ? 0 : lengthOf(text, form)
  return length > (maxLength ?? 0) ? `it has ${length} characters, and may have at most ${maxLength}` : undefined
}

/** Of any of a translation's forms. */
export function whyAnyTooLong(forms: readonly string[], unit: Unit): string | undefined {
  if (unit.maxLength === undefined) return undefined
  return unit.forms.map((form, index) => whyTooLong(forms[index] ?? '', form, unit)).find(Boolean)
}

/** The limit is no part of the unit's own note, since a change to that has every translation made again. */
export function noteWithLength({ note, maxLength }: Unit): string | undefined {
  if (maxLength === undefined) return note
  return [note, `At most ${maxLength} characters.`].filter(Boolean).join('\n')
}
