import { describe, expect, it } from 'vitest'
import { catalog, catalogProject, msgfmtErrors } from '../../../support/catalogs.js'

describe('every output compiles', () => {
  const plurals = [
    ['c-format', 'One dog of %s', '%d dogs of %s'],
    ['c-format', 'One dog', '%lu dogs'],
    ['kde-format', 'One file', '%1 files'],
    ['qt-format', 'One page', '%1 pages'],
    ['sh-format', 'One pig', '$n pigs'],
    ['java-format', 'One cup', '{0} cups'],
    ['javascript-format', 'One hat', '%s hats'],
    ['python-brace-format', 'One box', '{n} boxes'],
  ].map(([flag, id, plural]) => ({ id: id!, plural, comments: [`#, ${flag}`] }))

  it('whatever its format flags and plural forms', async () => {
    const targets = ['de', 'fr', 'ru', 'pl', 'ar', 'ja']
    const { project, run } = await catalogProject(plurals, { settings: { targets } })

    expect(await run()).toMatchObject({ exitCode: 0 })
    expect(targets.map((locale) => msgfmtErrors(project.path(`po/${locale}/app.po`))).join('')).toBe('')
    expect(await project.json('check')).toMatchObject({ exitCode: 0 })
  })

  it.each([
    ['java-format', 'The user {0} left', 'Parti : {1}'],
    ['csharp-format', 'Total {0,10:N2} due', 'Total dû'],
    ['sh-format', 'Dollars for $name', 'En $ pour $name'],
    ['no-wrap', 'Backup of %(name)s at %H:%M', 'Sauvegarde à %H:%M'],
  ])('since a reply that breaks %s is rejected', async (flag, id, reply) => {
    const { run } = await catalogProject([{ id, comments: [`#, ${flag}`] }], { provider: { answer: () => [reply] } })
    expect((await run()).problems).toMatchObject([{ code: 'UNIT_REJECTED' }])
  })

  it('since a message that msgfmt accepts no translation of is written as fuzzy, once', async () => {
    const { project, run } = await catalogProject([{ id: 'One dog', plural: 'Many dogs\n' }], {
      settings: { targets: ['pl'] },
    })
    await run()

    expect(project.read('po/pl/app.po')).toContain('#, fuzzy\nmsgid "One dog"')
    expect(msgfmtErrors(project.path('po/pl/app.po'))).toBe('')
    expect(await run()).toMatchObject({ exitCode: 0, files: [] })
  })

  it('also once the source has gained a format flag, which costs no request', async () => {
    const { project, run } = await catalogProject(['Open %s'], { settings: { targets: ['pl'] } })
    await run()
    const before = project.read('po/pl/app.po')
    project.write('po/app.pot', catalog([{ id: 'Open %s', comments: ['#, c-format'] }]))

    expect(await run()).toMatchObject({ exitCode: 0, usage: { requests: 0 } })
    expect(project.read('po/pl/app.po')).toBe(before.replace('msgid "Open', '#, c-format\n$&'))
    expect(msgfmtErrors(project.path('po/pl/app.po'))).toBe('')
  })

  it('also after its header has lost a plural form', async () => {
    const { project, run } = await catalogProject([plurals[1]!], { settings: { targets: ['pl'] } })
    await run()
    project.write('po/pl/app.po', project.read('po/pl/app.po').replace(/nplurals=3.*;/, 'nplurals=2; plural=(n != 1);'))
    await run()

    expect(msgfmtErrors(project.path('po/pl/app.po'))).toBe('')
  })
})
