import { describe, expect, it } from 'vitest'
import { syntaxes } from '../../../src/plugins/syntaxes/index.js'
import { type SyntaxContractOptions, syntaxContractTests } from '../../../testing/index.js'
import { syntaxNamed } from '../../support/messages.js'

const BRACES = ['{ a }', "'{' }", '# <i']
const ICU_PLURAL = 'In {room}: {n, plural, =0 {no kite} one {a kite} other {{n} kites}}'
const ICU_SELECT = '{who, select, her {She has {n, plural, one {one} other {{n} of them}}} other {They have some}}'
const RAILS = { samples: ['Hello %{name} and %<n>d more, 5%%'], broken: [['Hi %{name}', 'Salut %{nom}']] } as const

const CASES: Record<string, Omit<SyntaxContractOptions, 'syntax'>> = {
  general: { samples: ['Hi {name}, %s and {{other}} see $t(app.name) now'], broken: [['Hi {name}', 'Salut {nom}']] },
  strftime: { samples: ['%B %-d, %Y at %H:%M'] },
  c: {
    samples: ['Read %zu of %s, %.1f%% so far', 'Move %2$s to %1$s', 'Pad %-*.*s with %<PRIu64> of %s'],
    broken: [
      ['%d done', '%d % fait'],
      ['%s has %d', '%d a %s'],
      ['%s has %s', '%2$s a %s'],
      ['%<PRIu64> of %s', '%s de %<PRIu64>'],
      ['%<PRIu64> left', '%<PRIu32> restants'],
      ['%.*s of %s', '%2$s de %1$.*s'],
      ['%ld left', '%d restants'],
    ],
  },
  python: {
    samples: ['Hi %(name)s, %(n)d%% left', 'Copy %s to %r'],
    broken: [
      ['Copy %s to %s', 'Copier %s'],
      ['Copy %s to %s', '%2$s de %1$s'],
      ['Hi %(name)s', 'Salut %(name)'],
    ],
  },
  php: { samples: ["Order %'.10d for %2$s"], broken: [['Hi %s', 'Salut %s et %s']] },
  ruby: { samples: ['Hi %{name}, %<n>.2f left', 'Copy %s to %p'], broken: [['Hi %{name}', 'Salut %{name']] },
  printf: { samples: ['Got %j from %s'], broken: [['Got %d', 'Reçu %d %']] },
  boost: { samples: ['Copy %1% to %2% now'], broken: [['Copy %1%', 'Copier %2%']] },
  'java-printf': {
    samples: ['Sent %,d files to %S in %3$tY', 'One%nline, %1$s and %<s'],
    broken: [
      ['Hi %1$s', 'Salut %1$ s'],
      ['Hi %s', 'Salut %d'],
    ],
  },
  apple: {
    samples: ['Copied %lld songs to %@', 'Found %#@kites@ here', 'Only %arg kites'],
    broken: [['Hi %@', 'Salut %d']],
  },
  'python-brace': {
    samples: ['Hi {user.name!r:>8}, {{ok}}', 'Copy {} to {}'],
    broken: [['Hi {name}', 'Salut {name']],
    canHold: BRACES,
  },
  dotnet: { samples: ['Owes {0,-8:N2} since {1:d}'], broken: [['Hi {0}', 'Salut {０}']], canHold: BRACES },
  java: {
    samples: ["It''s {0} on {1,date,short}", 'In {1}: {0,choice,0#no kite|1#a kite|1<{0,number,integer} kites}'],
    broken: [
      ['Of {0}', "D'{0}"],
      ['On {0,date,dd.MM.yyyy}', 'Am {0,date,TT.MM.JJJJ}'],
      ['{0,choice,0#none|1#some}', '{0,choice,1#peu|0#rien}'],
      ['{0,choice,0#none|1#some}', '{0,choix,0#rien|1#peu}'],
    ],
    canHold: BRACES,
  },
  icu: {
    samples: [
      ICU_PLURAL,
      ICU_SELECT,
      "Read <b>{title}</b> in '<head>'",
      '{n, selectordinal, one {#st try} other {#th try}}',
    ],
    broken: [
      ['Read <b>it</b>', "Lis l'<b>aide</b>"],
      ['Read <b>it</b>', 'Lis <g>ça</g>'],
      ['{n, plural, other {# kites}}', '{n, pluriel, other {#}}'],
    ],
    canHold: BRACES,
  },
  lingui: { samples: [ICU_PLURAL, ICU_SELECT, 'Read <0>{title}</0> now'], broken: [['Hi {name}', 'Salut {name']] },
  angular: {
    samples: ['{VAR_PLURAL, plural, =1 {a kite} other {<x id="INTERPOLATION"/> kites}}'],
    broken: [['Hi <x id="PH"/>', 'Salut <x id="PH_1"/>']],
  },
  flutter: { samples: [ICU_PLURAL, ICU_SELECT], broken: [['{n, plural, other {a}}', '{n, plural, un {a} other {b}}']] },
  'flutter-escaping': { samples: [ICU_PLURAL, "It''s '{'{name}'}' now"], broken: [['Of {name}', "D'{name}"]] },
  i18next: {
    samples: ['Hi {{name}}, {{n, number}} in $t(app, {"x": 1}) now', '(1)[one kite];(2-inf)[{{count}} kites];'],
    broken: [
      ['Hi {{name}}', 'Salut {name}'],
      ['Try $t(app)', 'Essayez $t(appli)'],
    ],
  },
  'typesafe-i18n': {
    samples: ['Hi {name:string|upper}, and {0} more'],
    broken: [
      ['Hi {name:string}', 'Salut {nom}'],
      ['Hi {name:string}', 'Salut {{name}}'],
      ['{n} kite{{s}}', '{n} {{nombre:cerf|cerfs}}'],
      ['{n} kite{{s}}', '{n} {{n:cerf: un|cerfs}}'],
    ],
  },
  'vue-i18n': {
    samples: ["Mail {name}{'@'}home, or @.lower:admin now", 'no kite | a kite | {n} kites'],
    broken: [
      ['Mail us', 'a@b.example'],
      ['Ask @:admin now', 'Demandez à @:admin, vite'],
    ],
    canHold: [...BRACES, 'C:\\'],
  },
  'vue-i18n-8': {
    samples: ['Mail {name} at a@b.example, or @.lower:admin now', 'no kite | a kite | %{n} kites'],
    broken: [['Mail us', "a{'@'}b.example"]],
    normalise: (text) => text.replaceAll('∣', '|').replaceAll('\u2060', ''),
  },
  polyglot: { samples: ['a kite |||| %{smart_count} kites', 'Hi %{name}'], broken: [['Hi %{name}', 'Salut {name}']] },
  symfony: {
    samples: ['Hi %name%', 'a kite|%count% kites', '{0} none|{1} one|]1,Inf[ %count% kites'],
    broken: [['a kite|%count% kites', '%count% змей|%count% змея']],
    canHold: ['Note: this'],
  },
  laravel: {
    samples: ['Hi :name, the :Attribute field', '{0} none|{1} one|[2,*] :count kites'],
    broken: [['Hi :name', 'Salut :nom']],
    normalise: (text) => text.replaceAll('∣', '|'),
  },
  rails: RAILS,
  'rails-i18n': RAILS,
  'go-template': {
    samples: ['Has {{ .Count }} words', 'Hi {{ if .Name }}you {{- else }}all{{ end }}'],
    broken: [['Has {{ .Count }}', 'A {{ .Count }']],
  },
  extension: {
    samples: ['Sync with $ACCOUNT$ for $1, or $$ 5'],
    broken: [['Hi $USER$', 'Salut $NOM$']],
    canHold: ['5 $ '],
    normalise: (text) => text.replaceAll('\u2060', ''),
  },
  qt: {
    samples: ['Copy %L1 of %n to %2 now', '&Open %1'],
    broken: [['Open %1', 'Ouvrir %2']],
    normalise: (text) => text.replaceAll('&', ''),
  },
  'kde-kuit': { samples: ['Cannot open <filename>%1</filename>.'], broken: [['<b>%1</b>', '<b>%1<b>']] },
  shell: { samples: ['Hi $name in ${place} now'], broken: [['Hi $name', 'Salut $name $']] },
  lisp: { samples: ['Hi ~a and ~D more~%'], broken: [['Hi ~a', 'Salut ~a ~a']], canHold: ['~ 5'] },
  rst: {
    samples: [
      'Read :ref:`intro` or :doc:`this <guide>`, run ``go()`` and see *why* at `our site <https://a.example>`_ now',
    ],
    broken: [['Run ``go()``', 'を``go()``で']],
    canHold: ['*.txt', 'a\\b'],
  },
  markdown: { samples: ['Read [the **guide**](https://a.example) and {ref}`this <intro>`, then run `go()` now'] },
  pod: {
    samples: ['Leave I<the B<folder>> as C<x> or L<pack(1)>, E<lt>not thisE<gt>'],
    broken: [['Leave B<it>', 'Lass B<es']],
    canHold: ['A<b > c'],
  },
}

it('has samples for every built-in syntax', () => {
  expect(Object.keys(CASES).sort()).toEqual(syntaxes.map(({ name }) => name).sort())
})

describe.each(Object.entries(CASES))('%s keeps the syntax contract', (name, options) => {
  const { syntax } = syntaxNamed({ syntax: name })
  for (const [title, test] of Object.entries(syntaxContractTests({ ...options, syntax }))) it(title, test)
})
