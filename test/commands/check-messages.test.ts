import { describe, expect, it } from 'vitest'
import { catalog, msgfmtErrors } from '../support/catalogs.js'
import { l10n, Project } from '../support/project.js'
import { simulator } from '../support/provider.js'

const json = JSON.stringify
const BASELINE = '.dragoman/baseline'
const FRENCH = 'locales/fr.json'
const SETTINGS = { source_language: 'en', model: 'pseudo', targets: ['fr'] }
const RULE = { output: 'locales/{locale}.json' }
const needing = (name: string) => ({ 'package.json': json({ dependencies: { [name]: '1' } }) })

function messages(source: object, french: object, files = {}, rule = {}) {
  return new Project({
    'L10N.md': l10n({ ...SETTINGS, sources: { 'locales/en.json': { ...RULE, ...rule } } }),
    'locales/en.json': json(source),
    [FRENCH]: json(french),
    ...files,
  })
}

describe('check', () => {
  const source = { of: 'Kite of {name}', hi: 'Hello {name}' }
  const french = { of: "Cerf-volant d'{name}", hi: 'Bonjour' }

  it('fails on errors, and on warnings only when it is strict', async () => {
    const project = messages(source, french, needing('react-intl'))
    expect(await project.json('check')).toMatchObject({
      exitCode: 1,
      problems: [{ code: 'TRANSLATION_BROKEN', check: 'raw-syntax', severity: 'error', file: FRENCH, key: 'of' }],
      warnings: [{ code: 'TRANSLATION_DOUBTFUL', check: 'missing-variable', key: 'hi' }],
      files: [{ broken: 1, syntax: 'icu' }],
    })

    project.edit(FRENCH, "d'", 'd’')
    const { exitCode, stdout, stderr } = await project.run('check')
    expect([exitCode, stdout]).toEqual([0, 'No problems in 1 file, and 1 warning.'])
    expect(stderr).toContain('it lacks {name}. [TRANSLATION_DOUBTFUL missing-variable]')
    expect(await project.json('check', '--strict')).toMatchObject({ exitCode: 1, passed: false })
  })

  it('passes over the findings of a baseline until their text changes, also after a merge conflict in it', async () => {
    const project = messages(source, french, needing('react-intl'))
    expect(await project.json('check', '--baseline', '--strict')).toMatchObject({ exitCode: 0, baselined: 2 })

    const [header, first, second] = project.read(BASELINE).split('\n')
    project.write(BASELINE, [header, '<<<<<<< ours', first, '=======', second, '>>>>>>> theirs'].join('\r\n'))
    expect(await project.json('check', '--strict')).toMatchObject({ exitCode: 0, baselined: 2 })

    project.edit(FRENCH, 'Cerf-volant', 'Le cerf-volant')
    expect(await project.json('check')).toMatchObject({ exitCode: 1, baselined: 1, problems: [{ key: 'of' }] })
  })

  it('passes over what a person has approved, until its text changes', async () => {
    const project = messages(source, french, needing('react-intl'))

    await project.run('review', 'approve', '--key', 'of')
    expect(await project.json('check')).toMatchObject({ exitCode: 0, warnings: [{ key: 'hi' }] })

    project.edit(FRENCH, 'Cerf-volant', 'Le cerf-volant')
    expect(await project.json('check')).toMatchObject({ exitCode: 1, problems: [{ key: 'of' }] })
  })

  it('keeps the baseline of the locales that were not checked', async () => {
    const project = messages(source, french, { 'locales/de.json': json({ of: 'Drachen', hi: 'Hallo {name}' }) })
    project.edit('L10N.md', '- fr', '- fr\n  - de')

    await project.run('check', '--baseline')
    const whole = project.read(BASELINE)
    await project.run('check', '--baseline', '--locale', 'de')
    expect(project.read(BASELINE)).toBe(whole)
    expect(whole).toMatch(/^#.*\nlocales\/de.json\tde\tmissing-variable\t\w+\nlocales\/fr.json\t.*\n$/)
  })

  it('notices a changed manifest or rule, though no catalog has changed', async () => {
    const project = messages({ of: source.of }, { of: french.of })
    await project.run('translate')
    project.write('.dragoman/state/.gitignore', '*')
    expect(await project.json('check')).toMatchObject({ exitCode: 0, files: [{ syntax: 'general' }] })

    project.write('package.json', needing('next-intl')['package.json'])
    expect(await project.json('check')).toMatchObject({ exitCode: 1, files: [{ syntax: 'icu', stale: 0 }] })

    project.edit('L10N.md', '    output:', '    syntax: vue-i18n\n    output:')
    expect(await project.json('check')).toMatchObject({ exitCode: 0, files: [{ syntax: 'vue-i18n', stale: 0 }] })
  })

  it.each([
    ['conflict-markers', '<<<<<<< ours\nUn.\n=======\nUne.\n>>>>>>> theirs\n\n```sh\nls\n```\n'],
    ['code-fence', '```\nUn.\n\n```sh\nls\n```\n'],
  ])('finds %s in a page', async (check, text) => {
    const project = new Project({
      'L10N.md': l10n({ ...SETTINGS, sources: { 'en/*.md': '{locale}/{relpath}' } }),
      'en/a.md': 'One.\n\n```sh\nls\n```\n',
      'fr/a.md': text,
    })

    const { problems } = await project.json('check', '--allow-missing')
    expect(problems).toContainEqual(expect.objectContaining({ check, file: 'fr/a.md', line: 1 }))
  })
})

describe('the syntax of a file', () => {
  it.each([
    ['general', { a: 'Hi {name}' }, {}],
    ['i18next', { a: 'Hi {{name}}' }, {}],
    ['i18next', { a: 'Hi {{name}}', b: 'Bye {{name}}' }, needing('vue-i18n')],
    ['vue-i18n', { a: 'Hi {name}' }, needing('vue-i18n')],
    ['general', { a: 'Hi {name}' }, needing('laravel-vue-i18n')],
    ['vue-i18n-8', { a: 'a kite | {n} kites' }, { 'package.json': json({ dependencies: { 'vue-i18n': '^8.28.2' } }) }],
    ['icu', { a: "Type '{{x}}' or '{{y}}'", b: 'Hi {name}' }, needing('next-intl')],
    ['go-template', { a: 'Hi {{if .Known}}you{{else}}all{{end}}, {{.Name}}' }, {}],
    ['typesafe-i18n', { a: '{0} kite{{s}}' }, {}],
    ['typesafe-i18n', { a: '{n:number} {{kite|kites}}' }, {}],
    ['typesafe-i18n', { a: '{n} Banane{{n}}' }, needing('typesafe-i18n')],
    ['i18next', { a: '{{m}}m{{s}}s left' }, {}],
    ['polyglot', { a: 'a kite |||| kites' }, {}],
    ['go-template', { a: 'Hi {{ .Name }}' }, {}],
    ['qt', { a: 'Open %1' }, {}],
  ])('is %s for %j', async (syntax, source, files) => {
    expect(await messages(source, {}, files).json('status')).toMatchObject({ files: [{ syntax }] })
  })

  it.each([
    ['laravel', 'lang/{locale}.json', json({ a: 'Write to us' })],
    ['laravel', 'lang/{locale}.json', json({ a: '{0} none|{1} one|[2,*] :count kites' })],
    ['rails', 'config/locales/{locale}.yml', 'en:\n  a: Write to us\n'],
  ])('is %s for %s, although the pages use Vue', async (syntax, output, text) => {
    const source = output.replace('{locale}', 'en')
    const project = new Project({
      'L10N.md': l10n({ ...SETTINGS, sources: { [source]: output } }),
      'composer.json': json({ require: { 'laravel/framework': '^12' } }),
      Gemfile: "gem 'rails'\n",
      [source]: text,
      ...needing('vue-i18n'),
    })

    expect(await project.json('status')).toMatchObject({ files: [{ syntax }] })
  })

  it('gives way for a message that is plainly of another', async () => {
    const source = {
      a: 'Hi {{name}}',
      b: 'Bye {{name}}',
      n: '{n, plural, one {# kite} other {# kites}}',
      d: '%b %d, %Y',
    }
    const project = messages(source, {})
    await project.run('translate')

    const { n, d } = JSON.parse(project.read(FRENCH))
    expect([n, d]).toEqual([expect.stringMatching(/^\{n, plural, one \{⟦# .+\} many \{.+\} other \{.+\}\}$/), source.d])
  })

  it('is written down by init', async () => {
    const project = new Project({ 'locales/en.json': json({ a: 'Hi {name}' }), [FRENCH]: '{}', ...needing('vue-i18n') })

    expect(await project.json('init', '--model', 'pseudo')).toMatchObject({ rules: [{ syntax: 'vue-i18n' }] })
    expect(project.read('L10N.md')).toContain('    syntax: vue-i18n\n')
  })

  it.each([
    [{ syntax: 'ICU' }, 'SYNTAX_UNKNOWN'],
    [{ variables: ['(unclosed'] }, 'CONFIG_INVALID'],
    [{ variables: ['a*'] }, 'CONFIG_INVALID'],
  ])('cannot be %j', async (rule, code) => {
    expect(await messages({}, {}, {}, rule).json('status')).toMatchObject({ exitCode: 2, error: { code } })
  })

  it("may come from a plugin, and have the project's own variables", async () => {
    const plugin = `export default { syntaxes: [{ name: 'tilde', load: async () => ({
      parse: (text) => ({ parts: text.split(/(~\\w+)/).map((own, at) => at % 2 ? { kind: 'variable', id: own, spelling: own } : own) }),
      print: (parts) => parts.map((part) => part.spelling ?? part).join(''),
    }) }] }`
    const rule = { syntax: 'tilde', variables: ['__\\w+__'] }
    const project = messages({ a: 'Hi ~name in __place__' }, {}, { 'tilde.mjs': plugin }, rule)
    project.edit('L10N.md', 'targets:', 'plugins: [./tilde.mjs]\ntargets:')

    await project.run('translate')
    expect(project.read(FRENCH)).toMatch(/Ĥí+ ~name í+ñ __place__/)

    project.edit(FRENCH, '__place__', '__lieu__')
    expect(await project.json('check')).toMatchObject({ problems: [{ check: 'unknown-variable' }] })
  })
})

it('prose that an extractor took for a format string is translated as prose, and compiles', async () => {
  const sim = await simulator({ answer: () => ['Zu 50 % geprüft'] })
  const settings = { ...SETTINGS, model: 'openai/sim', targets: ['de'], catalogs: ['po/{locale}.po'] }
  const po = catalog([{ id: '50% checked', comments: ['#, c-format'] }], { Language: 'de' })
  const project = new Project({ 'L10N.md': l10n(settings), 'po/de.po': po }, sim.env)

  expect(await project.json('translate')).toMatchObject({ exitCode: 0 })
  expect(project.read('po/de.po')).toContain('#, no-c-format\nmsgid "50% checked"\nmsgstr "Zu 50 % geprüft"')
  expect(msgfmtErrors(project.path('po/de.po'))).toBe('')
})

it.each(['qt', 'kde'])('a Turkish percentage compiles under %s-format', async (flag) => {
  const sim = await simulator({ answer: () => ['%1 için %5 ya da %50 indirim'] })
  const settings = { ...SETTINGS, model: 'openai/sim', targets: ['tr'], catalogs: ['po/{locale}.po'] }
  const po = catalog([{ id: '5% or 50% off %1', comments: [`#, ${flag}-format`] }], { Language: 'tr' })
  const project = new Project({ 'L10N.md': l10n(settings), 'po/tr.po': po }, sim.env)

  expect(await project.json('translate')).toMatchObject({ exitCode: 0 })
  expect(project.read('po/tr.po')).toContain('msgstr "%1 için %\u20605 ya da %\u206050 indirim"')
  expect(msgfmtErrors(project.path('po/tr.po'))).toBe('')
})

describe('what a format adds', () => {
  const project = (source: string, output: string, files: Record<string, string>, locale = 'fr') =>
    new Project({ 'L10N.md': l10n({ ...SETTINGS, targets: [locale], sources: { [source]: output } }), ...files })

  it("an extension's placeholders are copied to a translation that lacks them", async () => {
    const placeholders = { user: { content: '$1' } }
    const extension = project('_locales/en/messages.json', '_locales/{locale}/messages.json', {
      '_locales/en/messages.json': json({ hi: { message: 'Hello $USER$', placeholders } }),
      '_locales/fr/messages.json': json({ hi: { message: 'Salut $user$' } }),
    })
    expect(await extension.json('check')).toMatchObject({ problems: [{ check: 'unknown-variable' }] })

    await extension.run('translate')
    expect(JSON.parse(extension.read('_locales/fr/messages.json')).hi).toEqual({
      message: 'Salut $user$',
      placeholders,
    })
    expect(await extension.json('check', '--strict')).toMatchObject({ exitCode: 0 })
  })

  it('stock Rails needs `one` in every language, and rails-i18n does not', async () => {
    const rails = project(
      'config/locales/en.yml',
      'config/locales/{locale}.yml',
      {
        Gemfile: "gem 'rails'\n",
        'config/locales/en.yml': 'en:\n  kites:\n    one: A kite\n    other: "%{count} kites"\n',
        'config/locales/ko.yml': 'ko:\n  kites:\n    other: "연 %{count}개"\n',
      },
      'ko',
    )
    expect(await rails.json('check')).toMatchObject({ problems: [{ check: 'plural-forms' }] })

    rails.write('Gemfile', "gem 'rails'\ngem 'rails-i18n'\n")
    expect(await rails.json('check', '--strict')).toMatchObject({ exitCode: 0 })
  })

  it('a locale of a string catalog may name its substitutions itself', async () => {
    const unit = (value: string) => ({ stringUnit: { state: 'translated', value } })
    const counted = (text: string, name: string, form: string) => {
      const plural = { one: unit(form), many: unit(form), other: unit(form) }
      return { ...unit(text), substitutions: { [name]: { argNum: 1, formatSpecifier: 'lld', variations: { plural } } } }
    }
    const localizations = {
      en: counted('%#@kites@ aloft', 'kites', '%arg kites'),
      fr: counted('%#@cerfs@ en vol', 'cerfs', '%lld cerfs-volants'),
    }
    const text = json({ sourceLanguage: 'en', strings: { 'aloft %lld': { localizations } }, version: '1.0' })
    const xcode = project('App.xcstrings', 'App.xcstrings', { 'App.xcstrings': text })

    await xcode.run('translate')
    expect(xcode.read('App.xcstrings')).toBe(text)
    expect(await xcode.json('check', '--strict')).toMatchObject({ exitCode: 0 })
  })
})
