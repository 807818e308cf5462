// People's slips, made on purpose: `check` must give an error where the real library fails, and only there.
import { describe, expect, it } from 'vitest'
import { projectWith } from './app.js'
import { JUDGES } from './judges.js'
import { LIBRARIES, type Library, type Written, write } from './libraries.js'
import { argumentsOf, plainSentence } from './sentences.js'
import { compare, errorsOf, verdictsOf } from './verdicts.js'

/** `variable` is how the last variable is spelt, and `unknown` one that the app does not pass. */
type Slip = (text: string, variable: string, unknown: string) => string

const toVariable =
  (change: (variable: string, unknown: string) => string): Slip =>
  (text, variable, unknown) => {
    const at = text.lastIndexOf(variable)
    return at < 0 ? text : text.slice(0, at) + change(variable, unknown) + text.slice(at + variable.length)
  }

const SLIPS: Slip[] = [
  (text) => text,
  toVariable(() => 'mir'),
  toVariable((_, unknown) => unknown),
  toVariable((variable) => `${variable} und ${variable}`),
  toVariable((variable, unknown) => `${variable} und ${unknown}`),
  toVariable((variable) => variable.slice(0, -1)),
  toVariable((variable) => variable.toUpperCase()),
  toVariable((variable) => variable.replace(/\w/, ' $&')),
  toVariable((variable) => variable.replace(/s$/, 'd').replace(/(\d)\}$/, '$1,zahl}')),
  toVariable((variable) => `d'${variable}`),
  toVariable((variable) => `'${variable}'`),
  toVariable((variable) => `%${variable}`),
  toVariable((variable) => `の${variable}さん`),
  ...[
    " geht's",
    ' zu 5 %',
    ' zu 5 % sicher',
    ' an info@example.com',
    ' ja | nein',
    ' { so',
    ' }',
    ' Nr. #',
    ' um 9:30',
  ].map(
    (end): Slip =>
      (text) =>
        text + end,
  ),
]

const KINDS = [
  { variables: [], isPlural: false },
  { variables: ['name' as const, 'place' as const], isPlural: false },
  { variables: ['name' as const], isPlural: true },
]

/** Where a plural is one string, its own syntax can go wrong. Each is made in a plural with a wording for 0. */
const PLURAL_SLIPS: [from: string | RegExp, to: string][] = [
  [/(plural|choice),/, 'mehrzahl,'],
  ['other {', 'andere {'],
  ['one {', 'eins {'],
  ['count,', 'anzahl,'],
  ['}}"', '}"'],
  [/ ?\|+ ?/, ' '],
  [/\|+/, '$&$&'],
  ['||||', '|||'],
  ['{1} ', '{1 '],
  [/Inf\[|\*\]/, 'viele]'],
  ['1<', 'viele<'],
]

function withPluralSlips(file: string, messages: Written[]) {
  const lines = file.split('\n').map((line) => {
    const index = messages.findIndex(({ sentence }) => line.includes(`Paket ${sentence.id} `))
    return index < 0 ? line : line.replace(...PLURAL_SLIPS[index]!)
  })
  return lines.join('\n')
}

function slipped(library: Library, message: Written, slip: Slip): Written {
  const { sentence, zero, one, other } = message
  const names = argumentsOf(sentence)
  const variable = library.variable(names.at(-1) ?? 'name', names.length - 1)
  const unknown = library.variable('ort', names.length)
  const translate = (text: string) => slip(text.replace('Parcel', 'Paket').replace('today', 'heute'), variable, unknown)

  return { ...message, zero: zero && translate(zero), one: one && translate(one), other: translate(other) }
}

describe.each(Object.entries(LIBRARIES))('%s', (name, library) => {
  it('fails on just the translations for which check gives an error', async () => {
    const cases = [
      ...PLURAL_SLIPS.map(() => ({ slip: SLIPS[0]!, kind: { ...KINDS.at(-1), hasZero: true } })),
      ...SLIPS.flatMap((slip) => KINDS.map((kind) => ({ slip, kind }))),
    ]
    const messages = cases.map(({ kind }, index) => write(library, { ...plainSentence(index), ...kind }, index))
    const translations = messages.map((message, index) => slipped(library, message, cases[index]!.slip))
    const german = library.german?.(translations, messages) ?? library.file(translations)

    const output = library.output.replace('{locale}', 'de')
    const project = projectWith(library, messages, ['de'])
    project.write(output, withPluralSlips(german, messages.slice(0, PLURAL_SLIPS.length)))

    const judge = JUDGES[name as keyof typeof JUDGES]
    const verdicts = await verdictsOf(judge, [
      { source: project.path(library.source), file: project.path(output), locale: 'de' },
    ])
    const { judged, refused, missed, falseErrors, otherErrors } = compare(
      verdicts,
      errorsOf(await project.json('check'), project.root),
    )

    expect(judged.length).toBeGreaterThanOrEqual(cases.length)
    expect(refused.length).toBeGreaterThan(0)
    expect(refused.length).toBeLessThan(judged.length / 2)
    expect([
      ...missed.map(({ text, refusal }) => `No error for ${text}: ${refusal}`),
      ...falseErrors.map(({ text, error }) => `A false error for ${text}: ${error}`),
      ...otherErrors.map(({ message }) => message),
    ]).toEqual([])
  })
})
