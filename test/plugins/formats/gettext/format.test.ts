import { describe, expect, it } from 'vitest'
import { gettext } from '../../../../src/plugins/formats/gettext/index.js'
import { parseCatalog } from '../../../../src/plugins/formats/gettext/parse.js'
import { catalog, translationsIn } from '../../../support/catalogs.js'
import { changedLines, formatContract } from '../contract.js'
import { Host } from '../host.js'

const options = { format: gettext, path: 'app.pot' }
const POLISH = { Language: 'pl', 'Plural-Forms': 'nplurals=3; plural=(n==1 ? 0 : n<5 ? 1 : 2);' }
const kites = { id: '%d kite', plural: '%d kites', comments: ['#, c-format'] }

formatContract('gettext', {
  ...options,
  build: (messages) => catalog(messages.map(({ key, text }) => ({ id: text, comments: [`#: ${key}.c:1`] }))),
  samples: {
    template: {
      source: catalog([{ id: 'Open', context: 'verb', comments: ['#. A button', '#: a.c:1'] }, kites, 'Two\nlines\n']),
    },
    'partly translated': {
      source: catalog(['Open', kites, 'Close']),
      target: `${catalog([{ id: 'Open', text: 'Otwórz', comments: ['# Checked'] }], POLISH)}\n#~ msgid "Old"\n#~ msgstr "Stary"\n\n# The end\n`,
    },
    'no header and no final line end': {
      source: 'msgid "Open"\nmsgstr ""\n\nmsgid "Close"\nmsgstr ""',
      target: 'msgid "Open"\nmsgstr "Otwórz"',
    },
  },
  malformed: {
    'an unterminated string': { text: 'msgid "a"\nmsgstr "b', line: 2 },
    'an unknown escape': { text: 'msgid "a"\nmsgstr "\\q"\n', line: 2 },
    'a truncated keyword': { text: 'msgid "a"\nmsgstr "b"\n\nmsgi', line: 4 },
    'a keyword with no string': { text: 'msgid "a"\nmsgstr\n', line: 2 },
    'a missing msgstr': { text: 'msgid "a"\n\nmsgid "b"\nmsgstr ""\n', line: 1 },
    'a second msgstr': { text: '\nmsgid "a"\nmsgstr "b"\nmsgstr "c"\n', line: 2 },
    'forms out of order': { text: 'msgid "a"\nmsgid_plural "b"\nmsgstr[1] "d"\nmsgstr[0] "c"\n', line: 1 },
    'a duplicate': { text: 'msgid "a"\nmsgstr ""\n\nmsgid "a"\nmsgstr ""\n', line: 4 },
    'lines that end in CR': { text: '# Title\rmsgid "a"\rmsgstr "b"\r', line: 1 },
    'a merge conflict': { text: 'msgid "a"\n<<<<<<< HEAD\nmsgstr "b"\n', line: 2 },
  },
})

const write = (source: string, target?: string) => new Host(options).write(source, target)!
const read = (source: string, target?: string) => new Host(options).read(source, target)

describe('reading', () => {
  it('decodes every escape of C', () => {
    expect(translationsIn('msgid "a"\nmsgstr "\\a\\b\\f\\v\\101\\x41\\303\\251\\\\\\""\n')).toEqual({
      a: ['\x07\b\f\vAAé\\"'],
    })
  })

  it('tells an empty context from none, and takes any id as text', () => {
    const text = catalog(['2', '1', '__proto__', 'constructor', 'Open', { id: 'Open', context: '' }])
    expect([...parseCatalog(text).active.keys()]).toEqual(['2', '1', '__proto__', 'constructor', 'Open', '\x04Open'])
  })

  it('reads indented lines, several tokens on a line, and a comment after a string', () => {
    expect(translationsIn('  msgid\t"a" "b" msgstr "c" # why\n\nmsgid "d"\n  msgstr\n "e"\n')).toEqual({
      ab: ['c'],
      d: ['e'],
    })
  })

  it("translates a source-language catalog's msgstr, under its msgid", () => {
    const source = catalog([{ id: 'cart.title', text: 'Your basket' }, 'Pay'], { Language: 'en' })

    expect(read(source).units.map(({ key, forms }) => [key, forms[0]!.text])).toEqual([
      ['cart.title', 'Your basket'],
      ['Pay', 'Pay'],
    ])
    expect(translationsIn(write(source))).toEqual({ 'cart.title': ['YOUR BASKET'], Pay: ['PAY'] })
  })

  it('takes a note that was only wrapped anew for the same note', () => {
    const noteOf = (...comments: string[]) => read(catalog([{ id: 'Seal', comments }])).units[0]!.note
    expect([noteOf('#. Translators: the sea', '#. animal'), noteOf('#. the sea animal')]).toEqual([
      'the sea animal',
      'the sea animal',
    ])
  })

  it('offers the translation of a reworded message as a guess', () => {
    const target = catalog([
      { id: 'Up to 5 files', text: 'Do 5 plików' },
      { id: 'Quit', text: 'Zakończ' },
    ])
    const [reworded, unrelated] = read(catalog(['Up to 9 files', 'Help']), target).units

    expect(reworded!.translation).toMatchObject({ forms: ['Do 5 plików'], draft: 'guessed' })
    expect(unrelated!.translation).toBeUndefined()
  })

  it('takes UTF-8 for a file that names no charset, or only the placeholder', () => {
    const encodingOf = (charset: string) =>
      gettext.encodingOf!(Buffer.from(catalog([], { 'Content-Type': `text/plain; charset=${charset}` })))
    expect([encodingOf('CHARSET'), encodingOf('ISO-8859-2'), gettext.encodingOf!(Buffer.from('msgid "é"'))]).toEqual([
      undefined,
      'ISO-8859-2',
      undefined,
    ])
  })
})

describe('the declared charset', () => {
  const encodingOf = (text: string) => gettext.encodingOf!(Buffer.from(text))

  it.each([
    'msgid ""\nmsgstr "Language: pl\\nContent-Type: text/plain; charset=ISO-8859-2\\n"\n',
    'msgid ""\nmsgstr ""\n"Content-Type: text/plain; "\n"charset=ISO-8859-2\\n"\n',
  ])('is found however the header is folded: %j', (text) => {
    expect(encodingOf(text)).toBe('ISO-8859-2')
  })

  it('is not taken from a message', () => {
    const message = 'msgid ""\n"Content-Type: text/html; charset=KOI8-R\\n"\nmsgstr ""\n'
    expect(encodingOf(`msgid ""\nmsgstr "Language: pl\\n"\n\n${message}`)).toBeUndefined()
  })
})

describe('writing', () => {
  it("keeps a headless file's last comments off the entries that it adds", () => {
    expect(write(catalog(['Open']), '#, fuzzy\n')).toMatch(/\n\nmsgid "Open"\nmsgstr "OPEN"\n\n#, fuzzy\n$/)
  })

  const untouched = [
    '#',
    'msgid ""',
    'msgstr "Content-Type: text/plain; charset=UTF-8\\n"',
    '',
    '#: b.c:2',
    '#. after the reference',
    `msgid "${'An unwrapped sentence. '.repeat(6)}"`,
    'msgstr ""',
    '"日本語の"',
    '"文です"',
    '',
    '#~| msgid "Old lamp"',
    '#~ msgid "Lamp"',
    '#~ msgstr "Lampe"',
    '',
    'msgctxt "z"',
    'msgid "2"',
    'msgstr "\\x41\\a"',
    '',
    'msgid "Empty"',
    'msgstr ""',
    '',
    'msgid "1"',
    'msgstr "jeden"',
    '# a trailing comment',
    '',
  ].join('\n')

  it('touches only the empty entry of a file that other parsers would rewrap, reorder or corrupt', () => {
    const source = catalog(['An unwrapped sentence. '.repeat(6), { id: '2', context: 'z' }, 'Empty', '1'])
    expect(changedLines(untouched, write(source, untouched))).toEqual({
      removed: ['msgstr ""'],
      added: ['msgstr "EMPTY"'],
    })
  })

  it("copies the source's comments, references and flags, and keeps the translator's", () => {
    const source = catalog([{ id: 'Open %s', comments: ['#. A button', '#: new.c:9', '#, c-format'] }])
    const target = catalog([
      { id: 'Open %s', text: 'Zamknij', comments: ['# Mine', '#: old.c:1', '#, fuzzy', '#| msgid "Close"'] },
    ])
    const written = new Host(options).write(source, target, () => ['Otwórz %s'])

    expect(written).toContain('# Mine\n#. A button\n#: new.c:9\n#, c-format\nmsgid "Open %s"\nmsgstr "Otwórz %s"\n')
  })

  it('retires a message where it stands, and takes it up again when it returns', () => {
    const target = catalog([
      { id: 'One', text: 'Jeden', comments: ['# Mine', '#: a.c:1'] },
      { id: 'Two', text: 'Dwa' },
      'Never',
    ])
    const host = new Host(options)
    host.write(catalog(['One', 'Two']), target)
    const retired = host.write(catalog(['Two']), target)!

    expect(retired).toBe(`${catalog([])}\n# Mine\n#~ msgid "One"\n#~ msgstr "Jeden"\n\nmsgid "Two"\nmsgstr "Dwa"\n\n`)
    expect(write(catalog(['One', 'Two']), retired)).toContain('# Mine\nmsgid "One"\nmsgstr "Jeden"\n')
  })

  it('wraps long text as gettext does, unless the file is not wrapped', () => {
    const long = 'word '.repeat(30).trim()
    const translate = (source: string) => new Host(options).write(source, undefined, () => [long])!

    expect(
      Math.max(
        ...translate(catalog(['Short']))
          .split('\n')
          .filter((line) => line.includes('word'))
          .map((line) => line.length),
      ),
    ).toBeLessThanOrEqual(79)
    expect(translate(catalog([long]))).toContain(`msgstr "${long}"`)
  })

  it("fills in a template's placeholder header, and leaves its other fields alone", () => {
    const header = {
      'Last-Translator': 'Someone',
      Language: '',
      'Content-Type': 'text/plain; charset=CHARSET',
      'Plural-Forms': 'nplurals=INTEGER; plural=EXPRESSION;',
    }
    const written = write(catalog([kites]), catalog([kites], header))

    expect(parseCatalog(written).header!.strings[0]).toMatch(
      /^Content-Type: text\/plain; charset=UTF-8\nLast-Translator: Someone\nLanguage: pl\nPlural-Forms: nplurals=3; /,
    )
    expect(translationsIn(written)['%d kite']).toEqual(['%d KITE', '%d KITES', '%d KITES'])
  })

  it('changes only the lines of the header field that it fills in', () => {
    const target = String.raw`msgid ""
msgstr ""
"Language: \n"
"Content-Type: text/plain; charset=UTF-8\n"
"Plural-Forms: nplurals=3; plural=(n==1 ? 0 : n%10>=2 && n%10<=4 && (n%100<10 "
"|| n%100>=20) ? 1 : 2);\n"
`

    expect(write(catalog(['Open']), target)).toContain(target.replace('Language: ', 'Language: pl'))
  })

  it("follows the target's own plural forms, but not those that it copied from the source", () => {
    const formsUnder = (header: Record<string, string>) =>
      read(catalog([kites]), catalog([], header)).units[0]!.forms.map(({ plural }) => plural)

    expect(formsUnder({ 'Plural-Forms': 'nplurals=4; plural=(n==1 ? 0 : n<5 ? 1 : n>=0 ? 2 : 3);' })).toEqual([
      '1',
      '0,2,3',
      '5,6,21',
      '0.5,1.5,2.5',
    ])
    expect(formsUnder({ Language: 'en', 'Plural-Forms': 'nplurals=2; plural=(n != 1);' })).toEqual([
      '1',
      '2,3,22',
      '0,5,21',
    ])
  })
})

describe('the flags of a translated entry', () => {
  const source = (...comments: string[]) => catalog([{ id: '%s of %d', comments: ['#: new.c:9', ...comments] }])
  const target = (text: string, ...comments: string[]) =>
    catalog([{ id: '%s of %d', text, comments: ['#: old.c:1', ...comments] }], POLISH)

  it.each([
    [['#, c-format'], [], ['#, c-format']],
    [[], ['#, c-format'], []],
    [['#, python-format'], ['#, c-format, max-length:20'], ['#, max-length:20, python-format']],
    [['#, no-c-format'], ['#, range: 1..9, c-format'], ['#, range: 1..9, no-c-format']],
  ])("follow the source's %j, and no other line changes", (wanted, held, written) => {
    expect(read(source(...wanted), target('%s z %d', ...held)).outdated).toBe(true)
    expect(write(source(...wanted), target('%s z %d', ...held))).toBe(target('%s z %d', ...written))
    expect(read(source(...wanted), target('%s z %d', ...written)).outdated).toBe(false)
  })

  it('are no reason to write if only references or flags of other kinds differ', () => {
    expect(read(source('#, c-format, no-wrap'), target('%s z %d', '#, read-only', '#, c-format')).outdated).toBe(false)
  })

  it.each(['%s', '%d z %s', '%s z %d w 100%'])('stay where %j would no longer compile', (text) => {
    expect(read(source('#, c-format'), target(text)).outdated).toBe(false)
    expect(write(source('#, c-format'), target(text))).toBe(target(text))
  })
})

describe('plural wording', () => {
  const wordings = (locale: string, flag: string, plural: string) =>
    new Host({ ...options, locale })
      .read(catalog([{ id: 'a kite', plural, comments: [`#, ${flag}`] }]))
      .units[0]!.forms.map(({ text }) => text)

  it('leaves the number out only where the form covers one number and msgfmt allows it', () => {
    expect(wordings('de', 'c-format', '%d kites')).toEqual(['a kite', '%d kites'])
    expect(wordings('de', 'python-format', '%(n)d kites')).toEqual(['a kite', '%(n)d kites'])
    expect(wordings('de', 'python-format', '%d kites')).toEqual(['%d kites', '%d kites'])
    expect(wordings('ru', 'c-format', '%d kites')).toEqual(['%d kites', '%d kites', '%d kites'])
    expect(wordings('ja', 'c-format', '%d kites')).toEqual(['%d kites'])
  })
})
