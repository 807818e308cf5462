import fc from 'fast-check'
import { expect, test } from 'vitest'
import { selectionSchema } from '../../../src/runtime/core/run/run.js'
import { assemble } from '../../../src/runtime/project/delivery/assemble.js'
import { archivePath } from '../../../src/runtime/project/locks/archive.js'
import { Inspector } from '../../../src/runtime/project/planning/inspect.js'
import { prepareWorkingTree } from '../../../src/runtime/project/prepare.js'
import { lineMerger } from '../../../src/runtime/publishing/merge-lines.js'
import { mergeUnits } from '../../../src/runtime/publishing/merge-units.js'
import { Repository } from '../../../src/runtime/publishing/repository.js'
import { config, hosted, pot } from './hosted.js'

const WORDS = ['one', 'two', 'three', 'four']
const SOURCES = {
  'en/app.pot': pot(...WORDS),
  'en/app.yml': WORDS.map((word) => `${word}: ${word}\n`).join(''),
  'en/app.md': WORDS.map((word) => `${word}\n`).join('\n'),
  'en/app.json': JSON.stringify(Object.fromEntries(WORDS.map((word) => [word, word])), null, 2),
}

/** Who, if anyone, rewrites each unit. */
const edits = fc.array(fc.constantFrom(undefined, 'model', 'person'), {
  minLength: WORDS.length,
  maxLength: WORDS.length,
})

/** A translated file, and the means to edit and merge it. */
async function translated(path: string, text: string) {
  const { user } = await hosted({ 'L10N.md': config({ sources: { 'en/*': '{locale}/{relpath}' } }), [path]: text })
  const workspace = user.workspace()
  const mergeLines = await lineMerger((await Repository.open(workspace)).git)
  const { targets, inspector } = await prepareWorkingTree(workspace, selectionSchema.parse({}), {
    readOnly: true,
    signal: workspace.signal,
  })
  const target = targets[0]!

  type Files = Map<string, Buffer | undefined>
  const inspect = (files: Files) =>
    new Inspector({ read: (name) => files.get(name), readDeletedLock: () => undefined }, []).inspect(target)

  /** A model's text comes with a lock line, and a person's without. */
  async function edited(before: Files, side: string, authors: (string | undefined)[]) {
    const files = new Map(before)

    for (const kind of ['model', 'person']) {
      const inspection = await inspect(files)
      const author = { kind: 'model', model: 'openai/sim', guidance: target.policy.guidanceId } as const
      const results = inspection.units.flatMap(({ unit, identity }, index) =>
        authors[index] === kind
          ? [[unit.key, { identity, forms: [`${side} ${index}`], author, repairs: true }] as const]
          : [],
      )
      const delivery = (await assemble(inspector, inspection, new Map(results)))?.delivery

      if (delivery?.output) files.set(target.output, delivery.output.bytes)
      if (delivery && kind === 'model') files.set(target.lock, Buffer.from(delivery.lock.text))
    }
    return files
  }
  const ancestor = await edited(
    new Map([[path, Buffer.from(text)]]),
    'old',
    WORDS.map(() => 'model'),
  )

  const merge = (ours: Files, theirs: Files) =>
    mergeUnits({ family: [target], inspector, mergeLines, ancestor, ours, theirs, oursName: 'main' })

  return { target, ancestor, edited, inspect, merge }
}

test.each(Object.entries(SOURCES))('every unit of %s keeps the right text and its author', async (path, text) => {
  const { ancestor, edited, inspect, merge } = await translated(path, text)

  await fc.assert(
    fc.asyncProperty(edits, edits, async (byUs, byThem) => {
      const [ours, theirs] = [await edited(ancestor, 'ours', byUs), await edited(ancestor, 'theirs', byThem)]
      const merged = await merge(ours, theirs)
      const { units } = await inspect(new Map([...ancestor, ...merged!.files]))

      const expected = WORDS.map((_, index) => {
        const [us, them] = [byUs[index], byThem[index]]
        if (them && (!us || (us === 'model' && them === 'person'))) return [`theirs ${index}`, them]
        return us ? [`ours ${index}`, us] : [`old ${index}`, 'model']
      })
      const contested = WORDS.filter(
        (_, index) => byUs[index] && byThem[index] && [byUs[index], byThem[index]].includes('person'),
      )

      expect(
        units
          .filter(({ unit }) => !unit.verbatim)
          .map(({ unit, decision }) => [unit.translation?.forms[0], decision.origin?.author.kind]),
      ).toEqual(expected)
      expect(merged?.reviews).toHaveLength(contested.length)
    }),
    { numRuns: Number(process.env.RUNS ?? 20) },
  )
})

/** Where to cut, how much, and what to put there. */
const damage = fc.record({
  inLock: fc.boolean(),
  at: fc.nat(),
  length: fc.nat(30),
  text: fc.constantFrom('', '\n', '\r\n', '"', '\0', '<<<<<<< ours\n', '}', '#, fuzzy\n', ': ', '\n\nfive\n\n'),
})

test.each(Object.entries(SOURCES))('damage to one side of %s costs the other no correction', async (path, text) => {
  const { target, ancestor, edited, merge } = await translated(path, text)

  await fc.assert(
    fc.asyncProperty(edits, edits, damage, async (byUs, byThem, { inLock, at, length, text: put }) => {
      const [ours, theirs] = [await edited(ancestor, 'ours', byUs), await edited(ancestor, 'theirs', byThem)]
      const file = inLock ? target.lock : target.output
      const before = String(theirs.get(file))
      const start = at % before.length
      theirs.set(file, Buffer.from(before.slice(0, start) + put + before.slice(start + length)))

      // With no merge, our side stays as it is.
      const output = String(((await merge(ours, theirs))?.files ?? ours).get(target.output))
      for (const [index, author] of byUs.entries()) if (author === 'person') expect(output).toContain(`ours ${index}`)
    }),
    { numRuns: Number(process.env.RUNS ?? 20) },
  )
})

test("a correction on the base outweighs the branch's deletion of the paragraphs around it", async () => {
  const { target, ancestor, edited, merge } = await translated('en/app.md', SOURCES['en/app.md'])
  const ours = await edited(ancestor, 'ours', [undefined, 'person'])
  const merged = await merge(ours, new Map([...ancestor, [target.output, Buffer.from('old 3\n')]]))

  expect(String(merged?.files.get(target.output))).toContain('ours 1')
  expect(merged?.reviews).toContainEqual(expect.objectContaining({ hint: 'The other side had deleted it.' }))
})

test("archives and reports a locale's own key whose line conflicts with the other side's", async () => {
  const { target, ancestor, merge } = await translated('en/app.yml', SOURCES['en/app.yml'])
  const withLine = (line: string) =>
    new Map(ancestor).set(target.output, Buffer.from(`${ancestor.get(target.output)}${line}\n`))
  const merged = await merge(withLine('trunk: Vom Stamm'), withLine('twig: Vom Zweig'))

  expect(String(merged?.files.get(target.output))).toContain('Vom Stamm')
  expect(String(merged?.files.get(archivePath(target)))).toContain('Vom Zweig')
  expect(merged?.reviews).toMatchObject([{ code: 'EDIT_CONFLICT', hint: expect.stringContaining('Vom Zweig') }])
})
