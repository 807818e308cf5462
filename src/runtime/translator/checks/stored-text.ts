// What any translation in a file must satisfy. People may change links, markup and wording freely, so this looks
// only for what would fail or mislead at run time.
import {
  type Fault,
  type Form,
  isChoice,
  type MessagePart,
  type Placeholder,
  placeholdersIn,
  type Translation,
  type Unit,
} from '../../contracts/index.js'
import { getOrCreate, groupBy } from '../../core/collections.js'
import { readText, type UnitSyntax } from '../messages/unit-syntax.js'
import { findTags, isWellNested } from './markup.js'
import { holdsRemainsOf } from './remains.js'

type Wordings = Pick<Unit, 'forms' | 'supplied' | 'needsEveryVariable'>

/** One form's translation beside its source. */
interface Comparison {
  unit: Wordings
  form: Form
  syntax: UnitSyntax
  source: readonly MessagePart[]
  translation: readonly MessagePart[]
  /** What the translation has. */
  found: readonly Placeholder[]
  /** What it may have: whatever any wording of the source has. */
  known: readonly Placeholder[]
  /** What it should have and does not. */
  missing: readonly Placeholder[]
}

const error = (check: string, reason: string): Fault => ({ check, severity: 'error', reason })
const warning = (check: string, reason: string): Fault => ({ check, severity: 'warning', reason })
const isError = ({ severity }: Fault): boolean => severity === 'error'

/** The first error in a unit's translation, or else its first warning. */
export function findFault(
  unit: Wordings,
  { forms, escaped, fault: stated }: Pick<Translation, 'forms' | 'escaped' | 'fault'>,
  syntax: UnitSyntax,
  locale: string,
): Fault | undefined {
  const fault = stated?.under === undefined || stated.under === syntax.name ? stated : undefined
  if (forms.length > unit.forms.length)
    return fault ?? warning('plural-forms', `it has ${forms.length} plural forms, not ${unit.forms.length}`)

  const faults = unit.forms.flatMap((form, index) => {
    const text = forms[index]
    return text ? checkForm(unit, form, { text, escaped: escaped?.[index] }, syntax, locale) : []
  })
  if (fault) faults.unshift(fault)

  return faults.find(isError) ?? faults[0]
}

function checkForm(
  unit: Wordings,
  form: Form,
  { text, escaped }: { text: string; escaped: string | undefined },
  syntax: UnitSyntax,
  locale: string,
): Fault[] {
  const partsOf = (own: string): readonly MessagePart[] => readText(syntax, form, locale, own).parts
  const source = readText(syntax, form, locale, form.text)
  const translation = readText(syntax, form, locale, text, escaped)

  const faults = translation.faults.filter(({ reason }) => !source.faults.some((own) => own.reason === reason))
  if (faults.some(isError)) return faults

  const others = new Set([form.alternative, unit.supplied, ...unit.forms.map((own) => own.text)])
  const known = [source.parts, ...[...others].map((own) => (own && own !== form.text ? partsOf(own) : []))]
  const alternative = form.alternative === undefined ? undefined : placeholdersIn(partsOf(form.alternative))
  const found = namedIn(translation.parts)
  const missing = neededIn(source.parts).filter((own) => !has(found, own) && (!alternative || has(alternative, own)))

  const comparison: Comparison = {
    unit,
    form,
    syntax,
    source: source.parts,
    translation: translation.parts,
    found,
    known: known.flatMap(namedIn),
    missing,
  }
  const checks = [
    rawSyntax,
    unknownPlaceholder,
    wrongType,
    changedReference,
    missingPlaceholder,
    renamedCase,
    crossedTags,
  ]
  return [...faults, ...checks.flatMap((check) => check(comparison) ?? [])]
}

const indexes = new WeakMap<readonly Placeholder[], Map<string, Placeholder[]>>()

/** Those that are the same as this one. They are indexed, since a message may have thousands. */
function sameIn(placeholders: readonly Placeholder[], { kind, id }: Placeholder): readonly Placeholder[] {
  const index = getOrCreate(indexes, placeholders, () => groupBy(placeholders, (own) => own.kind + own.id))
  return index.get(kind + id) ?? []
}

function has(placeholders: readonly Placeholder[], placeholder: Placeholder): boolean {
  return sameIn(placeholders, placeholder).length > 0
}

/** With the variables that only pick a branch. */
function namedIn(parts: readonly MessagePart[]): Placeholder[] {
  return parts.flatMap((part): Placeholder[] => {
    if (typeof part === 'string') return []
    if (!isChoice(part)) return [part]

    const { variable: id, branches } = part
    const inBranches = branches.flatMap((branch) => namedIn(branch.parts))
    return id === undefined ? inBranches : [...inBranches, { kind: 'variable', id, spelling: `{${id}}` }]
  })
}

/** What the message shows in a language with no plural forms. */
function neededIn(parts: readonly MessagePart[]): Placeholder[] {
  return parts.flatMap((part) => {
    if (typeof part === 'string') return []
    if (!isChoice(part)) return part.optional ? [] : [part]

    const { type, branches } = part
    const general = branches.find(({ key }) => key === 'other') ?? branches.at(-1)
    return (type === 'select' || !general ? branches : [general]).flatMap((branch) => neededIn(branch.parts))
  })
}

/** What users see, without the values. */
function wordsIn(parts: readonly MessagePart[]): string {
  const wordsOf = (part: MessagePart): string => {
    if (typeof part === 'string') return part
    if (isChoice(part)) return part.branches.map((branch) => wordsIn(branch.parts)).join('\n')
    return part.kind === 'literal' ? part.spelling : ' '
  }
  return parts.map(wordsOf).join('')
}

/** A placeholder that was quoted away, that lost a brace, or that is damaged otherwise. */
function rawSyntax({ missing, source, translation }: Comparison): Fault | undefined {
  const lost = missing.filter(({ kind, masked }) => (masked ? kind === 'reference' : kind !== 'literal'))
  if (lost.length === 0) return undefined

  const [words, sourceWords] = [wordsIn(translation), wordsIn(source)]
  const isShown = (text: string): boolean => words.includes(text) && !sourceWords.includes(text)
  const isDamaged = (spelling: string): boolean =>
    holdsRemainsOf(spelling, words) && !holdsRemainsOf(spelling, sourceWords)
  const raw = lost.find(
    ({ spelling }) => isShown(spelling) || isDamaged(spelling) || (/[{}]/.test(spelling) && ['{', '}'].some(isShown)),
  )

  return raw && error('raw-syntax', `it shows ${raw.spelling} as text, or what is left of it`)
}

function unknownPlaceholder({ found, known, form, source, syntax, unit }: Comparison): Fault | undefined {
  // The library passes the number to every form of a plural.
  const isCounted = !unit.needsEveryVariable && (form.plural !== undefined || source.some(isChoice))
  const isCount = ({ counts, id }: Placeholder): boolean => isCounted && Boolean(counts) && !/^\d/.test(id)
  const isChecked = ({ kind, side, masked }: Placeholder): boolean =>
    kind === 'variable' || (kind === 'markup' && side !== undefined && !masked)

  const unknown = found.find((own) => isChecked(own) && !has(known, own) && !isCount(own))
  if (!unknown) return undefined

  const fault = syntax.syntax.tolerates?.includes(unknown.kind) ? warning : error
  const check = unknown.kind === 'variable' ? 'unknown-variable' : 'markup'
  return fault(check, `it has ${unknown.spelling}, which the source does not`)
}

function wrongType({ found, known, unit }: Comparison): Fault | undefined {
  for (const own of found) {
    if (!own.type) continue

    const originals = sameIn(known, own)
    const [original] = originals
    const fault = own.acceptsAny && !unit.needsEveryVariable ? warning : error
    if (original && originals.every(({ type }) => type !== undefined && type !== own.type))
      return fault('variable-type', `it has ${own.spelling} in place of ${original.spelling}`)
  }
  return undefined
}

/**
 * Grammar may call for spelling a reference out, or for a variant such as `$t(name_genitive)`.
 * A key that takes the place of the source's is most likely a translated one.
 */
function changedReference({ found, known, missing, syntax }: Comparison): Fault | undefined {
  const isReference = ({ kind }: Placeholder): boolean => kind === 'reference'
  const isVariant = (own: Placeholder, original: Placeholder): boolean => own.id.startsWith(`${original.id}_`)
  const lost = missing.find((own) => isReference(own) && !found.some((other) => isVariant(other, own)))
  if (!lost) return undefined

  const added = found.find((own) => isReference(own) && !has(known, own) && !known.some((one) => isVariant(own, one)))
  const reason = added ? `it has ${added.spelling} in place of ${lost.spelling}` : `it lacks ${lost.spelling}`

  if (syntax.syntax.tolerates?.includes('reference')) return warning('reference', reason)
  return added && error('reference', reason)
}

function missingPlaceholder({ missing, form, unit }: Comparison): Fault | undefined {
  const variables = missing.filter(({ kind }) => kind === 'variable')
  const required = variables.find((own) => own.required)
  if (required) return error('missing-variable', `it lacks ${required.spelling}`)

  // A form for one number may be any sentence, and one for two numbers may put its number into words.
  const numbers = form.plural?.split(',').length
  const spare = form.singleNumber || numbers === 1 ? variables.length : Number(numbers === 2)
  const [first] = variables
  if (first && new Set(variables.map(({ id }) => id)).size > spare)
    return (unit.needsEveryVariable ? error : warning)('missing-variable', `it lacks ${first.spelling}`)

  const literal = missing.find(({ kind }) => kind === 'literal')
  if (literal && !form.singleNumber) return warning('missing-variable', `it lacks ${literal.spelling}`)

  const markup = missing.find(({ kind, side }) => kind === 'markup' && side !== undefined)
  return markup && warning('markup', `it lacks the markup ${markup.id}`)
}

/** Each case of each select, with its variable. */
function casesIn(parts: readonly MessagePart[]): string[] {
  return parts
    .filter(isChoice)
    .flatMap(({ type, variable, branches }) =>
      branches.flatMap(({ key, parts: own }) => [
        ...(type === 'select' ? [`${variable}: ${key}`] : []),
        ...casesIn(own),
      ]),
    )
}

/** A language may add a case or do without one. One in the place of another has been translated, and is never picked. */
function renamedCase({ source, translation }: Comparison): Fault | undefined {
  if (!source.some(isChoice)) return undefined

  const [wanted, found] = [new Set(casesIn(source)), new Set(casesIn(translation))]
  const lost = [...wanted].find((own) => !found.has(own))
  const added = [...found].find((own) => !wanted.has(own))

  return lost && added ? warning('select-case', `it has the case "${added}" in place of "${lost}"`) : undefined
}

function crossedTags({ form, source, translation }: Comparison): Fault | undefined {
  if (form.masks?.length || !form.text.includes('</')) return undefined

  const [wanted, found] = [findTags(wordsIn(source)), findTags(wordsIn(translation))]
  if (isWellNested(wanted) && !isWellNested(found, wanted)) return warning('markup', 'its tags do not nest')

  // A numbered tag stands for a component, such as a link, which is lost with it.
  const kept = new Set(found.map(({ text }) => text))
  const lost = wanted.find(({ text }) => /^<\d+>$/.test(text) && !kept.has(text))
  return lost && warning('markup', `it lacks the markup ${lost.text}`)
}
