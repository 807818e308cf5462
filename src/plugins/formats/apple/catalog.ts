// The messages of a string catalog, and where each locale keeps its text for them.
import { type Form, localeKey } from '../../../runtime/contracts/index.js'
import type { JsonEntry } from '../json/tree.js'
import { stringAt } from '../json/tree.js'
import { childOf, entryAt } from '../keyed/outline.js'
import { choosePlurals } from '../keyed/plurals.js'

/** Keys from a localization down to an object that has a `stringUnit`. */
export type Path = readonly string[]

/** A string, or one variation or substitution of it. */
export interface CatalogMessage {
  /** Tells it from the string's other messages. */
  name: string
  forms: { form: Form; path: Path }[]
}

export function localizationOf(string: JsonEntry, locale: string): JsonEntry | undefined {
  const localizations = childOf(string, 'localizations')?.children
  const isRespelt = ({ key }: JsonEntry): boolean =>
    key.length === locale.length && localeKey(key) === localeKey(locale)

  return localizations?.find(({ key }) => key === locale) ?? localizations?.find(isRespelt)
}

const textOf = (node: JsonEntry | undefined): string | undefined => stringAt(childOf(node, 'stringUnit'), 'value')
const nameOf = (path: Path): string => path.filter((key) => key !== 'variations').join('.')

export function plainMessage(text: string, path: Path = []): CatalogMessage {
  return { name: nameOf(path), forms: [{ form: { text }, path }] }
}

/** The messages that a locale needs of the source's localization. */
export function messagesIn(node: JsonEntry, locale: string, path: Path = []): CatalogMessage[] {
  const text = textOf(node)
  const own = text ? [plainMessage(text, path)] : []

  const varied = (childOf(node, 'variations')?.children ?? []).flatMap((kind) => {
    const kindPath = [...path, 'variations', kind.key]
    const cases = kind.children ?? []

    if (kind.key === 'plural' && textOf(childOf(kind, 'other'))) return [pluralMessage(cases, locale, kindPath)]
    return cases.flatMap((child) => messagesIn(child, locale, [...kindPath, child.key]))
  })
  const substituted = (childOf(node, 'substitutions')?.children ?? []).flatMap((child) =>
    messagesIn(child, locale, [...path, 'substitutions', child.key]),
  )
  return [...own, ...varied, ...substituted]
}

function pluralMessage(cases: readonly JsonEntry[], locale: string, path: Path): CatalogMessage {
  const texts = new Map<string, string>()
  for (const child of cases) {
    const text = textOf(child)
    if (text) texts.set(child.key, text)
  }

  const forms = choosePlurals(texts, locale, { explicitZero: true }).map(
    ({ category, wording, alternative, ...hint }) => {
      const text = texts.get(wording) ?? ''
      const form = { text, alternative: alternative && texts.get(alternative), ...hint }
      return { form, path: [...path, category] }
    },
  )
  return { name: nameOf(path), forms }
}

/** The `stringUnit` that an app would show for a path. A locale may vary a string more, or less, than the source. */
export function stringUnitAt(node: JsonEntry | undefined, path: Path): JsonEntry | undefined {
  if (!node) return undefined

  const [step, kind = '', name = ''] = path
  const variations = childOf(node, 'variations')
  if (step === 'substitutions') return stringUnitAt(entryAt(node, [step, kind]), path.slice(2))
  if (step && childOf(variations, kind)) return stringUnitAt(entryAt(variations, [kind, name]), path.slice(3))

  return childOf(node, 'stringUnit') ?? stringUnitAt(childOf(variations?.children?.[0], 'other'), path)
}

/** The source's path as a locale has it, which may give the substitution for an argument a name of its own. */
export function pathIn(target: JsonEntry | undefined, source: JsonEntry | undefined, path: Path): Path {
  const [step, name = ''] = path
  if (step !== 'substitutions' || entryAt(target, [step, name])) return path

  const argumentOf = (substitution: JsonEntry | undefined): string | undefined => childOf(substitution, 'argNum')?.text
  const argument = argumentOf(entryAt(source, [step, name]))
  const own = childOf(target, step)?.children?.find((substitution) => argumentOf(substitution) === argument)

  return own ? path.with(1, own.key) : path
}
