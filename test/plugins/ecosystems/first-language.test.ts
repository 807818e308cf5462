// The apps of docs/ecosystems.md, from a source with no translation to the files of a first locale.
import { expect, it } from 'vitest'
import { perform } from '../../../src/runtime/core/operation.js'
import { selectionSchema } from '../../../src/runtime/core/run/run.js'
import { initProject } from '../../../src/runtime/project/init/init.js'
import { translate } from '../../../src/runtime/runs/translate.js'
import { catalog } from '../../support/catalogs.js'
import { Project } from '../../support/project.js'

const SOURCES: Record<string, string> = {
  arb: '{"hi": "Hello"}',
  json: '{"hi": "Hello"}',
  php: "<?php\n\nreturn ['hi' => 'Hello'];\n",
  po: catalog(['Hello']),
  pot: catalog(['Hello']),
  properties: 'hi=Hello\n',
  resx: '<root><data name="hi"><value>Hello</value></data></root>',
  strings: '"hi" = "Hello";\n',
  toml: 'Hi = "Hello"\n',
  ts: '<TS version="2.1"><context><name>A</name><message><source>Hello</source><translation type="unfinished"/></message></context></TS>',
  xcstrings: '{"sourceLanguage": "en", "strings": {"Hello": {}}, "version": "1.0"}',
  xlf: '<xliff version="1.2"><file source-language="en"><body><trans-unit id="hi"><source>Hello</source></trans-unit></body></file></xliff>',
  xml: '<resources><string name="hi">Hello</string></resources>',
  yaml: 'hi: Hello\n',
  yml: 'en:\n  hi: Hello\n',
}

it.each([
  ['app/res/values/strings.xml', 'app/res/values-pt-rBR/strings.xml', {}],
  ['messages.xlf', 'messages.pt-BR.xlf', {}],
  ['Localizable.xcstrings', 'Localizable.xcstrings', {}],
  ['en.lproj/Localizable.strings', 'pt-BR.lproj/Localizable.strings', {}],
  [
    '_locales/en/messages.json',
    '_locales/pt_BR/messages.json',
    { '_locales/en/messages.json': '{"hi": {"message": "Hello"}}' },
  ],
  ['locale/pt_BR/LC_MESSAGES/django.po', 'locale/pt_BR/LC_MESSAGES/django.po', { 'manage.py': '' }],
  ['lib/l10n/app_en.arb', 'lib/l10n/app_pt.arb lib/l10n/app_pt_BR.arb', {}],
  ['i18n/en.i18n.json', 'i18n/pt-BR.i18n.json', {}],
  ['messages/en.json', 'messages/pt-BR.json', {}],
  ['po/app.pot', 'po/pt_BR.po', {}],
  ['po/messages.pot', 'po/pt-BR.po', { 'book.toml': '[preprocessor.gettext]' }],
  ['active.en.toml', 'active.pt-BR.toml', {}],
  ['locales/en/common.json', 'locales/pt-BR/common.json', {}],
  ['messages.properties', 'messages_pt_BR.properties', {}],
  ['lang/en/auth.php', 'lang/pt_BR/auth.php', { 'composer.json': '"laravel/framework"' }],
  ['locales/en/messages.po', 'locales/pt-BR/messages.po', {}],
  ['Resources.resx', 'Resources.pt-BR.resx', {}],
  ['priv/gettext/default.pot', 'priv/gettext/pt_BR/LC_MESSAGES/default.po', {}],
  ['app_de.ts', 'app_pt_BR.ts', {}],
  ['config/locales/en.yml', 'config/locales/pt-BR.yml', {}],
  ['translations/messages.en.yaml', 'translations/messages.pt_BR.yaml', { 'composer.json': '"symfony/translation"' }],
])('%s gives %s', async (source, outputs, others) => {
  const project = new Project({ [source]: SOURCES[source.split('.').at(-1)!]!, 'docs/start.md': 'Start\n', ...others })
  await perform(project.workspace(), initProject, { model: 'pseudo', targets: ['pt-BR'] })
  const { files } = await translate(project.workspace(), selectionSchema.parse({}))

  expect(files).toMatchObject(outputs.split(' ').map((output) => ({ output, outcome: 'written' })))
})
