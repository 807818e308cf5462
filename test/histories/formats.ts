// How the team's own tools read and write each format. None of it is Dragoman's code.
import { parse, stringify } from 'yaml'

export interface Entry {
  /** An item of the file's one array has the key "list". A page's blocks have none. */
  key: string
  /** Two for a plural. */
  forms: string[]
  /** The source that an output's entry states. */
  stated?: string[]
  /** Fuzzy, or in need of review. */
  isMarked?: boolean
  /** Gettext's `#|` lines. */
  previous?: string[]
  isObsolete?: boolean
}

export interface FileStyle {
  isOutput: boolean
  /** As a formatter with other settings would leave it. */
  isRespelt?: boolean
}

export interface TeamFormat {
  name: string
  sourceExtension: string
  outputExtension: string
  /** Whether a key stays while its text changes. */
  isKeyed: boolean
  hasArrays?: boolean
  hasPlurals?: boolean
  read(text: string, isOutput: boolean): Entry[]
  write(entries: Entry[], style: FileStyle): string
}

export const LIST = 'list'

function entriesOf(tree: Record<string, string | string[] | Record<string, string>>) {
  return Object.entries(tree ?? {}).flatMap(([key, value]): Entry[] => {
    if (Array.isArray(value)) return value.map((text) => ({ key, forms: [text ?? ''] }))
    if (value && typeof value === 'object') return [{ key, forms: [value.one ?? '', value.other ?? ''] }]
    if (key.endsWith('_one')) return []
    if (!key.endsWith('_other')) return [{ key, forms: [value ?? ''] }]

    const name = key.replace('_other', '')
    return [{ key: name, forms: [String(tree[`${name}_one`] ?? ''), value] }]
  })
}

function treeOf(entries: Entry[], plural: (key: string, one: string, other: string) => object) {
  const tree = {}

  for (const { key, forms } of entries) {
    if (key === LIST) tree[LIST] = [...(tree[LIST] ?? []), forms[0]]
    else Object.assign(tree, forms.length > 1 ? plural(key, forms[0], forms[1]) : { [key]: forms[0] })
  }
  return tree
}

const json: TeamFormat = {
  name: 'json',
  sourceExtension: 'json',
  outputExtension: 'json',
  isKeyed: true,
  hasArrays: true,
  hasPlurals: true,
  read: (text) => entriesOf(JSON.parse(text)),

  write(entries, { isRespelt }) {
    const tree = treeOf(entries, (key, one, other) => ({ [`${key}_one`]: one, [`${key}_other`]: other }))
    return isRespelt ? JSON.stringify(tree, null, '\t').replaceAll('/', '\\/') : `${JSON.stringify(tree, null, 2)}\n`
  },
}

const yaml: TeamFormat = {
  name: 'yaml',
  sourceExtension: 'yml',
  outputExtension: 'yml',
  isKeyed: true,
  hasArrays: true,
  hasPlurals: true,
  read: (text, isOutput) => entriesOf(parse(text)[isOutput ? 'de' : 'en']),

  write(entries, { isOutput, isRespelt }) {
    const tree = treeOf(entries, (key, one, other) => ({ [key]: { one, other } }))
    const respelt = { defaultStringType: 'QUOTE_SINGLE', defaultKeyType: 'PLAIN', indent: 4, lineWidth: 40 } as const

    return stringify({ [isOutput ? 'de' : 'en']: tree }, isRespelt ? respelt : { lineWidth: 0 })
  },
}

const xliff: TeamFormat = {
  name: 'xliff',
  sourceExtension: 'xlf',
  outputExtension: 'xlf',
  isKeyed: true,

  read: (text, isOutput) =>
    Array.from(text.matchAll(/<trans-unit id="(\w+)".*?<\/trans-unit>/gs), ([unit, key]) => {
      const source = /<source>(.*?)<\/source>/s.exec(unit)?.[1] ?? ''
      const [, attributes = '', target = ''] = /<target([^>]*)>(.*?)<\/target>/s.exec(unit) ?? []

      return isOutput
        ? { key, forms: [target], stated: [source], isMarked: attributes.includes('needs-') }
        : { key, forms: [source] }
    }),

  write(entries, { isOutput, isRespelt }) {
    const units = entries.flatMap(({ key, forms, stated = forms, isMarked }) => [
      `<trans-unit id="${key}">`,
      `<source>${stated[0]}</source>`,
      ...(isOutput
        ? [`<target state="${isMarked ? 'needs-review-translation' : 'translated'}">${forms[0]}</target>`]
        : []),
      '</trans-unit>',
    ])
    const file = `<file source-language="en"${isOutput ? ' target-language="de"' : ''} datatype="plaintext" original="app">`
    const lines = ['<xliff version="1.2">', file, '<body>', ...units, '</body>', '</file>', '</xliff>']

    return `${lines.join(isRespelt ? '\n\t' : '\n')}\n`
  },
}

/** The strings of the fields whose names match, in lines that have lost their prefix. */
function fieldsOf(block: string, name: string): string[] {
  const fields = block.replace(/"\n"/g, '').matchAll(new RegExp(`^(?:${name}) (".*")$`, 'gm'))
  return Array.from(fields, ([, quoted]) => JSON.parse(quoted))
}

/** A message's key is its context. Only messages that share their text have one. */
const gettext: TeamFormat = {
  name: 'gettext',
  sourceExtension: 'pot',
  outputExtension: 'po',
  isKeyed: false,
  hasPlurals: true,

  read: (text, isOutput) =>
    text.split(/\n\n+/).flatMap((block): Entry[] => {
      const own = block.replace(/^#~ /gm, '')
      const stated = fieldsOf(own, 'msgid|msgid_plural')
      if (!stated[0]) return []

      const key = fieldsOf(own, 'msgctxt')[0] ?? ''
      if (!isOutput) return [{ key, forms: stated }]

      const comments = block.match(/(?<=^#~?\| ).*/gm)?.join('\n')
      const previous = comments ? fieldsOf(comments, 'msgid|msgid_plural') : undefined
      const forms = fieldsOf(own, String.raw`msgstr(?:\[\d\])?`)
      return [{ key, forms, stated, previous, isMarked: /^#,.*fuzzy/m.test(block), isObsolete: own !== block }]
    }),

  write(entries, { isOutput, isRespelt }) {
    const quoted = (text: string) => (isRespelt && text ? `""\n"${text.replace(/ (?=\S)/, ' "\n"')}"` : `"${text}"`)
    const idsOf = (texts: string[]) => texts.map((text, index) => `msgid${index ? '_plural' : ''} ${quoted(text)}`)
    const prefixed = (prefix: string, lines: string[]) => lines.map((line) => line.replace(/^/gm, prefix))

    const blocks = entries.map(({ key, forms, stated = forms, previous = [], isMarked, isObsolete }) => {
      const strings = stated.map((_, index) => {
        const name = stated.length > 1 ? `msgstr[${index}]` : 'msgstr'
        return `${name} ${quoted((isOutput && forms[index]) || '')}`
      })
      const fields = [...(key ? [`msgctxt "${key}"`] : []), ...idsOf(stated), ...strings]

      return [
        ...(isMarked ? ['#, fuzzy'] : []),
        ...prefixed(isObsolete ? '#~| ' : '#| ', idsOf(previous)),
        ...prefixed(isObsolete ? '#~ ' : '', fields),
      ].join('\n')
    })
    const language = isOutput ? '"Language: de\\n"\n"Plural-Forms: nplurals=2; plural=(n != 1);\\n"\n' : ''

    return `msgid ""\nmsgstr ""\n"Content-Type: text/plain; charset=UTF-8\\n"\n${language}\n${blocks.join('\n\n')}\n`
  },
}

/** A block's key is its prefix: that of a heading, or none. */
const markdown: TeamFormat = {
  name: 'markdown',
  sourceExtension: 'md',
  outputExtension: 'md',
  isKeyed: false,

  read: (text) =>
    text
      .split(/\n\n+/)
      .map((block) => block.trim().replaceAll('\n', ' '))
      .filter(Boolean)
      .map((block) => ({ key: /^#+ /.exec(block)?.[0] ?? '', forms: [block.replace(/^#+ /, '')] })),

  write(entries, { isRespelt }) {
    const wrapped = (text: string) => text.replace(/ (?=ist\b|is\b)/, '\n')
    const blocks = entries.map(({ key, forms: [text] }) => key + (isRespelt && !key ? wrapped(text) : text))

    return `${blocks.join('\n\n')}\n`
  },
}

export const FORMATS = { json, yaml, xliff, gettext, markdown }
