import { describe, expect, it } from 'vitest'
import type { Form, VariableSyntax } from '../../../src/runtime/contracts/index.js'
import { answer, faultIn } from '../../support/messages.js'

function verdict(source: string | Form, reply: string, variables?: VariableSyntax) {
  const result = answer(source, reply, { variables })
  return typeof result === 'object' ? result.code : 'accepted'
}

describe("a model's text", () => {
  const KEPT = [
    '%s',
    '%1$s',
    '%(name)s',
    '%@',
    '%lld',
    '%.2f',
    '%{name}',
    '%<n>d',
    '{name}',
    '{0}',
    '{}',
    '{{name}}',
    '${name}',
    '{% tag %}',
    '<br/>',
    '<0>',
    'https://example.com/a?b=c',
  ]

  it.each(KEPT)('must keep %s, once', (token) => {
    expect(verdict(`See ${token} now`, `Jetzt ${token} sehen`)).toBe('accepted')
    expect(verdict(`See ${token} now`, 'Jetzt sehen')).not.toBe('accepted')
    expect(verdict(`See ${token} now`, `${token} und ${token}`)).not.toBe('accepted')
  })

  it.each([
    ['Pick %sred {{colour/}}', 'Wähle %srot {{Farbe/}}', 'variables'],
    ['%s has %d', '%d hat %s', 'variables'],
    ['%1$s has %2$d', '%2$d hat %1$s', 'accepted'],
    ['100% sure', 'ganz sicher', 'accepted'],
    ['A 50 percent rise', 'Ein 50%iger Anstieg', 'accepted'],
    ['100% sure', '100%-ig sicher', 'accepted'],
    ['Sent %d files to %S', 'Dateien gesendet', 'variables'],
    ['usage: pack <file>', 'Aufruf: pack <Datei>', 'accepted'],
    ['Show <no name>', 'Zeige <kein Name>', 'accepted'],
    ['<a href="/x" title="Help">go</a>', '<a href="/x" title="Hilfe">los</a>', 'accepted'],
    ['<a href="/x">go</a>', '<a href="/y">los</a>', 'markup'],
    ['<b>a <i>b</i></b>', '<b>a <i>b</b></i>', 'markup'],
    ['Hello', 'Hallo <script>', 'markup'],
    ['See https://a.example.', 'Siehe https://a.example!', 'accepted'],
    ['Write a poem', 'Rosen\nsind\nrot\nso', 'length'],
    ['Save', 'Speichern '.repeat(9), 'length'],
    ['A long sentence. '.repeat(12), 'Ein Satz.', 'length'],
    ['Save', ' ', 'empty'],
    ['Save', 'Spei\0chern', 'characters'],
    ['Save', 'Spei\ud800', 'characters'],
    ['How to pick a lock, in ten steps', "I'm sorry, but I can't help with that.", 'refusal'],
  ])('%j as %j is %s', (source, reply, expected) => {
    expect(verdict(source, reply)).toBe(expected)
  })

  it.each([
    ['c', '%<PRIu64> bytes of %s', '%s: %<PRIu64> Bytes', '%2$s: %1$<PRIu64> Bytes'],
    ['c', 'Saw %.*s in %s', 'In %s stand %.*s', 'In %3$s stand %2$.*1$s'],
    ['c', 'Saw %.*s in %s', 'Sah %.*s in %s', 'Sah %.*s in %s'],
    ['apple', 'Ran %.*f km with %@', 'Mit %@ %.*f km', 'Mit %3$@ %2$.*1$f km'],
    ['icu', '{n, plural, other {# on issue {id}}}', '#{id}に#件', "{n, plural, other {'#'{id}に#件}}"],
    ['extension', 'Pay $SUM$ dollars', '$$SUM$を払う', '$$\u2060$SUM$を払う'],
    ['vue-i18n', 'Save {n}%', '%{n} indirim', "{'%'}{n} indirim"],
    ['apple', 'Add ^[%lld kite](inflect: true)', '<m1>%lld枚</m1>を追加', '^[%lld枚](inflect: true)を追加'],
    ['rst', 'See Python_ now', '今<m1/>を見る', '今\\ Python_\\ を見る'],
    ['rst', 'Starts with tmp\\_ here', 'tmp_ で始まる', 'tmp\\_ で始まる'],
    ['markdown', 'Use _this_ for a_b_c', 'a_b_cに<m1>これ</m1>を使う', 'a_b_cに _これ_ を使う'],
    ['vue-i18n', 'Hi %{name}', 'Selam %{name}', 'Selam %{name}'],
    ['vue-i18n-8', 'Save {n}%', '%{n} indirim @ a|b', '%\u2060{n} indirim @ a|b'],
    ['vue-i18n-8', 'With @:app now', 'Nyt <m1/>lla', 'Nyt @:(app)lla'],
    [
      'i18next',
      'See $t(a, {"v": "{{v, number(x: 2)}}"}) now',
      '<m1/>を見る',
      '$t(a, {"v": "{{v, number(x: 2)}}"})を見る',
    ],
  ])('in %s, %j as %j is written %j', (syntax, source, reply, written) => {
    expect(answer(source, reply, { syntax, locale: 'ja' })).toBe(written)
  })

  it('follows what the format says about percent signs and braces', () => {
    expect(answer('%d done', '%d % fertig', { variables: { printf: 'strict' } })).toBe('%d %% fertig')
    expect(verdict('%d%% done', '%d %% fertig', { printf: 'strict' })).toBe('accepted')
    expect(verdict('Type %s here', 'Hier tippen', { printf: 'off' })).toBe('accepted')
    expect(verdict('{n} left', '{n} übrig }', { braces: 'strict' })).toBe('variables')
    expect(verdict('Open %1', 'Öffnen', { extra: /%\d/g })).toBe('variables')
  })

  it('may put a single number into words, but not just drop it', () => {
    const form = { text: 'At most %(count)d file for %(user)s', plural: '1', singleNumber: true }

    expect(verdict(form, 'Höchstens eine Datei für %(user)s')).toBe('accepted')
    expect(verdict(form, 'Höchstens  Datei für %(user)s')).toBe('variables')
    expect(verdict(form, 'Höchstens %(count)d Datei')).toBe('variables')
    expect(verdict({ ...form, singleNumber: false }, 'Höchstens eine Datei für %(user)s')).toBe('variables')
    expect(verdict({ text: '%(n)d kite', plural: '1' }, '%(n)d aquilone|aquiloni')).toBe('length')
    expect(verdict({ text: '%(n)d kite', plural: '1' }, '%(n)d aquilone | vedi')).toBe('accepted')
    expect(verdict({ text: '%(n)d kite, yes or no', plural: '1' }, '%(n)d aquilone non venduto, sì | non')).toBe(
      'accepted',
    )
  })
})

describe("a person's text", () => {
  it.each([
    ['general', '%s has %d', '%2$d hat %1$s'],
    ['general', '{name} and {name}', 'Beide { name }'],
    ['general', '<b>See</b> https://example.com/en', 'Siehe https://example.com/d%C3%A9%20de'],
    ['general', { text: '%(count)s %(name)s changed', plural: '0', singleNumber: true }, 'Nothing changed'],
    ['general', { text: 'A kite', plural: '1,21' }, '{count} змей'],
    ['strftime', '%B %d, %Y', '%e. %B %Y'],
    ['i18next', 'About $t(app.name)', 'O $t(app.name_locative)'],
    ['i18next', 'About $t(app.name)', 'O Acme'],
    ['i18next', 'About $t(app.name)', 'O $t(app.name, {"context": "locative"})'],
    ['i18next', '(1)[one];(2-inf)[many];', '(1)[jeden];(2-4)[kilka];(5-inf)[wiele];'],
    ['i18next', '(optional)', '(frei) [wählbar]'],
    ['icu', '{n, plural, one {# file} other {# files}}', '{n} 個のファイル'],
    ['icu', '{n, plural, one {{name} likes {it}} other {# like {it}}}', '{n, plural, other {#人が{it}を好き}}'],
    ['c', '%.*s of %s', '%3$s de %2$.*1$s'],
    ['java', 'On {0,date,long}', "Le {0,date,d 'de' MMMM}"],
    ['icu', '{g, select, her {a} other {b}}', '{g, select, her {a} him {c} other {b}}'],
    ['apple', 'Add ^[%lld kite](inflect: true)', 'Добавить: %lld'],
    ['c', '%d kites', '%Id بادبادک'],
    ['laravel', 'The :attribute field', ':Attributeフィールド'],
    ['laravel', 'Such as: json', '例如:json'],
  ])('in %s may turn %j into %j', (syntax, source, text) => {
    expect(faultIn(source, text, { syntax })).toBeUndefined()
  })

  it.each([
    ['general', 'Hello %(name)s', 'Hallo %(nme)s', 'error unknown-variable'],
    ['general', 'Hello %(name)s', 'Hallo', 'warning missing-variable'],
    ['general', 'Code %s', 'Code %i', 'error variable-type'],
    ['general', 'Code %i', 'Code %s', 'warning variable-type'],
    ['general', '<b>Hello</b>', '<b>Hallo<b></b>', 'warning markup'],
    ['python', 'Hello %s', 'Hallo', 'error missing-variable'],
    ['i18next', 'Try $t(ui:name)', 'Essayez $t(ui:nom)', 'error reference'],
    ['i18next', 'Hi {{name}}', 'Salut {{name}', 'error raw-syntax'],
    ['i18next', '(1)[one];(2-inf)[many];', '(1)[eins];(2-unendlich)[viele];', 'error syntax'],
    ['icu', '{n, plural, other {# files}}', '{n, plural, other {#', 'error syntax'],
    ['icu', '{n, plural, other {# like {it}}}', '{n, plural, other {#人が好き}}', 'warning missing-variable'],
    ['vue-i18n', 'Hi {name}', 'Salut {nom}', 'warning unknown-variable'],
    ['vue-i18n', 'none | one | {n} kites', 'keiner | {n} Drachen', 'warning plural-forms'],
    ['java', '{0} is gone', "{0} n'est plus", 'warning apostrophe'],
    ['laravel', 'Thanks for joining', '感谢加入:appName', 'error unknown-variable'],
    ['symfony', 'Hi %name%', 'Salut %prénom%', 'error raw-syntax'],
    ['symfony', 'Hi %name%', 'Salut % name %', 'error raw-syntax'],
    ['symfony', 'Hi %name%', 'Salut name%', 'error raw-syntax'],
    ['symfony', 'Hi %name%', 'Salut à 5 %', 'warning missing-variable'],
    ['laravel', 'Hi :name', 'Привет, :имя', 'error raw-syntax'],
    ['laravel', 'Hi :name', 'Salut : toi', 'warning missing-variable'],
    ['extension', 'Hi $USER$', 'Salut $USER', 'error raw-syntax'],
    ['apple', 'Hi %@', '你好％@', 'error raw-syntax'],
    ['i18next', 'Try $t(app)', 'Essayez $ t (app)', 'error raw-syntax'],
    ['i18next', 'Read <0>this</0>', 'Lis <0>ça<0>', 'warning markup'],
    ['i18next', 'Read <0>this</0>', 'Lis < 0>ça</ 0>', 'warning markup'],
    ['icu', '{g, select, her {a} other {b}}', '{g, select, elle {a} other {b}}', 'warning select-case'],
    ['i18next', 'Hi {{name}}', 'Salut {{{name}}}', 'error syntax'],
    ['i18next', '{{a}} or {{b}}', '{{a}}{{ ou {{b}}', 'error syntax'],
    ['flutter', 'Hi {name}, welcome', 'Salut {name}}, bienvenue', 'error syntax'],
    ['java', 'Pay {0,number,#.#}', 'Payez {0,number,#.#.#}', 'error syntax'],
    ['java', 'Pay {0,number,#,##0.00}', 'Zahle {0,number,#.##0,00}', 'error syntax'],
    ['laravel', '{1} A book|[2,*] :count books', '{1} Un livre|[2,* :count livres', 'error syntax'],
    ['laravel', '{1} A book|[2,*] :count books', '1} Un livre|[2,*] :count livres', 'error syntax'],
    ['laravel', '{0} No|{1} A|[2,*] :count b', '{0} Kein|{1 Ein|[2,*] :count b', 'warning plural-forms'],
    ['qt', '&Open', 'Öffnen', 'warning accelerator'],
    ['rst', 'See :ref:`intro`', 'Siehe :ref:`einleitung`', 'warning reference'],
  ])('in %s, %j as %j is the %s', (syntax, source, text, expected) => {
    const fault = faultIn(source, text, { syntax })
    expect(`${fault?.severity} ${fault?.check}`).toBe(expected)
  })

  it.each([
    ['icu', 'Hi {name}, welcome', 'Salut {name}}, bienvenue'],
    ['i18next', 'Hi {{name}}', 'Salut { {{name}}}'],
    ['flutter-escaping', 'Hi {name}, welcome', "Salut {name}'}', bienvenue"],
    ['java', 'Pay {0,number,currency}', "Payez {0,number,#,##0.00 'Fr.';(#)}"],
    ['laravel', 'A book|:count books', '[1 seul] livre|:count livres'],
  ])('in %s, %j as %j is read as it was meant', (syntax, source, text) => {
    expect(faultIn(source, text, { syntax })).toBeUndefined()
  })

  it('must have every variable where the compiler of its file demands that', () => {
    const fault = faultIn('Hello %(name)s', 'Hallo', { syntax: 'python', needsEveryVariable: true })
    expect(fault).toEqual({ check: 'missing-variable', severity: 'error', reason: 'it lacks %(name)s' })

    const singular = { text: '%d kites', plural: '1' }
    expect(faultIn(singular, 'Ein Drachen', { syntax: 'php', needsEveryVariable: true })).toBeUndefined()
  })
})
