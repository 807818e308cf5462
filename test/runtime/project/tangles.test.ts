// Several changes at once, each case shortened from a random history that broke a rule.
import { rmSync } from 'node:fs'
import { describe, expect, it } from 'vitest'
import { perform } from '../../../src/runtime/core/operation.js'
import { checkProject } from '../../../src/runtime/project/survey.js'
import { approveUnits } from '../../../src/runtime/runs/review/operations.js'
import { watchWrites } from '../../histories/drivers.js'
import { type Files, readFolder, writeFolder } from '../../histories/tree.js'
import { catalog, translationsIn } from '../../support/catalogs.js'
import { adopted } from './team.js'

const german = (texts: Record<string, string>) => catalog(Object.entries(texts).map(([id, text]) => ({ id, text })))
const CATALOGS = { sources: { 'en/*.pot': '{locale}/{basename}.po' } }
const DOOR = { 'en/app.pot': catalog(['Open the door']), 'de/app.po': german({ 'Open the door': 'Tür auf' }) }

describe('a keyed file', () => {
  it('flags an unrecorded text that may belong to either of two items', async () => {
    const team = await adopted({ 'en/app.json': { steps: ['Unplug it', 'Lift the cover'] } })
    team.write({
      'en/app.json': { steps: ['Lift the cover', 'Unplug it'] },
      'de/app.json': { steps: ['Deckel anheben', team.json().steps[1]] },
    })
    await team.settle()

    expect(await team.states()).toEqual({ 'steps.0': 'machine', 'steps.1': 'both-changed' })
  })

  it('keeps an item that was added to both arrays while the next was corrected', async () => {
    const team = await adopted({ 'en/app.json': { steps: ['Unplug it', 'Lift the cover'] } })
    const steps = [team.json().steps[0], 'Kurz warten', 'Deckel anheben']
    team.write({ 'en/app.json': { steps: ['Unplug it', 'Wait a bit', 'Lift the cover'] }, 'de/app.json': { steps } })

    expect([await team.settle(), team.json()]).toEqual([[], { steps }])
    expect(await team.states()).toEqual({ 'steps.0': 'machine', 'steps.1': 'both-changed', 'steps.2': 'approved' })
  })

  it("flags an item's translation that has slipped into the place of another", async () => {
    const team = await adopted({ 'en/app.json': { steps: ['Unplug it', 'Lift the cover'] } })
    team.write({ 'en/app.json': { steps: ['Unplug it'] }, 'de/app.json': { steps: [team.json().steps[1]] } })
    await team.settle()

    expect(await team.states()).toEqual({ 'steps.0': 'misplaced' })
  })

  it("flags a model's outdated text that a merge has brought into a new item", async () => {
    const team = await adopted({ 'en/app.json': { steps: ['Unplug it'] } })
    const [outdated] = team.json().steps
    team.write({ 'en/app.json': { steps: ['Leave it plugged in'] } })
    await team.settle()

    team.write({
      'en/app.json': { steps: ['Lift the cover', 'Leave it plugged in'] },
      'de/app.json': { steps: ['Deckel anheben', outdated] },
    })
    await team.settle()

    expect(await team.states()).toMatchObject({ 'steps.1': 'misplaced' })
  })

  it("puts a person's text back when an old buffer has it under the key's earlier name", async () => {
    const team = await adopted({ 'en/app.json': { a: 'Save' }, 'de/app.json': { a: 'Sichern' } })
    team.write({ 'en/app.json': { b: 'Save' } })
    await team.settle()
    team.write({ 'de/app.json': { a: 'Sichern' } })

    expect([await team.settle(), team.json()]).toEqual([[], { b: 'Sichern' }])
  })

  it("renews go-i18n's hash when a text is carried over to a new source", async () => {
    const team = await adopted({ 'en/app.toml': 'a = "Save"\n', 'de/app.toml': '[a]\nhash = "1"\nother = "Sichern"\n' })
    team.write({ 'en/app.toml': 'a = "save"\n' })
    await team.settle()

    expect(team.project.read('de/app.toml')).toBe(
      '[a]\nhash = "sha1-13a4a11319d31c1b323d5774f44240a9ffc984d0"\nother = "Sichern"\n',
    )
  })

  it('gets an approved text back from the archive with its author', async () => {
    const team = await adopted({ 'en/app.json': { a: 'Save', b: 'Close' } })
    const { units } = await perform(team.project.workspace(), approveUnits, {})

    for (const source of [{ a: 'Save' }, { a: 'Save', b: 'Close' }]) {
      team.write({ 'en/app.json': source })
      await team.settle()
    }
    expect(await team.units()).toEqual(units)
  })

  it("takes a person's item along again when an old buffer has it in its earlier place", async () => {
    const before = { 'de/app.json': { steps: ['Deckel anheben'] } }
    const team = await adopted({ 'en/app.json': { steps: ['Lift the cover'] }, ...before })

    for (const change of [{ 'en/app.json': { steps: ['Unplug it', 'Lift the cover'] } }, before]) {
      team.write(change)
      await team.settle()
    }
    expect(team.json().steps[1]).toBe('Deckel anheben')
  })

  it('moves items on when its source has gained more of them than it has', async () => {
    const team = await adopted({
      'en/app.json': { steps: ['Lift', 'Pull'] },
      'de/app.json': { steps: ['Heben', 'Ziehen'] },
    })
    team.write({
      'en/app.json': { steps: ['Stop', 'Lift', 'Wait', 'Pull'] },
      'de/app.json': { steps: ['Halt', 'Heben', 'Ziehen'] },
    })

    expect(await team.settle()).toEqual(['Wait'])
    expect(team.json().steps).toEqual(['Halt', 'Heben', expect.not.stringContaining('Ziehen'), 'Ziehen'])
  })

  it('does not take a key that was renamed in the output alone for a rejection', async () => {
    const team = await adopted({ 'en/app.json': { a: 'Save' }, 'de/app.json': { a: 'Sichern' } })
    team.write({ 'de/app.json': { b: 'Sichern' } })

    expect([await team.settle(), team.json()]).toEqual([[], { a: 'Sichern', b: 'Sichern' }])
  })
})

describe('a catalog', () => {
  it("keeps a person's text for a message that was retouched and moved", async () => {
    const team = await adopted(DOOR, CATALOGS)
    team.write({ 'en/app.pot': catalog(['Feed a cat', 'Open the door.']) })

    expect(await team.settle()).toEqual(['Feed a cat'])
    expect(translationsIn(team.project.read('de/app.po'))['Open the door.']).toEqual(['Tür auf'])
  })

  it('takes a text back from the guess that msgmerge made of it', async () => {
    const team = await adopted(DOOR, CATALOGS)
    team.project.edit('de/app.po', 'msgid "Open the door"', '#, fuzzy\nmsgid "Open the back door"')

    expect(await team.settle()).toEqual([])
    expect(translationsIn(team.project.read('de/app.po'))).toEqual({ 'Open the door': ['Tür auf'] })
  })
})

describe('a page', () => {
  it('moves a corrected paragraph with its source', async () => {
    const team = await adopted({ 'en/app.md': 'Refunds are possible.\n\nAsk us.\n' })
    const second = team.project.read('de/app.md').trim().split('\n\n')[1]
    team.write({
      'en/app.md': 'Ask us.\n\nRefunds are possible.\n',
      'de/app.md': `Geld gibt es zurück.\n\n${second}\n`,
    })
    await team.settle()

    expect(team.project.read('de/app.md')).toBe(`${second}\n\nGeld gibt es zurück.\n`)
  })

  it('flags a corrected heading whose source was moved and reworded meanwhile', async () => {
    const team = await adopted({ 'en/app.md': 'Ask us.\n\n## Refunds\n' })
    const [paragraph] = team.project.read('de/app.md').split('\n')
    team.write({ 'en/app.md': '## No refunds\n\nAsk us.\n', 'de/app.md': `## Erstattungen\n\n${paragraph}\n` })

    expect(await team.units()).toMatchObject([{ source: 'No refunds', flag: 'both-changed' }, { state: 'machine' }])
  })

  it('is made afresh when it would be left empty', async () => {
    const team = await adopted({ 'en/app.md': 'Ask us.\n\nWe are glad to help.\n' })
    const [first, second] = team.project.read('de/app.md').split('\n\n')
    team.write({ 'en/app.md': 'Ask us.\n', 'de/app.md': second })
    await team.settle()

    expect(team.project.read('de/app.md')).toBe(`${first}\n`)
  })

  it('can be written when a paragraph that a person deleted is repeated in the source', async () => {
    const team = await adopted({ 'en/app.md': '# Terms\n\nAsk us.\n' })
    const heading = `${team.project.read('de/app.md').split('\n')[0]}\n`
    team.write({ 'en/app.md': '# Terms\n\nAsk us.\n\nAsk us.\n', 'de/app.md': heading })

    expect([await team.settle(), team.project.read('de/app.md')]).toEqual([[], heading])
  })

  it('fails `check` while it shows a paragraph that its source has lost', async () => {
    const team = await adopted({ 'en/terms.md': '# Terms\n\nRefunds are possible.\n' })
    team.write({ 'en/terms.md': '# Terms\n' })
    const check = () => perform(team.project.workspace(), checkProject, {})

    expect((await check()).problems).toMatchObject([{ code: 'TRANSLATION_STALE', file: 'de/terms.md' }])
    await team.settle()
    expect((await check()).passed).toBe(true)
  })
})

describe('a run that is killed between two writes', () => {
  /** Runs, and then puts the files back as they were when the write of this number had just been made. */
  async function killedAfter(write: number, { project, run }: Awaited<ReturnType<typeof adopted>>) {
    const states: Files[] = []
    const stopWatching = watchWrites(() => states.push(readFolder(project.root)))
    await run().finally(stopWatching)

    const unbroken = project.snapshot()
    writeFolder(project.root, states[write - 1], readFolder(project.root))
    return unbroken
  }

  it('still carries a text over to a reworded message', async () => {
    const team = await adopted(DOOR, CATALOGS)
    team.write({ 'en/app.pot': catalog(['Open  the door']) })
    const unbroken = await killedAfter(1, team)
    await team.settle()

    expect(team.project.snapshot()).toEqual(unbroken)
  })

  it('still records when an old catalog gave way for the second time', async () => {
    const team = await adopted(DOOR, CATALOGS)
    team.write({ 'en/app.pot': catalog(['Open the gate']) })
    await team.settle()
    team.write({ 'de/app.po': DOOR['de/app.po'] })
    const unbroken = await killedAfter(2, team)
    await team.settle()

    expect(team.project.snapshot()).toEqual(unbroken)
  })

  it('still adds a repeat of a paragraph above it', async () => {
    const team = await adopted({ 'en/app.md': '# Terms\n\nAsk us today.\n' })
    team.write({ 'en/app.md': 'Ask us today.\n\n# Terms\n\nAsk us today.\n' })
    const unbroken = await killedAfter(1, team)
    await team.settle()

    expect(team.project.snapshot()).toEqual(unbroken)
  })

  it('remembers a rejection that the model answered with the same text', async () => {
    const team = await adopted({ 'en/app.json': { a: 'Open the door', b: 'Feed the cat' } })
    team.write({ 'de/app.json': { a: team.json().a } })
    const unbroken = await killedAfter(2, team)
    await team.settle()

    expect(team.project.snapshot()).toEqual(unbroken)
  })
})

it("prefers a person's sentence to the model's that a renamed file has left behind", async () => {
  const [door, cat] = ['Open the door', 'Feed the cat']
  const team = await adopted({ 'en/old.json': { list: [door] } })
  rmSync(team.project.path('en/old.json'))
  team.write({ 'en/app.json': { list: [cat, door] } })
  await team.settle()

  team.write({ 'de/app.json': { list: [team.json().list[0], 'Mach die Tür auf'] } })
  await team.settle()
  team.write({ 'en/app.json': { list: [door] } })

  expect(await team.settle()).toEqual([])
  expect(team.json().list).toEqual(['Mach die Tür auf'])
})
