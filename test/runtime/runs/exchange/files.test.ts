import { readFileSync } from 'node:fs'
import { execaSync } from 'execa'
import fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { writeCsv } from '../../../../src/runtime/runs/exchange/csv.js'
import { readRows } from '../../../../src/runtime/runs/exchange/read-file.js'
import { writeXliff } from '../../../../src/runtime/runs/exchange/write-xliff.js'
import { translationsIn } from '../../../support/catalogs.js'
import { Project } from '../../../support/project.js'
import { AWKWARD, AWKWARD_PROJECT, POLISH } from './awkward-project.js'
import { APPROVED, exchangeWith, filledIn, recordsOf } from './translator.js'

/** Debian's php-symfony-translation has OASIS's schema. */
const SCHEMAS = '/usr/share/php/Symfony/Component/Translation/Resources/schemas'

const fixture = (name: string) => readFileSync(new URL(`fixtures/${name}`, import.meta.url))
const read = (file: string | Buffer) => readRows({ base64: Buffer.from(file).toString('base64') })

function awkward() {
  const project = new Project(AWKWARD_PROJECT)
  return { project, ...exchangeWith(project) }
}

describe('any text', () => {
  const pieces = [...'=+-@\'",;\t\n <>&%/0 7ae\0\x1b\u2028\uFEFF\uFFFF語😀', 'TRUE', ']]>', '&amp;', '{n}']
  const textOf = (...more: string[]) => fc.string({ unit: fc.constantFrom(...pieces, ...more), maxLength: 8 })
  const rowsOf = (text: fc.Arbitrary<string>) =>
    fc.array(fc.record({ source: text, translation: text, key: text, note: text }), { minLength: 1 }).map((all) =>
      all.map(({ note, ...texts }, index) => ({
        ...texts,
        id: `u${index}`,
        file: 'de/app.json',
        locale: 'de',
        sourceLocale: 'en',
        state: 'machine' as const,
        notes: [note],
        placeholders: [...texts.source.matchAll(/\{n\}|<|\0/g)].map(({ index: start, 0: found }) => ({
          start,
          end: start + found.length,
        })),
      })),
    )
  const textsOf = (rows: { id: string; source: string; translation: string }[]) =>
    rows.map(({ id, source, translation }) => [id, source, translation])

  it('comes back from CSV, in which no cell starts a formula or is a number', () => {
    fc.assert(
      fc.property(rowsOf(textOf()), fc.constantFrom(',', ';'), (rows, delimiter) => {
        expect(textsOf(read(writeCsv(rows, delimiter)))).toEqual(textsOf(rows))

        for (const cell of recordsOf(writeCsv(rows)).flatMap(Object.values))
          expect(cell).not.toMatch(/^\s*([=+@-]|(TRUE|\d[\d/%,]*)\s*$)/)
      }),
    )
  })

  it('comes back from XLIFF', () => {
    fc.assert(
      fc.property(rowsOf(textOf('\r', '\r\n', '\uD800')), (rows) => {
        expect(textsOf(read(writeXliff(rows)))).toEqual(textsOf(rows))
      }),
    )
  })
})

describe('CSV', () => {
  it("has a row for each of the locale's plural forms, with the numbers that take it", async () => {
    const records = recordsOf(await awkward().exported('csv'))

    expect(records.filter(({ Form }) => Form).map(({ Form, Source }) => [Form, Source])).toEqual([
      ['one (for 1)', '%d file'],
      ['few (for 2, 3, 22)', '%d files'],
      ['many (for 0, 5, 21)', '%d files'],
    ])
    expect(records.find(({ Key }) => Key === 'cats')?.Notes).toContain('one (for 1); few (for 2, 3, 22); many')
  })

  // LibreOffice 7.4 opened a filled-in export and saved these: with no options, and in German by way of .ods.
  it.each(['libreoffice-default.csv', 'libreoffice-german.csv'])('comes back whole as %s', async (name) => {
    const { project, imported, units } = awkward()

    expect(await imported(fixture(name))).toMatchObject({ edited: 5, approved: 1, refused: [], outdated: [] })

    const byLastSource = Object.values(await units()).map(({ source, translation }) => [
      [source].flat().at(-1),
      [translation].flat(),
    ])
    expect(Object.fromEntries(byLastSource)).toMatchObject(POLISH)
    expect(Object.values(JSON.parse(project.read('pl/values.json')))).toEqual(AWKWARD)
  })

  it('still guards its cells as in the file that LibreOffice kept', async () => {
    const sourcesIn = (csv: string) => recordsOf(csv).map(({ Source }) => Source)
    expect(sourcesIn(await awkward().exported('csv'))).toEqual(sourcesIn(String(fixture('libreoffice-default.csv'))))
  })

  it('is read alike however it is saved', async () => {
    const csv = await awkward().exported('csv')
    const records = recordsOf(csv)
    const table = (columns: string[], delimiter: string) =>
      [columns.map((name) => ` ${name.toUpperCase()}`), ...records.map((own) => columns.map((name) => own[name] ?? ''))]
        .map((cells) => cells.map((cell) => `"${cell.replaceAll('"', '""')}"`).join(delimiter))
        .join('\n\n')
    const rowsIn = (file: string | Buffer) => read(file).flatMap(({ place: _, ...row }) => (row.id ? row : []))

    for (const saved of [
      csv.slice(1),
      csv.replace(/\r?\n/g, '\r\n'),
      csv.replace(/\r?\n/g, '\r'),
      Buffer.from(csv, 'utf16le'),
      table(Object.keys(records[0]!), '; '),
      `Polish, second round\n\n${table(['Remarks', ...Object.keys(records[0]!).reverse()], '\t')}`,
    ])
      expect(rowsIn(saved)).toEqual(rowsIn(csv))
  })

  it('names the cause when it cannot be trusted', async () => {
    const csv = await awkward().exported('csv')
    const files = [
      [Buffer.from(csv.slice(1), 'latin1'), /not valid UTF-8/],
      [csv.slice(1).replace(/[^\0-~]/gu, '?'), /another encoding than UTF-8/],
      [Buffer.from(csv).toString('latin1'), /another encoding than UTF-8/],
      [csv.replace(',ID', ''), /no column "id"/],
      [csv.replace('Notes', 'translation'), /Two columns are called "translation"/],
      [csv.replace('"Total"', '"To"tal"'), /quotation mark/],
      ['PK\x03\x04', /workbook/],
      ['a,b', /no heading row/],
      ['', /empty/],
    ] as const

    for (const [file, cause] of files) expect(() => read(file)).toThrow(cause)
  })

  it('takes what a translator types: with or without a guard, and a real apostrophe', async () => {
    const { exported, imported, project } = awkward()
    const typed = { "'k4": ["'agent 007 i inni"], "'k5": ['=½'], "'k8": ["'50 %"], "'k21": ["'s avonds "] }
    const csv = filledIn(await exported('csv'), { ...typed, "'k23": ['dwie\nlinie'], "'k24": ['c␉d'] })

    expect(await imported(csv)).toMatchObject({ edited: 6, refused: [] })
    expect(JSON.parse(project.read('pl/values.json'))).toMatchObject({
      ...{ k4: 'agent 007 i inni', k5: '=½', k8: '50 %' },
      ...{ k21: "'s avonds ", k23: 'dwie\r\nlinie', k24: 'c\td' },
    })
  })

  it('refuses a failed formula, an unclear mark, a lost apostrophe and a row that was added', async () => {
    const { exported, imported } = awkward()
    const changes = { total: ['#NAME?'], cats: [{ [APPROVED]: 'ask Legal' }], "'k0": [{ ID: '' }], "'k17": ['tis'] }
    const { refused, edited } = await imported(filledIn(await exported('csv'), changes))

    expect([edited, ...refused.map(({ message }) => message)]).toEqual([
      0,
      'Row 9 has no ID that an export gave it.',
      expect.stringMatching(/^"total" in pl: .*formula/),
      expect.stringMatching(/^"cats" in pl: .*"ask Legal"/),
      expect.stringMatching(/^"k17" in pl: .*apostrophe/),
    ])
  })
})

describe('XLIFF', () => {
  it('is valid by the strict schema, with variables and markup as inline elements', async () => {
    const { project, exported } = awkward()
    project.write('en/odd.json', JSON.stringify({ 'bell\x07': 'Ring\x07 {name}' }))
    const xliff = await exported('xliff')
    const schema = readFileSync(`${SCHEMAS}/xliff-core-1.2-strict.xsd`, 'utf8')
    project.write('strict.xsd', schema.replace('http://www.w3.org/2001/xml.xsd', `${SCHEMAS}/xml.xsd`))

    const args = ['--nonet', '--noout', '--schema', project.path('strict.xsd'), '-']
    expect(execaSync('xmllint', args, { input: xliff }).stderr).toBe('- validates')
    expect(xliff).toContain('Saved <ph id="1">&lt;b&gt;</ph><ph id="2">%s</ph><ph id="3">&lt;/b&gt;</ph> &amp;')
    expect(xliff).toContain('Czytaj <ph id="1">**</ph>ten<ph id="2">**</ph> <ph id="3">[</ph>opis')
  })

  const EMPTY = '<target state="needs-translation"></target>'
  /** Gives the empty targets these, in order: Total, the cats, three forms of files, and Saved. */
  const withTargets = (xliff: string, ...targets: string[]) => xliff.replaceAll(EMPTY, () => targets.shift() ?? EMPTY)

  it('comes back from a tool that segments it, renames its prefix and keeps only the ids of codes', async () => {
    const { project, exported, imported, units } = awkward()
    const segment = (id: number, text: string) => `<mrk mtype="seg" mid="${id}">${text}</mrk>`
    const xliff = withTargets(
      await exported('xliff'),
      '<target state="new">Total</target><alt-trans><target>Suma</target></alt-trans>',
      `<target>${segment(1, '')} ${segment(2, '')}</target>`,
      '<target state="translated"><ph id="1">%d</ph> plik</target>',
      '<target state="x-checked"><x id="1"/> pliki<mrk mtype="x-sdl-deleted">ów</mrk></target>',
      '<target><![CDATA[%d plików]]></target>',
      `<seg-source>Saved</seg-source><target>${segment(1, 'Zapisano <x id="1"/><ph id="2"/><x id="3"/>')} ${segment(2, '&#38; już')}</target>`,
    )
      .replace('<target state="needs-translation">TRUE', '<target state="final">TRUE')
      .replaceAll('target-language="pl"', 'target-language="pl-PL"')
      .replaceAll('<body>', '<header/><body><group>')
      .replaceAll('</body>', '</group></body>')
      .replace(/<(\/?)(?=[a-z])/g, '<$1x:')
      .replace('xmlns=', 'xmlns:x=')
      .replaceAll('\n', '\r\n')

    const result = await imported(Buffer.from(`\uFEFF${xliff.replace('UTF-8', 'UTF-16')}`, 'utf16le'))

    expect(result).toMatchObject({ edited: 2, approved: 1, refused: [], outdated: [], problems: [] })
    expect(Object.values(translationsIn(project.read('pl/app.po')))).toEqual(
      expect.arrayContaining([POLISH['%d files'], ['Zapisano <b>%s</b> & już']]),
    )
    expect(await units()).toMatchObject({ total: { state: 'missing' }, k6: { state: 'approved' } })
  })

  it('refuses a half-translated unit and an unknown code, and takes no respacing for an edit', async () => {
    const { exported, imported } = awkward()
    const xliff = withTargets(
      await exported('xliff'),
      '<target><mrk mtype="seg">Ra</mrk><mrk mtype="seg"/></target>',
      '<target>kot <x id="9"/></target>',
    ).replace(/(?:Read|Czytaj) /g, '\n  $&\n  ')

    expect(await imported(xliff)).toMatchObject({
      edited: 0,
      refused: [{ message: expect.stringContaining('some of its segments') }, { key: 'cats', code: 'ROW_INVALID' }],
    })
  })

  it.each([
    ['<xliff version="2.0"/>', /not XLIFF 1.2/],
    ['<xliff version="1.2">\n<file>', /not valid XML/],
    ['<!DOCTYPE xliff [<!ENTITY a "b">]><xliff>&a;</xliff>', /not valid XML/],
  ])('names what is wrong with %s', (file, cause) => expect(() => read(file)).toThrow(cause))
})
