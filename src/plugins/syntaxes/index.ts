// Of two syntaxes that fit a file equally well, the earlier is chosen.
import type { SyntaxEntry } from '../../runtime/contracts/index.js'
import { isDateFormat } from './shared/dates.js'

/** The formats that any library may keep its messages in. */
const DATA = ['json', 'yaml', 'toml', 'javascript', 'php']
const GETTEXT = ['gettext']

const ICU_BRANCHES = /\{\s{0,20}\w{1,80}\s{0,20},\s{0,20}(?:plural|select|selectordinal)\s{0,20},/
const SINGLE_BRACES = /(?<![{%$])\{ ?\w{1,80} ?[,}]/
const PERCENT_BRACES = /%\{\w{1,80}\}/
const INTERVAL = /^\{\d\}(?=[^|\n]{0,200}\|[{[\]])|\|[{[\]]\d/
const GO_FIELD = /\{\{-? ?\.\w/
const SPHINX_ROLE = /:(?:ref|doc|term|func|class|meth|mod|file|guilabel):`/
const QT_ARGUMENT = /(?<![\w%])%L?[1-9](?![\w$%]|\.\d)/

export const syntaxes: SyntaxEntry[] = [
  {
    name: 'extension',
    clues: [{ formats: ['json'], path: /(^|\/)messages\.json$/, signs: /\$[A-Za-z_]\w{0,80}\$/ }],
    load: async () => (await import('./extension.js')).extension,
  },
  {
    name: 'flutter-escaping',
    load: async () => (await import('./flutter.js')).flutterEscaping,
  },
  { name: 'flutter', clues: [{ formats: ['arb'] }], load: async () => (await import('./flutter.js')).flutter },
  {
    name: 'angular',
    clues: [{ formats: ['xliff'], signs: /\{VAR_(?:PLURAL|SELECT)|<x id="INTERPOLATION/ }],
    usual: /\{VAR_|<x id=/,
    load: async () => (await import('./angular.js')).angular,
  },
  // A server's framework is known by its folder too, so it comes before a library that only package.json names.
  {
    name: 'laravel',
    clues: [{ formats: DATA, signs: /(?<![\w:]):(?:attribute|count)\b/ }],
    usual: new RegExp(`(?<![\\w:]):[a-z]|${INTERVAL.source}`, 'm'),
    load: async () => (await import('./laravel.js')).laravel,
  },
  {
    name: 'symfony',
    clues: [{ formats: [...DATA, 'xliff'], signs: /(?<![\w%])%[a-z][a-z_]{2,80}%|\{\{ limit \}\}[^|\n]{0,200}\|/ }],
    usual: new RegExp(String.raw`%[a-z_]{1,80}%|\{\{ \w{1,80} \}\}|${INTERVAL.source}`, 'm'),
    load: async () => (await import('./symfony.js')).symfony,
  },
  {
    // With that gem's plural rules, a language needs only its own categories.
    name: 'rails-i18n',
    clues: [{ formats: ['yaml'], signs: PERCENT_BRACES }],
    usual: PERCENT_BRACES,
    load: async () => (await import('./rails.js')).rails,
  },
  {
    name: 'rails',
    usual: PERCENT_BRACES,
    load: async () => (await import('./rails.js')).rails,
  },
  {
    name: 'lingui',
    clues: [{ formats: GETTEXT, signs: /<0>.{0,200}<\/0>/ }],
    usual: SINGLE_BRACES,
    load: async () => (await import('./lingui.js')).lingui,
  },
  {
    name: 'vue-i18n',
    clues: [{ formats: DATA, signs: /\{'[@|{}]'\}| \| [^|\n]{0,80}(?<![{%])\{(?:n|count)\}/ }],
    usual: SINGLE_BRACES,
    load: async () => (await import('./vue-i18n.js')).vueI18n,
  },
  { name: 'vue-i18n-8', usual: SINGLE_BRACES, load: async () => (await import('./vue-i18n-8.js')).vueI18n8 },
  {
    name: 'icu',
    clues: [
      { formats: [...DATA, 'xliff', ...GETTEXT], path: /\+intl-icu\./ },
      { formats: [...DATA, ...GETTEXT], signs: ICU_BRANCHES },
    ],
    usual: new RegExp(`${SINGLE_BRACES.source}|'\\{(?=\\{)`),
    claims: (source, { braces }) => braces !== 'off' && ICU_BRANCHES.test(source),
    load: async () => (await import('./icu.js')).icu,
  },
  {
    name: 'polyglot',
    clues: [{ formats: DATA, signs: /\|\|\|\||%\{smart_count\}/ }],
    usual: /%\{\w{1,80}\}|\|\|\|\|/,
    load: async () => (await import('./polyglot.js')).polyglot,
  },
  {
    name: 'go-template',
    clues: [{ formats: DATA, signs: GO_FIELD }],
    usual: /\{\{-? ?(?:[.$]|(?:if|else|end|range|with|printf)\b)/,
    load: async () => (await import('./go-template.js')).goTemplate,
  },
  {
    name: 'i18next',
    clues: [{ formats: DATA, signs: /\{\{-? ?\w[\w.]{0,80} ?[,}]|\$t\(/ }],
    usual: /\{\{-? ?\w|\$t\(/,
    claims: (source, { braces }) => braces !== 'off' && /^\(\d+(-\w+)?\)\[.*\];/s.test(source),
    load: async () => (await import('./i18next.js')).i18next,
  },
  {
    name: 'typesafe-i18n',
    clues: [
      { formats: DATA, signs: /(?<![{$])\{\w{1,80}\??:(?:string|number|boolean|Date)[|}]|[a-z]{3}\{\{e?s\}\}(?!\w)/ },
    ],
    usual: /(?<=\p{L})\{\{|\{\{(?=[^{}]{0,200}[|:])|(?<![{%$])\{ ?\w{1,80} ?[?:|}]/u,
    load: async () => (await import('./typesafe-i18n/index.js')).typesafeI18n,
  },
  {
    name: 'markdown',
    usual: /\]\(|\}`|(?<![^\s(])`[^`\n]{1,80}`(?![`_])/,
    load: async () => (await import('./markdown.js')).markdown,
  },
  {
    name: 'rst',
    clues: [{ formats: GETTEXT, signs: SPHINX_ROLE }],
    usual: /:`|``|`_/,
    load: async () => (await import('./rst.js')).rst,
  },
  {
    name: 'pod',
    clues: [{ formats: GETTEXT, signs: /(?<![\w<])[BICL]<[^<>\s/][^<>]{0,200}>|E<[lg]t>/ }],
    usual: /(?<!\w)[BICLE]</,
    load: async () => (await import('./pod.js')).pod,
  },
  {
    name: 'qt',
    clues: [{ formats: ['qt'] }, { formats: [...GETTEXT, ...DATA, 'xliff'], signs: QT_ARGUMENT }],
    usual: QT_ARGUMENT,
    load: async () => (await import('./qt.js')).qt,
  },
  { name: 'kde-kuit', next: 'qt', load: async () => (await import('./kde-kuit.js')).kdeKuit },
  {
    name: 'java',
    clues: [{ formats: ['properties'] }],
    next: 'java-printf',
    load: async () => (await import('./java.js')).java,
  },
  {
    name: 'java-printf',
    // Compose Multiplatform fills in numbered arguments itself, and knows no `%%`.
    clues: [{ formats: ['android'], path: /^(?!.*composeResources\/)/ }],
    load: async () => (await import('./java-printf.js')).javaPrintf,
  },
  {
    name: 'apple',
    clues: [{ formats: ['strings', 'stringsdict', 'xcstrings'] }, { formats: ['xliff'], signs: /%(?:\d\$)?#?@/ }],
    load: async () => (await import('./apple.js')).apple,
  },
  { name: 'dotnet', clues: [{ formats: ['resx'] }], load: async () => (await import('./dotnet.js')).dotnet },
  { name: 'c', load: async () => (await import('./c.js')).c },
  { name: 'python', load: async () => (await import('./python.js')).python },
  { name: 'python-brace', load: async () => (await import('./python-brace.js')).pythonBrace },
  { name: 'php', load: async () => (await import('./php.js')).php },
  { name: 'ruby', load: async () => (await import('./ruby.js')).ruby },
  { name: 'printf', load: async () => (await import('./printf.js')).printf },
  { name: 'boost', load: async () => (await import('./boost.js')).boost },
  { name: 'shell', load: async () => (await import('./shell.js')).shell },
  { name: 'lisp', load: async () => (await import('./lisp.js')).lisp },
  {
    name: 'strftime',
    claims: (source, { printf, braces }) => printf !== 'strict' && braces !== 'off' && isDateFormat(source),
    load: async () => (await import('./strftime.js')).strftime,
  },
  { name: 'general', general: true, load: async () => (await import('./general.js')).general },
]
