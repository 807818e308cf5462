// Applies the `keys` setting around a format, so that it means the same in all of them.

import type { Change, Format, Pair, Reading, Unit } from '../../contracts/index.js'
import { type KeyRules, keyRules } from '../../core/config/keys.js'
import type { Target } from '../targets/target.js'
import { whyAnyTooLong, whyTooLong } from './max-length.js'

/** Pseudo-localisation makes every text longer on purpose, so it is held to no length. */
export function withKeySettings(format: Format, { policy }: Target, isPseudo: boolean): Format {
  const rules = policy.keys.length > 0 ? keyRules(policy.keys) : undefined

  function read(pair: Pair<unknown>): Reading {
    const found = format.read(pair)
    const reading = rules ? withRules(found, rules) : found
    if (reading.units.every(({ maxLength }) => maxLength === undefined)) return reading

    return {
      ...reading,
      units: reading.units.map((unit) => (isPseudo ? { ...unit, maxLength: undefined } : measured(unit))),
    }
  }

  function write(pair: Pair<unknown>, changes: ReadonlyMap<string, Change>): string | undefined {
    const written = format.write(pair, changes)
    if (written !== undefined || !rules) return written

    // An ignored item of a list cannot be left out, or the items after it would move up. Nor can a document's passage.
    const changedLists = new Set(Array.from(changes.keys(), listOf))
    const copies = format
      .read(pair)
      .units.filter(({ key, translation }) => !translation && rules.isIgnored(key))
      .map(({ key, forms }): [string, Change] => [key, { forms: forms.map(({ text }) => text) }])
    const inLists = copies.filter(([key]) => listOf(key) !== undefined && changedLists.has(listOf(key)))

    const writeWith = (added: typeof copies): string | undefined =>
      added.length > 0 ? format.write(pair, new Map([...changes, ...added])) : undefined
    return writeWith(inLists) ?? writeWith(copies)
  }

  const checkTranslation: Format['checkTranslation'] = (text, form, unit) =>
    format.checkTranslation?.(text, form, unit) ?? whyTooLong(text, form, unit)

  // A plugin's format may be an instance of a class, whose methods a spread would lose.
  return Object.assign(Object.create(format), { read, write, checkTranslation })
}

/** For `Pair.ignores`. */
export function ignoredKeys({ policy }: Target): Pair<unknown>['ignores'] {
  return policy.keys.length > 0 ? keyRules(policy.keys).isIgnored : undefined
}

/** The path of the outermost list that a key is in. */
function listOf(key: string): string | undefined {
  const at = key.search(/(^|\.)\d+(\.|$)/)
  return at < 0 ? undefined : key.slice(0, at)
}

function withRules(reading: Reading, rules: KeyRules): Reading {
  const units = reading.units.filter(({ key }) => !rules.isIgnored(key))
  const extras = reading.extras?.filter(({ key }) => key === undefined || !rules.isIgnored(key))

  return { ...reading, extras, units: units.map((unit) => ruled(unit, rules)) }
}

function ruled(unit: Unit, rules: KeyRules): Unit {
  if (rules.isCopied(unit.key)) return { ...unit, verbatim: true, setTo: undefined, maxLength: undefined }

  const note = rules.noteOf(unit.key)
  const maxLength = rules.maxLengthOf(unit.key)
  if (unit.verbatim || (note === undefined && maxLength === undefined)) return unit

  return {
    ...unit,
    note: [unit.note, note].filter(Boolean).join('\n') || undefined,
    maxLength: maxLength ?? unit.maxLength,
  }
}

function measured(unit: Unit): Unit {
  const { translation } = unit
  const reason = translation && whyAnyTooLong(translation.forms, unit)
  if (!reason || translation.fault?.severity === 'error') return unit

  return { ...unit, translation: { ...translation, fault: { check: 'max-length', severity: 'error', reason } } }
}
