import { symlinkSync } from 'node:fs'
import { describe, expect, it } from 'vitest'
import { loadProjectConfig } from '../../../../src/runtime/core/config/project-config.js'
import { silentReporter } from '../../../../src/runtime/core/reporter.js'
import { findTargets } from '../../../../src/runtime/project/targets/find-targets.js'
import { l10n, Project, temporaryFolder } from '../../../support/project.js'

const ROOT = { source_language: 'en', targets: ['de'], model: 'openai/a' }

async function targetsOf(project: Project, warnings: string[] = []) {
  const workspace = project.workspace({ reporter: { ...silentReporter, warn: (message) => warnings.push(message) } })
  return findTargets(workspace, await loadProjectConfig(workspace))
}

function projectWith(settings: object, ...paths: string[]) {
  return new Project({
    'L10N.md': l10n({ ...ROOT, ...settings }),
    ...Object.fromEntries(paths.map((path) => [path, ''])),
  })
}

const outputsOf = async (project: Project) => (await targetsOf(project)).map(({ output }) => output)

describe('templates', () => {
  it.each([
    ['priv/*.pot', 'priv/{locale}/LC_MESSAGES', 'priv/a.pot', 'priv/de/LC_MESSAGES/a.po'],
    ['src/**/*.pot', 'out/{lang}/{relpath}', 'src/x/a.pot', 'out/de/x/a.po'],
    ['./src/**/*.po', 'out/{locale}.lproj/', 'src/x/a.po', 'out/de.lproj/x/a.po'],
    ['src/*.po', 'out/{basename}.{locale}.{ext}', 'src/a.b.po', 'out/a.b.de.po'],
    ['po/app.pot', 'po/{locale}.po', 'po/app.pot', 'po/de.po'],
    ['po/app.pot', '{locale}', 'po/app.pot', 'de/app.po'],
    ['*.pot', '{locale}/{relpath}', '[x] {locale}$&.pot', 'de/[x] {locale}$&.po'],
  ])('%s to %s takes %s to %s', async (glob, template, source, output) => {
    expect(await outputsOf(projectWith({ sources: { [glob]: template } }, source))).toEqual([output])
  })

  it("keep the user's spelling of a locale, or the rule's own", async () => {
    const sources = {
      'a.pot': '{locale}.po',
      'b.pot': { output: 'b/{locale}.po', targets: ['zh_Hans', 'en'], locales: { 'ZH-hans': 'zh-hans' } },
    }
    const project = projectWith({ targets: ['no', 'pt_BR', 'sr@latin'], sources }, 'a.pot', 'b.pot')

    expect(await outputsOf(project)).toEqual(['no.po', 'pt_BR.po', 'sr@latin.po', 'b/zh-hans.po'])
  })
})

describe('sources', () => {
  it.each([false, true])('are never ignored files, excluded ones or outputs (in git: %s)', async (inGit) => {
    const settings = { sources: { '**/*.po': '{locale}/{relpath}' }, exclude: ['drafts'] }
    const project = projectWith(
      settings,
      'a.po',
      'de/a.po',
      'de/gone.po',
      'drafts/b.po',
      'build/c.po',
      'x/d.po',
      'node_modules/e.po',
    )
    project.write('.gitignore', 'build/\n')
    project.write('x/.gitignore', 'd.po\n')
    if (inGit) project.git('init', '-q')

    expect(await outputsOf(project)).toEqual(['de/a.po'])
  })

  it('are not the outputs of a locale that used to be a target', async () => {
    const project = projectWith(
      { sources: { 'docs/**/*.md': 'docs/{locale}/' } },
      'docs/z.md',
      'docs/fr/z.md',
      '.dragoman/locks/docs/z.md/fr.lock',
    )
    expect(await outputsOf(project)).toEqual(['docs/de/z.md'])
  })

  it('of catalogs are filled in place, and a new locale starts from another', async () => {
    const settings = { targets: ['pt-br', 'ja'], catalogs: ['**/locale/{locale}/LC_MESSAGES/*.po'] }
    const targets = await targetsOf(projectWith(settings, 'shop/locale/pt_BR/LC_MESSAGES/django.po'))

    expect(targets.map(({ source, output }) => [source.split('/')[2], output.split('/')[2]])).toEqual([
      ['pt_BR', 'pt_BR'],
      ['pt_BR', 'ja'],
    ])
  })
})

describe('nested documents and overlays', () => {
  it('replace settings by the nearest, and add up guidance from the root', async () => {
    const project = new Project({
      'L10N.md': l10n(
        { ...ROOT, targets: ['de', 'pt_BR'], local_only: true, sources: { '**/*.pot': 'out/{locale}' } },
        'Root.',
      ),
      'L10N/pt-br.md': l10n({ model: 'openai/portuguese' }, 'Brazil.'),
      'a.pot': '',
      'shop/L10N.md': l10n({ model: 'openai/shop', local_only: false, batch: { strings: 3 } }, 'Shop.'),
      'shop/L10N/german.md': l10n({ locale: 'de', validation: ['check'] }),
      'shop/b.pot': '',
      'blog/L10N.md': l10n({ targets: ['fr'], sources: { '*.pot': '{locale}.po' } }),
      'blog/c.pot': '',
    })
    const targets = await targetsOf(project)

    expect(
      targets.map(({ output, policy }) => [
        output,
        policy.model?.id,
        policy.brief.guidance,
        policy.validation?.directory,
      ]),
    ).toEqual([
      ['out/de/a.po', 'openai/a', 'Root.', undefined],
      ['out/pt_BR/a.po', 'openai/portuguese', 'Root.\n\nBrazil.', undefined],
      ['out/de/shop/b.po', 'openai/shop', 'Root.\n\nShop.', 'shop'],
      ['out/pt_BR/shop/b.po', 'openai/portuguese', 'Root.\n\nShop.\n\nBrazil.', undefined],
      ['blog/fr.po', 'openai/a', 'Root.', undefined],
    ])
    expect(targets[2]!.policy).toMatchObject({ localOnly: true, brief: { batch: { strings: 3, bytes: 8000 } } })
    expect(project.workspace({ cwd: project.path('shop') }).root).toBe(project.root)
  })
})

describe('a document', () => {
  const clean =
    '---\nsource_language: en\ntargets: [no]\nmodel:\nsources:\n  "*.pot": "{locale}.po"\n---\nBe brief.\nAlways.\n'

  it.each([
    ['clean', clean],
    ['from Windows', `\uFEFF${clean.replaceAll('\n', '\r\n')}`],
    ['in UTF-16', Buffer.from(`\uFEFF${clean}`, 'utf16le')],
    ['with spare white space', `\n${clean.replaceAll('---', '---  ')}\n\n`],
  ])('reads the same when it is %s', async (_, text) => {
    const [target] = await targetsOf(new Project({ 'L10N.md': text, 'a.pot': '' }))
    expect([target!.output, target!.policy.brief.guidance]).toEqual(['no.po', 'Be brief.\nAlways.'])
  })

  it('may have unknown keys, and is warned of near misses', async () => {
    const warnings: string[] = []
    await targetsOf(projectWith({ owner: 'x', validaton: ['x'], batch: { string: 3 } }), warnings)

    expect(warnings).toEqual([
      'L10N.md:7: unknown key "validaton". Did you mean "validation"?',
      'L10N.md:10: unknown key "string". Did you mean "strings"?',
    ])
  })

  it.each([
    ['targets: [de\nmodel: x', 4, /not valid YAML/],
    ['sources:\n  *.pot: out', 4, /not valid YAML/],
    ['targets:\n  - de\n  - german!', 5, /"german!" is not a locale/],
    ['targets: de', 3, /must be a list of locales/],
    ['validation: make check', 3, /no shell is used/],
    ['sources:\n  a.pot:\n    output: x\n    targets: [1]', 6, /sources.a.pot.targets/],
    ['targets: [de]\nsources:\n  a.pot: "{language}.po"', 5, /\{language\} is not a template variable/],
    ['targets: [de]\ncatalogs: ["de/*.po"]', 4, /has no \{locale\}/],
  ])('names the place of a mistake in %j', async (lines, line, message) => {
    const project = new Project({ 'L10N.md': `---\nsource_language: en\n${lines}\n---\n`, 'a.pot': '' })
    await expect(targetsOf(project)).rejects.toMatchObject({
      code: 'CONFIG_INVALID',
      file: 'L10N.md',
      line,
      exit: 2,
      message: expect.stringMatching(message),
      hint: expect.any(String),
    })
  })
})

describe('unsafe paths are refused', () => {
  it.each([
    ['../{locale}.po', 'PATH_OUTSIDE_PROJECT'],
    ['.git/{locale}.po', 'PATH_OUTSIDE_PROJECT'],
    ['link/{locale}.po', 'PATH_OUTSIDE_PROJECT'],
    ['dangling/{locale}.po', 'PATH_OUTSIDE_PROJECT'],
    ['/tmp/{locale}.po', 'CONFIG_INVALID'],
    ['.dragoman/{locale}.po', 'OUTPUT_RESERVED'],
    ['same.po', 'OUTPUT_COLLISION'],
    ['{relpath}', 'CONFIG_INVALID'],
  ])('an output of %s', async (template, code) => {
    const project = projectWith({ targets: ['de', 'fr'], sources: { 'a.po': template } }, 'a.po')
    symlinkSync(temporaryFolder(), project.path('link'))
    symlinkSync(`${temporaryFolder()}/none`, project.path('dangling'))

    await expect(targetsOf(project)).rejects.toMatchObject({ code })
  })

  it('a source that links out of the project', async () => {
    const project = projectWith({ sources: { '*.pot': '{locale}.po' } })
    symlinkSync(new Project({ secret: '' }).path('secret'), project.path('a.pot'))

    await expect(targetsOf(project)).rejects.toMatchObject({ code: 'PATH_OUTSIDE_PROJECT', file: 'a.pot' })
  })
})
