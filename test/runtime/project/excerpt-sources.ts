// A large source as a list of messages, the edits that people make to one, and its text in each format.
import type { Dice } from '../../histories/dice.js'
import { SHAPES, type Shape } from '../../support/catalog-shapes.js'
import { catalog } from '../../support/catalogs.js'

export interface Message {
  key: string
  text: string
  /** In the formats that nest. */
  group: string
  note?: string
  isPlural?: boolean
}

export function manyMessages(): Message[] {
  return Array.from({ length: 260 }, (_, index) => ({
    key: `key${index}`,
    text: `Message number ${index % 250} is here`,
    group: `group${Math.floor(Math.sqrt(index * 3))}`,
    note: index % 7 === 0 ? `About ${index}` : undefined,
    isPlural: index % 11 === 0,
  }))
}

/** One edit, which is often at either end. `name` is new each time. */
export function edited(messages: readonly Message[], dice: Dice, name: string): Message[] {
  const at = dice.pick([0, messages.length - 1, dice.below(messages.length), dice.below(messages.length)])!
  const [own, other] = [messages[at]!, dice.pick(messages)!]
  const added = { key: name, group: own.group, text: `A new message called ${name}` }

  return dice.pick([
    () => messages.with(at, { ...own, text: `${own.text} and ${name}` }),
    () => messages.with(at, { ...own, text: `${own.text}!` }),
    () => messages.with(at, { ...own, key: name }),
    () => messages.with(at, { ...own, note: `Note ${name}` }),
    () => messages.with(at, { ...own, isPlural: !own.isPlural }),
    () => messages.toSpliced(at, 1),
    () => messages.toSpliced(at, 0, added),
    () => messages.toSpliced(at + 1, 0, { ...added, isPlural: true }),
    () => messages.toSpliced(at + 1, 0, { ...added, text: other.text }),
    () => [...messages, { ...added, group: name }],
    () => messages.filter(({ group }) => group !== 'group3'),
    () =>
      messages.map((one) =>
        one === own ? { ...own, text: other.text } : one === other ? { ...one, text: own.text } : one,
      ),
  ])!()
}

type Printer = Pick<Shape, 'file'> & { print(messages: readonly Message[]): string }

const inGroups = (messages: readonly Message[]) =>
  [...new Set(messages.map(({ group }) => group))].map(
    (name) => [name, messages.filter(({ group }) => group === name)] as const,
  )

/** For the formats in which a text is its own key. */
const distinct = (messages: readonly Message[]) => [...new Map(messages.map((own) => [own.text, own])).values()]

function flat({ file, head = '', entry, glue = '', tail = '' }: Shape): Printer {
  const print = (messages: readonly Message[]) =>
    head +
    ([SHAPES.qt.file, SHAPES.gettext.file].includes(file) ? distinct(messages) : messages)
      .map(({ key, text }) => entry(key, text))
      .join(glue) +
    tail

  return { file, print }
}

const { xcstrings: _, ...plainShapes } = SHAPES

export const PRINTERS: Record<string, Printer> = {
  ...Object.fromEntries(Object.entries(plainShapes).map(([name, shape]) => [name, flat(shape)])),

  i18next: {
    file: 'app.json',
    print(messages) {
      const entriesOf = ({ key, text, isPlural }: Message) =>
        isPlural ? ['one', 'other'].map((form) => [`${key}_${form}`, `${text} {{count}}`]) : [[key, text]]
      const groups = inGroups(messages).map(([name, own]) => [name, Object.fromEntries(own.flatMap(entriesOf))])

      return JSON.stringify({ app: Object.fromEntries(groups) }, null, 2)
    },
  },

  extension: {
    file: 'messages.json',
    print: (messages) =>
      JSON.stringify(
        Object.fromEntries(messages.map(({ key, text, note }) => [key, { message: text, description: note }])),
        null,
        '\t',
      ),
  },

  flutter: {
    file: 'app.arb',
    print(messages) {
      const entries = messages.flatMap(({ key, text, note }) => [
        [key, text],
        [`@${key}`, note && { description: note }],
      ])
      return JSON.stringify({ '@@locale': 'en', ...Object.fromEntries(entries) }, null, 2)
    },
  },

  rails: {
    file: 'app.yml',
    print(messages) {
      const entryOf = ({ key, text, note, isPlural }: Message) =>
        (note ? `    # ${note}\n` : '') +
        (isPlural ? `    ${key}:\n      one: ${text}\n      other: ${text} %{count}\n` : `    ${key}: ${text}\n`)

      return `en:\n${inGroups(messages)
        .map(([name, own]) => `  ${name}:\n${own.map(entryOf).join('')}`)
        .join('\n')}`
    },
  },

  extracted: {
    file: 'app.pot',
    print: (messages) =>
      catalog(
        distinct(messages).map(({ text, note, isPlural }, line) => ({
          id: text,
          plural: isPlural ? `${text} again` : undefined,
          comments: [...(note ? [`#. ${note}`] : []), `#: app.py:${line}`],
        })),
      ),
  },
}
