import { existsSync } from 'node:fs'
import { describe, expect, it } from 'vitest'
import { adopted } from '../runtime/project/team.js'
import { BRANCH, config, hosted, push } from '../runtime/publishing/hosted.js'
import { catalog } from '../support/catalogs.js'

async function reworded() {
  const team = await adopted(
    {
      'en/app.json': { hours: 'We open at nine', bye: 'Goodbye' },
      'de/app.json': { hours: 'Ab neun sind wir da' },
      'fr/app.json': { hours: 'Ouvert dès neuf heures' },
    },
    { targets: ['de', 'fr'] },
  )
  team.write({ 'en/app.json': { hours: 'We open from nine', bye: 'Goodbye' } })
  return team
}

describe('review', () => {
  it('lists flagged units first, with the earlier text, and they are counted everywhere', async () => {
    const { project } = await reworded()
    expect((await project.run('translate', '--dry-run')).stdout).toMatch(/de\/app.json +hours +Ab neun sind wir da/)

    for (const command of ['translate', 'status', 'check'])
      expect(await project.run(command)).toMatchObject({
        exitCode: 0,
        stdout: expect.stringContaining('2 translations are flagged'),
      })

    expect((await project.json('review', 'list', '--locale', 'de')).units).toMatchObject([
      {
        file: 'de/app.json',
        key: 'hours',
        state: 'flagged',
        earlier: { source: 'We open at nine', translation: 'Ab neun sind wir da' },
      },
      { key: 'bye', source: 'Goodbye', translation: 'Góódbyé', state: 'machine', author: 'openai/sim' },
    ])
    expect((await project.json('review', 'list', '--key', 'b*', '--state', 'machine')).total).toBe(2)
  })

  it.each(['before', 'after'])(
    "restores people's texts in all locales, %s the run that replaces them",
    async (when) => {
      const team = await reworded()
      if (when === 'after') await team.run()

      expect(await team.project.json('review', 'restore')).toMatchObject({
        exitCode: 0,
        units: [{ state: 'approved' }, {}],
      })
      expect(await team.settle()).toEqual([])
      expect([team.json().hours, team.json('fr/app.json').hours]).toEqual([
        'Ab neun sind wir da',
        'Ouvert dès neuf heures',
      ])
    },
  )

  it('refuses to restore a text whose variables no longer fit', async () => {
    const team = await adopted({ 'en/app.json': { hi: 'Hello {name}' }, 'de/app.json': { hi: 'Servus {name}' } })
    team.write({ 'en/app.json': { hi: 'Hello {user}' } })
    await team.run()

    expect(await team.project.json('review', 'restore')).toMatchObject({
      exitCode: 1,
      problems: [{ code: 'TRANSLATION_BROKEN' }],
    })
  })

  it('shows both versions when it refuses an edit of a text that has moved on', async () => {
    const team = await reworded()
    const [{ version }] = (await team.units()).filter(({ key, locale }) => key === 'bye' && locale === 'de')
    team.project.edit('de/app.json', 'Góódbyé', 'Tschüs')

    expect(
      await team.project.run('review', 'edit', 'de', '--key', 'bye', '--text', 'Ade', '--if-version', version),
    ).toMatchObject({ exitCode: 1, stderr: expect.stringMatching(/EDIT_CONFLICT.*now +Tschüs\s+yours +Ade/s) })
  })

  it('approves a stale text by its whole key, and not by a pattern', async () => {
    const team = await reworded()

    await team.project.run('review', 'approve', '--key', '*')
    expect(await team.states()).toEqual({ hours: 'stale', bye: 'approved' })
    expect((await team.project.run('review', 'approve', '--key', 'huors')).stdout).toContain('No unit matches')

    await team.project.run('review', 'approve', '--key', 'hours')
    expect(await team.states()).toEqual({ hours: 'approved', bye: 'approved' })
  })

  it("restores over a person's later text only by its whole key", async () => {
    const team = await reworded()
    await team.run()
    team.write({ 'de/app.json': { ...team.json(), hours: 'Von neun an' } })
    await team.run()
    team.write({ 'en/app.json': { hours: 'We open from nine!', bye: 'Goodbye' } })
    await team.run()

    for (const filter of ['--state=flagged', '--key=*']) await team.project.run('review', 'restore', filter)
    expect(team.json().hours).toBe('Von neun an')

    await team.project.run('review', 'restore', '--key', 'hours')
    expect(team.json().hours).toBe('Ab neun sind wir da')
  })

  it('approves without touching the output, and --refresh then leaves the text alone', async () => {
    const team = await reworded()
    await team.run()
    const before = team.project.read('de/app.json')

    expect((await team.project.json('review', 'approve', '--locale', 'de')).units).toHaveLength(2)
    await team.run({ model: 'openai/other', refresh: true, locales: ['de'] })
    expect([team.sim.strings(), team.project.read('de/app.json')]).toEqual([[], before])
  })

  it('approves a copied sentence only by name, also on a page that is not finished', async () => {
    const team = await adopted({ 'en/app.md': '# Tools\n\nAcme Cloud Platform\n' })
    team.project.edit('de/app.md', 'Ácmé Clóúd Plátfórm', 'Acme Cloud Platform')
    team.project.write('en/app.md', '# Tools\n\nAcme Cloud Platform\n\n- More soon\n')

    expect((await team.project.json('review', 'approve')).units).toMatchObject([{ source: 'Tools' }])
    expect((await team.project.json('review', 'approve', '--state', 'missing')).units).toHaveLength(1)
    expect(await team.settle()).toEqual(['More soon'])
  })

  it("takes gettext's mark off, and restores from an obsolete entry", async () => {
    const [door, window] = ['Open the front door', 'Close the small window']
    const team = await adopted({
      'en/app.pot': catalog([door, 'Stay', window]),
      'de/app.po': catalog([{ id: door, text: 'Tür auf' }, 'Stay', { id: window, text: 'Fenster zu' }]),
    })
    team.write({ 'en/app.pot': catalog([`${door} now`, 'Stay', `${window} now`]) })
    await team.run()
    expect(team.project.read('de/app.po').match(/fuzzy/g)).toHaveLength(2)

    await team.project.run('review', 'restore', '--key', 'Open*')
    await team.project.run('review', 'approve', '--state', 'flagged')
    expect(team.project.read('de/app.po')).toContain(`msgid "${door} now"\nmsgstr "Tür auf"`)
    expect([team.project.read('de/app.po').includes('fuzzy'), await team.settle()]).toEqual([false, []])
  })

  it('works on the translation branch, whose merges keep the approval and archive a lost correction', async () => {
    const json = (texts: object) => JSON.stringify(texts, null, 2)
    const { user, remote, clone } = await hosted({
      'L10N.md': config({ sources: { 'en.json': '{locale}.json' } }),
      'en.json': json({ a: 'Apple', b: 'Pear', c: 'Plum' }),
    })
    await user.run('translate', '--publish')
    expect(await user.json('review', 'approve', '--publish', '--key', 'a')).toMatchObject({
      publication: { pushed: true },
    })

    const reviewer = clone('--branch', BRANCH)
    reviewer.edit('de.json', 'Péár', 'Birne vom Zweig')
    push(reviewer)
    user.write('de.json', json({ b: 'Birne' }))
    push(user)
    await user.run('translate', '--publish')

    expect((await clone().json('review', 'list', '--publish')).units).toMatchObject([
      { key: 'c', state: 'machine' },
      { key: 'a', state: 'approved' },
      { key: 'b', translation: 'Birne' },
    ])
    expect(remote.git('show', `${BRANCH}:.dragoman/archive/en.json/de.jsonl`)).toContain('Birne vom Zweig')
  })
})

it('prune empties the archive, then moves extra keys into it', async () => {
  const archive = '.dragoman/archive/en/app.json/de.jsonl'
  const team = await adopted({
    'en/app.json': { a: 'Apple', b: 'Pear' },
    'de/app.json': { a: 'Apfel', b: 'Birne', c: 'Quitte' },
  })
  team.write({ 'en/app.json': { a: 'Apple' } })
  await team.run()
  const before = team.project.snapshot()

  const expected = {
    exitCode: 0,
    deleted: [{ file: archive, texts: 1 }],
    archived: [{ file: 'de/app.json', keys: ['c'] }],
  }
  expect([await team.project.json('prune', '--dry-run'), team.project.snapshot()]).toMatchObject([expected, before])
  expect(await team.project.json('prune')).toMatchObject(expected)
  expect([team.json(), JSON.parse(team.project.read(archive))]).toMatchObject([
    { a: 'Apfel' },
    { key: 'c', translation: ['Quitte'] },
  ])

  await team.project.run('prune')
  expect([existsSync(team.project.path(archive)), await team.settle()]).toEqual([false, []])
})
