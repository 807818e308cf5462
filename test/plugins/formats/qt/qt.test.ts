import { existsSync } from 'node:fs'
import { execa } from 'execa'
import { describe, expect, it } from 'vitest'
import { qt } from '../../../../src/plugins/formats/qt/index.js'
import { numerusForms } from '../../../../src/plugins/formats/qt/numerus.js'
import { l10n, Project } from '../../../support/project.js'
import { simulator } from '../../../support/provider.js'
import { accent } from '../../../support/simulator.js'
import { changedLines, formatContract } from '../contract.js'
import { Host } from '../host.js'

/** Debian keeps Qt's tools out of the PATH. */
const tool = (name: string) => [`/usr/lib/qt6/bin/${name}`].find(existsSync) ?? name

const host = (locale = 'pl') => new Host({ format: qt, path: 'app_en.ts', locale })
const EMPTY = '<translation type="unfinished"></translation>'
const message = (source: string, translation = EMPTY, attributes = '') =>
  `    <message${attributes}>\n        <source>${source}</source>\n        ${translation}\n    </message>\n`
const plural = (source: string, forms: string[], type = '') => {
  const lines = forms.map((form) => `            <numerusform>${form}</numerusform>\n`)
  return message(source, `<translation${type}>\n${lines.join('')}        </translation>`, ' numerus="yes"')
}
const catalog = (language: string, ...messages: string[]) =>
  `<?xml version="1.0" encoding="utf-8"?>\n<!DOCTYPE TS>\n<TS version="2.1" language="${language}">\n<context>\n    <name>Dock</name>\n${messages.join('')}</context>\n</TS>\n`

const GONE = message('Sink', '<translation type="vanished">Zatop</translation>')
const SOURCE = catalog(
  'en',
  message('Open', `<comment>a door</comment>\n        <extracomment>On a button</extracomment>\n        ${EMPTY}`),
  message('Open'),
  plural('%n boat(s) left', ['One boat left', '%n boats left']),
  message('', '<translation>Cast off</translation>', ' id="dock.leave"'),
  message('Ring<byte value="x7"/> the bell'),
  GONE,
)

formatContract('Qt', {
  format: qt,
  path: 'app_en.ts',
  build: (messages) => catalog('en', ...messages.map(({ key, text }) => message(text, EMPTY, ` id="${key}"`))),
  samples: {
    new: { source: SOURCE },
    begun: { source: SOURCE, target: catalog('pl', message('Open', '<translation>Otwarte</translation>'), GONE) },
  },
  malformed: {
    'an open tag': { text: '<TS>\n<context>\n</TS>', line: 3 },
    'another root': { text: '\n<resources/>', line: 2 },
  },
})

describe('Qt', () => {
  it("reads contexts, comments and ids, and the source language's own wordings", () => {
    const { units } = host().read(SOURCE)

    expect(units.map(({ key, forms, context, note }) => [key, forms.map(({ text }) => text), context, note])).toEqual([
      ['Dock.Open (a door)', ['Open'], 'a door', 'On a button'],
      ['Dock.Open', ['Open'], undefined, undefined],
      ['Dock.%n boat(s) left', ['One boat left', '%n boats left', '%n boats left'], undefined, undefined],
      ['Dock.dock.leave', ['Cast off'], undefined, undefined],
      ['Dock.Ring\x07 the bell', ['Ring\x07 the bell'], undefined, undefined],
    ])
  })

  it("takes an unfinished text for a draft, and keeps it as a translator's comment", () => {
    const source = catalog('en', message('Moor'))
    const target = catalog('pl', message('Moor', '<translation type="unfinished">Cumuj?</translation>'))
    const written = host().write(source, target, () => ({ forms: ['Zacumuj'], keepDraft: true }))!

    expect(host().read(source, target).units[0]!.translation?.draft).toBe('unsure')
    expect(changedLines(target, written).added).toEqual([
      '        <translatorcomment>Draft: Cumuj?</translatorcomment>',
      '        <translation>Zacumuj</translation>',
    ])
  })

  it('keeps the shorter length variants of a text that it replaces', () => {
    const variants = '<lengthvariant>Zacumuj łódź</lengthvariant><lengthvariant>Cumuj</lengthvariant>'
    const target = catalog('pl', message('Moor', `<translation variants="yes">${variants}</translation>`))
    const written = host().write(catalog('en', message('Moor')), target, () => ({ forms: ['Przybij'] }))!

    expect(changedLines(target, written).added).toEqual([
      '        <translatorcomment>Draft: Cumuj</translatorcomment>',
      '        <translation>Przybij</translation>',
    ])
  })

  it('translates the first of two messages that are alike', () => {
    const source = catalog('en', message('Moor'), message('Moor'))

    expect(host().write(source, source)).toBe(
      catalog('pl', message('Moor', '<translation>MOOR</translation>'), message('Moor')),
    )
  })

  it('marks a flagged text as unfinished', () => {
    expect(host().write(catalog('en', message('Moor')), undefined, () => ({ forms: ['Cumuj'], draft: true }))).toBe(
      catalog('pl', message('Moor', '<translation type="unfinished">Cumuj</translation>')),
    )
  })

  it('takes up a vanished translation when its message comes back', () => {
    const [source, target] = [catalog('en', message('Sink')), catalog('pl', GONE)]

    expect(host().read(source, target).outdated).toBe(true)
    expect(host().write(source, target)).toBe(target.replace(' type="vanished"', ''))
  })

  it("puts the forms in Qt's order, which is not CLDR's", () => {
    expect(numerusForms('%n', '%n', 'lv').map((form) => form.plural)).toEqual(['1,21', '2,3,22', '0'])
  })

  it('has as many forms as lrelease wants', async () => {
    const locales = 'ar cs cy de fil fr ga gd he hu is ja lt lv mk mt pl pt pt_PT ro ru sl tr'.split(' ')
    const surplus = (locale: string, more: number) => {
      const forms = Array.from({ length: numerusForms('a', 'a', locale).length + more }, () => '%n')
      return [`${locale}-${more}.ts`, catalog(locale, plural('%n', forms))]
    }
    const complaints = async (more: number) => {
      const files = Object.fromEntries(locales.map((locale) => surplus(locale, more)))
      const { all } = await execa(tool('lrelease'), Object.keys(files), { cwd: new Project(files).root, all: true })
      return all.match(/Removed plural forms/g)?.length ?? 0
    }

    expect([await complaints(0), await complaints(1)]).toEqual([0, locales.length])
  })

  it("fills catalogs in place and starts a new one, in lupdate's layout, beside a TypeScript module", async () => {
    const provider = await simulator()
    const theirs = message(
      'Moor',
      '<translatorcomment>Nie wiem</translatorcomment>\n        <translation>Cumuj</translation>',
    )
    const quoted = 'Say &quot;ahoy&quot; &amp; don&apos;t&#xa0;wait'
    const project = new Project(
      {
        'L10N.md': l10n({
          source_language: 'en',
          targets: ['pl', 'pt_BR'],
          model: 'openai/sim',
          catalogs: ['app_{locale}.ts'],
          sources: { 'web/en.ts': 'web/{locale}.ts' },
        }),
        'app_pl.ts': catalog(
          'pl_PL',
          theirs,
          message(quoted),
          plural('%n boat(s)', ['', '', ''], ' type="unfinished"'),
          GONE,
        ),
        'web/en.ts': "export default { moor: 'Moor here' }\n",
      },
      provider.env,
    )

    expect(await project.run('translate')).toMatchObject({ exitCode: 0 })
    expect(project.read('web/pl.ts')).toBe(`export default { moor: '${accent('Moor here')}' }\n`)
    expect(project.read('app_pl.ts')).toContain(theirs)
    expect(project.read('app_pl.ts')).toContain(GONE)
    expect(project.read('app_pt_BR.ts')).toContain('language="pt_BR"')
    expect(project.read('app_pt_BR.ts')).not.toMatch(/Cumuj|Nie wiem|Zatop/)

    for (const file of ['app_pl.ts', 'app_pt_BR.ts']) {
      const compiled = await execa(tool('lrelease'), [file], { cwd: project.root })
      const rewritten = await execa(tool('lconvert'), [file, '-of', 'ts'], { cwd: project.root })

      expect(compiled.stdout).toContain('(3 finished and 0 unfinished)')
      expect(rewritten.stdout).toBe(project.read(file).trimEnd())
    }
    expect(await project.run('check')).toMatchObject({ exitCode: 0 })
  })
})
