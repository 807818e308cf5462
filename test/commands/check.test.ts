import { expect, it } from 'vitest'
import { catalog, catalogProject, SOURCE } from '../support/catalogs.js'

async function checkedBy(script: string) {
  const { project, run } = await catalogProject(['Open'], { settings: { targets: ['de', 'fr', 'pl'] } })
  await run()
  project.edit('L10N.md', '---\n', `---\nvalidation: ${JSON.stringify(['sh', '-c', script])}\n`)

  const { problems } = await project.json('check')
  return problems.map(({ file }: { file: string }) => file)
}

it.each([
  ['the file that it points at', 'echo "$PWD/po/fr/app.po:3: wrong"; exit 1', ['po/fr/app.po']],
  ['the command, when it is the same for all', 'echo "no compiler"; exit 1', ['L10N.md']],
  ['each file that met it', 'test $L10N_LOCALE = fr', ['po/de/app.po', 'po/pl/app.po']],
])("a command's failure is laid at %s", async (_, script, files) => {
  expect(await checkedBy(script)).toEqual(files)
})

it('does not pass a project in which no rule matches a file', async () => {
  const { project } = await catalogProject(['Open'])
  project.edit('L10N.md', 'sources:', 'validate: [x]\nsource:')
  const { exitCode, stderr } = await project.run('check')

  expect(exitCode).toBe(1)
  expect(stderr).toMatch(/Did you mean "validation".*Did you mean "sources".*NOTHING_TO_CHECK/s)
})

it('`status` fails too when it cannot read a source', async () => {
  const { project } = await catalogProject([], { files: { [SOURCE]: 'nonsense' } })

  expect(await project.json('status')).toMatchObject({ exitCode: 1, problems: [{ code: 'FILE_MALFORMED' }] })
})

it.each([
  ['po', 'problems'],
  ['priv/gettext', 'warnings'],
])('counts a surplus plural form in %s among the %s, as the compiler there does', async (folder, level) => {
  const kites = { id: 'A kite', plural: 'Kites', text: ['凧', '凧'] }
  const { project } = await catalogProject([], {
    settings: { targets: ['ja'], sources: undefined, catalogs: [`${folder}/{locale}/errors.po`] },
    files: { [`${folder}/ja/errors.po`]: catalog([kites], { Language: 'ja' }) },
  })

  expect(await project.json('check')).toMatchObject({
    problems: [],
    warnings: [],
    [level]: [{ check: 'plural-forms' }],
  })
})

it("reads a MyST project's code spans as Markdown, which needs no space beside them", async () => {
  const entry = {
    id: 'Run `nox`, then open `_build/index.html`.',
    text: '`nox`を実行し、次に`_build/index.html`を開きます。',
  }
  const { project } = await catalogProject([], {
    settings: { targets: ['ja'], sources: undefined, catalogs: ['locales/{locale}/LC_MESSAGES/*.po'] },
    files: {
      'conf.py': "extensions = ['myst_parser']\nlocale_dirs = ['locales/']\n",
      'locales/ja/LC_MESSAGES/index.po': catalog([entry], { Language: 'ja' }),
    },
  })

  expect(await project.json('check')).toMatchObject({ problems: [], files: [{ syntax: 'markdown' }] })
})
