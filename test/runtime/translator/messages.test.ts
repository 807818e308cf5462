import fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import type { Form } from '../../../src/runtime/contracts/index.js'
import { spansToKeep } from '../../../src/runtime/translator/messages/sentence.js'
import { answer, faultIn, type MessageOptions, sentencesOf } from '../../support/messages.js'

const shown = (source: string | Form, options: MessageOptions) =>
  sentencesOf(source, options).map(({ text, plural, variant }) => [text, plural, variant].filter(Boolean).join(' ~ '))
const echo = (source: string, options: MessageOptions) =>
  answer(
    source,
    sentencesOf(source, options).map(({ text }) => text),
    options,
  )

describe('a plural', () => {
  const source = '{name} has {n, plural, =0 {no files} one {a file} other {# files}}.'

  it('is shown as whole sentences, one for each form of the target', () => {
    expect(shown(source, { syntax: 'icu', locale: 'de' })).toEqual([
      '{name} has no files. ~ 0',
      '{name} has a file. ~ 1',
      '{name} has # files. ~ 2,3,21',
    ])
    expect(shown(source, { syntax: 'icu', locale: 'ru' })).toContain('{name} has # files. ~ 1,21')
  })

  it.each([
    ['icu', 'ja', source, '{n, plural, =0 {{name} has no files.} other {{name} has # files.}}'],
    ['icu', 'de', '{n, plural, =1 {A kite} other {# kites}}', '{n, plural, =1 {A kite} other {# kites}}'],
    ['icu', 'uk', '{n, plural, =1 {A} other {# b}}', '{n, plural, =1 {A} one {# b} few {# b} many {# b} other {# b}}'],
    ['flutter', 'ja', '{n, plural, one{A} other{{n} b}}', '{n, plural, =1 {A} other {{n} b}}'],
    [
      'flutter',
      'uk',
      '{n, plural, =1{A} other{{n} b}}',
      '{n, plural, one {{n} b} few {{n} b} many {{n} b} other {{n} b}}',
    ],
    ['polyglot', 'ja', 'A |||| %{smart_count} b', '%{smart_count} b'],
    ['symfony', 'cs', 'A|%count% b', 'A|%count% b|%count% b'],
    ['symfony', 'pl', '{0} No|{1} A|]1,Inf[ %count% b', '{0} No|{1} A|%count% b|%count% b|%count% b'],
    ['laravel', 'de', '{0} No|{1} A|[2,*] :count b', '{0} No|{1} A|[2,*] :count b'],
    ['laravel', 'ru', '{0} No|[1,*] :count b', ':count b|:count b|:count b|{0} No'],
    ['laravel', 'ru', '[1,19] Some|[20,*] Many', 'Many|Many|Many|[1,19] Some'],
    ['laravel', 'ja', '{0} No|[1,19] :count b', '{0} No|[1,19] :count b'],
    ['laravel', 'ru', '{0} No|[1,19] :count b', '{0} No|{1} :count b|[2,4] :count b|[1,19] :count b'],
    ['symfony', 'cs', '{0} No|]0,9] %count% b', '{0} No|{1} %count% b|[2,4] %count% b|]0,9] %count% b'],
    ['laravel', 'ru', '[1,999] :count b|[1000,*] Many', ':count b|:count b|:count b|[1000,*] Many'],
    ['laravel', 'ru', 'Home | :site', 'Home | :site'],
    ['vue-i18n', 'ru', 'A | {n} b', 'A | {n} b'],
    ['i18next', 'pl', '(0)[none]; (1-7)[a few]', '(0)[none];(1-7)[a few];'],
  ])('in %s is put together for %s: %s', (syntax, locale, message, expected) => {
    expect(echo(message, { syntax, locale })).toBe(expected)
  })

  it('asks for each form that a closed interval spans', () => {
    expect(shown('{0} No figs|[1,19] :count figs', { syntax: 'laravel', locale: 'ru' })).toEqual([
      'No figs ~ 0',
      ':count figs ~ 1',
      ':count figs ~ 2,3,4',
      ':count figs ~ 5,6,7',
    ])
  })

  it('keeps each number apart from that of another plural', () => {
    const two = '{a, plural, other {# cats}} and {b, plural, other {# dogs}}'

    expect(echo(two, { syntax: 'icu', locale: 'ja' })).toBe(
      '{a, plural, other {{b, plural, other {{a, number} cats and # dogs}}}}',
    )
  })

  it('is translated where it stands when its number could not move, or it would make too many sentences', () => {
    const offset = '{a, plural, offset:1 other {# cats}} and {b, select, other {dogs}}'
    const select = '{x, select, a {ay} b {bee} c {cee} other {dee}}'

    expect(shown(offset, { syntax: 'icu', locale: 'ja' })).toEqual([
      '# cats ~ 0,1,21',
      'dogs ~ b: other',
      '<m1/> and <m2/>',
    ])
    expect(echo(offset, { syntax: 'icu', locale: 'ja' })).toBe(offset)
    expect(sentencesOf(`Pick ${select}, ${select} or ${select}`, { syntax: 'icu' })).toHaveLength(13)
  })

  it('may show its number in a form for one, or put it into words there, and nowhere else', () => {
    const kites = '{n, plural, one {# kite} other {# kites}}'
    const options = { syntax: 'icu' }

    expect(answer(kites, ['Ein Drachen', '# Drachen'], options)).toBe(
      '{n, plural, one {Ein Drachen} other {# Drachen}}',
    )
    expect(answer(kites.replace('# kite', 'A kite'), ['# Drachen', '# Drachen'], options)).toContain('one {# Drachen}')
    expect(answer(kites, ['# Drachen', 'Viele Drachen'], options)).toMatchObject({ reason: 'the translation lacks #' })
  })
})

describe('code escapes and numbers what the model wrote', () => {
  it.each([
    ['icu', 'Of <b>{name}</b>', "L'<b>ami d'{name}</b>", "L''<b>ami d''{name}</b>"],
    ['icu', "It's {name}", "C'est {name}", "C'est {name}"],
    ['icu', 'Of {name}', "D''{name}", "D''{name}"],
    ['icu', "Type '{name}' for {name}", '<m1/>: {name}', "{name}: '{'name'}'"],
    ['flutter', 'Of {name}', "D'{name}", "D'{name}"],
    ['c', '%d%% done', '%%d bitti', '%%%d bitti'],
    ['c', '%d%% done', '%d %% fertig', '%d %% fertig'],
    ['c', '%s has %d', '%d hat %s', '%2$d hat %1$s'],
    ['c', '%s has %s', '%2$s hat %s', '%2$s hat %1$s'],
    ['general', '%s has %s', '%2$s hat %1$s', '%2$s hat %1$s'],
    ['python-brace', '{} has {}', '{1} hat {0}', '{1} hat {0}'],
    ['rails', '%{n}% done', '%%{n} bitti', '%%%{n} bitti'],
    ['vue-i18n', 'Mail {name}', '{name}@a.example | x', "{name}{'@'}a.example {'|'} x"],
    ['symfony', '%count% kites', 'Hinweis: %count% | alle', 'text: Hinweis: %count% || alle'],
    ['laravel', 'The :attribute field', 'Kentän :attribute:n EU:s', 'Kentän :attribute:n EU:s'],
    ['shell', 'Hi $name', '$namechen', '${name}chen'],
    ['qt', '&Save as...', '名前を付けて保存...', '名前を付けて保存(&S)...'],
    ['qt', '&Save', 'Sichern & fertig', '&Sichern && fertig'],
    ['qt', 'Save 5%', '%5 tasarruf', '%5 tasarruf'],
    ['qt', 'Save 5% on %1', '%1 için %5 tasarruf', '%1 için %5 tasarruf'],
    ['qt', '%1 is at 0%', '%1 şu an %0', '%1 şu an %\u20600'],
    ['qt', '%1 saves 2% on %3', '%1, %3 için %2 tasarruf', '%1, %3 için %\u20602 tasarruf'],
    ['rst', 'Run ``go`` now', '今<m1/>を実行', '今\\ ``go``\\ を実行'],
    ['rst', 'For example::', '例如：：', '例如::'],
    ['rst', 'Run ``go``::', '运行 <m1/>：:', '运行 ``go``::'],
    ['rst', 'For example:', '例如：', '例如：'],
    ['markdown', 'Press **Save**', '<m1>「保存」</m1>を押す', '**「保存」** を押す'],
    ['pod', 'Keep B<it>', 'Behalte <m1>a > b</m1>', 'Behalte B<a E<gt> b>'],
  ])('%s: %j as %j', (syntax, source, reply, expected) => {
    expect(answer(source, reply, { syntax })).toBe(expected)
  })

  it.each([
    ['python', '%s has %d', '%d hat %s'],
    ['python', '%s has %s', '%2$s hat %1$s'],
    ['icu', 'Hi {name}', 'Hallo {name} {vorname}'],
    ['laravel', 'Hi :name', 'Hallo :name :vorname'],
    ['qt', 'Copy %1', 'Kopiere %1 %2'],
    ['flutter', 'Hi {name}', 'Hallo {name} {'],
    ['vue-i18n', 'Hi %s', 'Hallo'],
  ])('%s: %j as %j cannot be mended', (syntax, source, reply) => {
    expect(answer(source, reply, { syntax })).toMatchObject({ code: 'variables' })
  })

  it.each([
    ['Hallo {{{.V}}}', 'the translation has {{{.V}}} in place of {{.V}}'],
    ['Hallo {{.V}} {0}', 'the translation adds {0}'],
  ])('refuses %j in the words of the reply', (reply, reason) => {
    expect(answer('Hi {{.V}}', reply, { syntax: 'go-template' })).toEqual({ code: 'variables', reason, text: reply })
  })
})

describe('sentences', () => {
  it('get back the white space at their ends', () => {
    expect(answer(' of ', 'von')).toBe(' von ')
    expect(answer('Saved\n', ' Gespeichert ')).toBe('Gespeichert\n')
  })

  it('hide masked text, and reject a reply that loses or leaks a mask', () => {
    const form: Form = {
      text: 'See [setup](./a.mdx) or `x`',
      masks: [
        { start: 4, end: 5, side: 'open' },
        { start: 10, end: 20, side: 'close' },
        { start: 24, end: 27 },
      ],
    }

    expect(shown(form, {})).toEqual(['See <m1>setup</m1> or <m2/>'])
    expect(answer(form, '<m2 /> oder <m1>Aufbau</m1>')).toBe('`x` oder [Aufbau](./a.mdx)')
    expect(answer(form, '<m1>Aufbau</m1> oder')).toMatchObject({ code: 'markup' })
    expect(answer(form, '<m1>Aufbau</m1> <m2/> <m3/>')).toMatchObject({ code: 'markup' })
  })

  it("keep the project's own variables from the syntax and from the model's pen", () => {
    const options = { syntax: 'vue-i18n', patterns: [/@@\w+/g] }

    expect(answer('Hi @@user', 'Hallo @@user @ home', options)).toBe("Hallo @@user {'@'} home")
    expect(answer('Hi @@user', 'Hallo @@nutzer', options)).toMatchObject({ reason: 'the translation lacks @@user' })
  })

  it('show an engine only their words', () => {
    const [sentence] = sentencesOf(':count of <b>:name</b> at https://a.example', { syntax: 'laravel' })
    const kept = spansToKeep(sentence!, []).map(({ start, end }) => sentence!.text.slice(start, end))

    expect(kept).toEqual([':count', '<b>', ':name', '</b>', 'https://a.example'])
  })

  it('give back their own text, whatever it holds and wherever it is masked', () => {
    const piece = fc.tuple(
      fc.array(fc.constantFrom('<m1/>', '</m1>', '<mx1/>', '$&', ' ', 'a', '\n', '%s'), { minLength: 1, maxLength: 3 }),
      fc.boolean(),
    )

    fc.assert(
      fc.property(fc.array(piece, { maxLength: 8 }), (pieces) => {
        let text = 'x'
        const masks = pieces.flatMap(([parts, masked]) => {
          const start = text.length
          text += parts.join('')
          return masked ? [{ start, end: text.length }] : []
        })

        expect(answer({ text, masks }, sentencesOf({ text, masks })[0]!.text)).toBe(text)
      }),
    )
  })
})

it.each(['general', 'c', 'icu'])('a %s message may have thousands of variables', (syntax) => {
  const source = Array.from({ length: 5000 }, (_, index) => `a %s {v${index % 50}}`).join(' ')

  expect(answer(source, source, { syntax })).toBe(source)
  expect(faultIn(source, source, { syntax })).toBeUndefined()
})
