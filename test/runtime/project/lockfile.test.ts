import { rmSync } from 'node:fs'
import fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { digest } from '../../../src/runtime/core/digest.js'
import { Lock } from '../../../src/runtime/project/locks/lock.js'
import {
  type Author,
  formatInterimLock,
  formatLock,
  hashTranslation,
  type LockEntry,
  MARKED,
  parseLock,
} from '../../../src/runtime/project/locks/lockfile.js'
import { encodeSource } from '../../../src/runtime/project/locks/source-text.js'
import { decide } from '../../../src/runtime/project/planning/decide.js'
import { Lineage } from '../../../src/runtime/project/planning/lineage.js'
import { catalog, catalogProject, GERMAN, GERMAN_LOCK, numbered, SOURCE } from '../../support/catalogs.js'

const MODEL: Author = { kind: 'model', model: 'openai/ft:a:b', guidance: '0123abcd' }
const word = fc.constantFrom('one', 'two', 'three')
const entry: fc.Arbitrary<LockEntry> = fc
  .record({
    id: word.map(digest),
    input: word.map(digest),
    note: fc.constantFrom('-', '89abcdef'),
    translation: word.map((text) => hashTranslation([text])),
    author: fc.constantFrom<Author>({ kind: 'person' }, { kind: 'copy' }, MODEL),
    approved: fc.boolean(),
    restored: fc.boolean(),
    flag: fc.constantFrom(undefined, 'source-changed'),
    marked: fc.boolean(),
    pending: fc.boolean(),
    former: fc.constantFrom(undefined, 1, 12),
    rejected: fc.boolean(),
    source: fc.option(
      fc
        .oneof(fc.string({ unit: 'binary' }), fc.constant('a\u2028b" former:1 '))
        .map((text) => encodeSource([{ text }])),
      { nil: undefined },
    ),
  })
  .map((own) => ({ ...own, flag: own.flag ?? (own.marked ? MARKED : undefined) }))

describe('the text of a lockfile', () => {
  it('is the same in any order, and reads back, also with CRLF and a byte order mark', () => {
    fc.assert(
      fc.property(fc.uniqueArray(entry, { selector: (value) => JSON.stringify(value) }), (entries) => {
        const text = formatLock(entries)

        expect(formatLock(entries.toReversed())).toBe(text)
        expect(new Set(parseLock(`\uFEFF${text.replaceAll('\n', '\r\n')}`, 'x'))).toEqual(
          new Set(entries.map((own) => ({ ...own }))),
        )
      }),
    )
  })

  it('is refused when it is damaged or from a newer release', () => {
    expect(() => parseLock('# dragoman lock 1\n\nnonsense\n', 'x')).toThrow(
      expect.objectContaining({ code: 'LOCK_MALFORMED', line: 3 }),
    )
    expect(() => parseLock('# dragoman lock 3\n', 'x')).toThrow(expect.objectContaining({ code: 'LOCK_TOO_NEW' }))
  })

  it('tells the truth about the old text and the new one while an output is being written', () => {
    const identity = { id: digest('key'), input: digest('new source'), note: '-' }

    fc.assert(
      fc.property(
        fc.constantFrom<Author>({ kind: 'person' }, MODEL),
        fc.constantFrom('old', 'new'),
        (author, onDisk) => {
          const before = { ...identity, input: digest('old source'), translation: hashTranslation(['old']), author }
          const after = { ...identity, translation: hashTranslation(['new']), author: MODEL }
          const entries = parseLock(formatInterimLock([before], [after]), 'x')
          const own = {
            unit: { key: 'key', line: 1, forms: [{ text: 'new source' }], translation: { forms: [onDisk] } },
            identity,
            lines: entries,
          }
          const decision = decide(own, {
            lineage: new Lineage(new Lock(entries), [own], []),
            model: MODEL.model,
            modelIsPseudo: false,
            guidance: MODEL.guidance,
            refresh: false,
            isVariant: false,
            normalise: undefined,
            sparesVersion1: false,
          })

          expect(decision.action).toBe(onDisk === 'old' ? 'translate' : 'keep')
          expect(formatLock([decision.origin!])).toBe(formatLock([onDisk === 'old' ? before : after]))
        },
      ),
    )
  })
})

describe('in git', () => {
  async function repository(messages: string[]) {
    const setUp = await catalogProject(messages)
    setUp.project.git('init', '-qb', 'main')
    await setUp.run()
    setUp.project.commit()
    return setUp
  }

  it('two branches that add different messages merge cleanly, with nothing to translate again', async () => {
    const messages = numbered(40)
    const { project, run } = await repository(messages)

    for (const [branch, place] of [
      ['one', 5],
      ['two', 30],
    ] as const) {
      project.git('checkout', '-qb', branch, 'main')
      project.write(SOURCE, catalog(messages.toSpliced(place, 0, `Added on ${branch}`)))
      await run()
      project.commit()
    }
    project.git('merge', '-q', 'one', '-m', 'Merge')

    expect(await run()).toMatchObject({ files: [], coverage: [{ translated: 42 }] })
  })

  it('conflict markers are read from both sides, and then tidied away', async () => {
    const { sim, project, run } = await repository(['Open', 'Close'])
    const clean = project.snapshot()
    const [header, first, second] = clean[GERMAN_LOCK]!.split('\n\n')
    project.write(GERMAN_LOCK, `${header}\n\n<<<<<<< HEAD\n${first}\n=======\n${second}>>>>>>> other\n`)
    await run()

    expect([sim.strings(), project.snapshot()]).toEqual([[], clean])
  })

  it.each([false, true])('a deleted lockfile is read from history (deletion committed: %s)', async (committed) => {
    const { sim, project, run } = await repository(['Open', 'Close'])
    const clean = project.snapshot()
    project.write(GERMAN_LOCK, `${clean[GERMAN_LOCK]}a damaged line\n`)
    project.commit()
    rmSync(project.path('.dragoman'), { recursive: true })
    if (committed) project.commit()
    await run()

    expect([sim.strings(), project.snapshot()]).toEqual([[], clean])
    expect(project.read(GERMAN)).toContain('Ópén')
  })
})

it.each([
  ['stays where it is', { output: 'po/{locale}/{basename}.po', locales: { pt_BR: 'brazil' } }],
  ['moves with it', 'po/{locale}/{basename}.po'],
])("a target that is respelt keeps its model's text as such, when its output %s", async (_, rule) => {
  const settings = { targets: ['pt-br'], sources: { 'po/*.pot': rule } }
  const { sim, project, run } = await catalogProject(['Open', 'Close'], { settings })
  await run()
  project.edit('L10N.md', '- pt-br', '- pt_BR')

  expect(await run()).toMatchObject({ exitCode: 0, units: { adopted: 0 }, coverage: [{ translated: 2 }] })
  expect(sim.strings()).toEqual([])
  expect(project.read('.dragoman/locks/po/app.pot/pt_BR.lock')).not.toContain('person')
})
