// Whatever a user or a model writes, the answer is a result or an error of Dragoman's own.
import fc from 'fast-check'
import { expect, it } from 'vitest'
import { syntaxes } from '../../src/plugins/syntaxes/index.js'
import { DragomanError, type VariableSyntax } from '../../src/runtime/contracts/index.js'
import { perform } from '../../src/runtime/core/operation.js'
import { formatLock, parseLock, salvageLock } from '../../src/runtime/project/locks/lockfile.js'
import { estimateRun } from '../../src/runtime/runs/estimate.js'
import { spansToKeep } from '../../src/runtime/translator/messages/sentence.js'
import { fits } from '../../src/runtime/translator/messages/unit-syntax.js'
import { mutationsOf } from '../../testing/mutations.js'
import { catalog, catalogProject, GERMAN_LOCK } from '../support/catalogs.js'
import { answer, faultIn, sentencesOf, syntaxNamed } from '../support/messages.js'
import { Project } from '../support/project.js'

const CONFIG = `---
source_language: en
model: openai/sim
targets: [de, pt_BR, sr@latin]
sources:
  "po/*.pot": "po/{locale}/{basename}.po"
  "docs/**/*.txt":
    output: "i18n/{lang}/{relpath}"
    locales: { pt_BR: pt-br }
    targets: [de]
catalogs: ["**/locale/{locale}/*.po"]
exclude: ["docs/old"]
glossary: terms.csv
batch: { strings: 4 }
providers:
  openai: { rpm: 60, price: { input: 1, output: 2 } }
---
Be brief.
`
const GLOSSARY = 'term,de,pt_BR,note\nOpen,Öffnen,Abrir,"a verb, not an adjective"\nC++,,,\n'
const FILES = {
  'L10N.md': CONFIG,
  'terms.csv': GLOSSARY,
  'po/app.pot': catalog(['Open C++']),
  'docs/a.txt': 'Hello\n',
  'app/locale/de/app.po': catalog(['Close']),
}

it.each(['L10N.md', 'terms.csv'] as const)('a damaged %s gives an estimate or says what is wrong', async (path) => {
  const project = new Project(FILES)
  const estimate = async () => perform(project.workspace(), estimateRun, {})
  expect((await estimate()).total.units).toBe(7)

  await fc.assert(
    fc.asyncProperty(mutationsOf(FILES[path]), async (text) => {
      project.write(path, text)
      await estimate().catch((error) => expect(error).toBeInstanceOf(DragomanError))
    }),
  )
})

it('a damaged lockfile is refused at a line, or gives what can be salvaged from it', async () => {
  const { project, run } = await catalogProject(['Open', 'Close', { id: 'File', plural: 'Files' }])
  await run()

  fc.assert(
    fc.property(mutationsOf(project.read(GERMAN_LOCK)), (text) => {
      const entries = salvageLock(text)
      expect(formatLock(parseLock(formatLock(entries), 'lock'))).toBe(formatLock(entries))

      try {
        expect(parseLock(text, 'lock')).toEqual(entries)
      } catch (error) {
        expect(error).toMatchObject({ file: 'lock', line: expect.any(Number) })
      }
    }),
  )
})

it.each(syntaxes.map(({ name }) => name))('any %s message is a sound translation of itself', (syntax) => {
  const messages = [
    `Hi <b>%(who)s</b> %1$s {0} {{a}} %{b} :c %d% $e$ @:f %1 &g https://a.example/`,
    `A {n, plural, offset:1 =0 {none} one {# '{'x'}' {g, select, x {y} other {z}}} other {{n, number} b}} c`,
    "It''s {0,choice,0#none|1<{0} kites} | %count% of :count |||| *a* ``b`` [c](d) B<e> %s",
  ]
  const text = fc.oneof(...messages.map(mutationsOf))
  const stated = fc.constantFrom<VariableSyntax>({}, { printf: 'strict' }, { braces: 'strict' })

  fc.assert(
    fc.property(text, text, stated, fc.constantFrom('de', 'ar', 'ja'), (source, reply, variables, locale) => {
      const options = { syntax, locale, variables }
      if (source.trim() === '' || !fits(syntaxNamed(options), [{ text: source }], 'en')) return

      const sentences = sentencesOf(source, options)
      for (const sentence of sentences) {
        const edges = [0, ...spansToKeep(sentence, []).flatMap(({ start, end }) => [start, end]), sentence.text.length]
        expect(edges).toEqual(edges.toSorted((a, b) => a - b))
      }

      const echo = answer(
        source,
        sentences.map((sentence) => sentence.text),
        options,
      )
      expect(echo).toEqual(expect.any(String))

      // What is accepted from a model must never fail `check`.
      for (const accepted of [
        echo,
        answer(
          source,
          sentences.map(() => reply),
          options,
        ),
      ])
        if (typeof accepted === 'string') expect(faultIn(source, accepted, options)?.severity).not.toBe('error')
    }),
  )
})
