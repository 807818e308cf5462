import { expect, it } from 'vitest'
import { answer, faultIn, sentencesOf } from '../../support/messages.js'

const into = (locale: string) => ({ syntax: 'typesafe-i18n', locale })

it('shows whole sentences, with no types', () => {
  const sentences = sentencesOf('{n:number} kite{{s}} left', into('de'))
  expect(sentences.map(({ text }) => text)).toEqual(['{n} kite left', '{n} kites left'])
})

it.each([
  ['de', '{0} apple{{s}}', ['{0} Apfel', '{0} Äpfel'], '{0} {{0:Apfel|Äpfel}}'],
  ['de', '{0} window{{s}}', ['{0} Fenster', '{0} Fenster'], '{0} {{0:Fenster|Fenster}}'],
  ['de', '{0} dog{{s}}: yes', ['{0} Hund: ja', '{0} Hunde: ja'], '{0} {{0:Hund|Hunde}}: ja'],
  ['ja', '{n:number} {{item|items}}', ['{n}個'], '{n}個'],
  ['ru', '{n} day{{s}}', ['{n} день', '{n} дня', '{n} дней', '{n} дня'], '{n} {{n:|день||дня|дней|дня}}'],
  ['de', '{{n:no cats|a cat|?? cats}}', ['keine', 'eine', '?? Katzen'], '{{n:keine|eine|?? Katzen}}'],
  ['de', 'Ask {who|{m: him, *: them}}', ['Frag ihn', 'Frag sie'], 'Frag {who|{m: ihn, *: sie}}'],
  [
    'de',
    '{a} dog{{s}}, {b} cat{{s}}',
    ['{a} Hund, {b} Katze', '{a} Hund, {b} Katzen', '{a} Hunde, {b} Katze', '{a} Hunde, {b} Katzen'],
    '{a} {{a:Hund,|Hunde,}} {b} {{b:Katze|Katzen}}',
  ],
])('writes for %s: %s', (locale, source, reply, written) => {
  expect(answer(source, reply, into(locale))).toBe(written)
  expect(faultIn(source, written, into(locale))).toBeUndefined()
})

it.each([
  [['{n} Hund von {who}', '{who} hat {n} Hunde']],
  [['{n} Hund: ja {who}', '{n} Hunde ja {who}']],
  [['{n} a|b {who}', '{n} c {who}']],
])('refuses %j, which the library cannot hold', (reply) => {
  expect(answer('{n} dog{{s}} of {who}', reply, into('de'))).toBeTypeOf('object')
})

it.each([
  ['{0} apple{{s}}', '{0} {{Apfel|Äpfel}}'],
  ['{0} apple{{s}}', '{0} Obst'],
  ['{count:number} {{item|items}}', '{count} Sache{{n}}'],
  ['{count:number} new', '{count} {{nichts|neuer|neue}}'],
  ['Hi {name:string}', 'Hallo {name}'],
])('accepts for %s: %s', (source, translation) => {
  expect(faultIn(source, translation, into('de'))).toBeUndefined()
})

it.each([
  ['de', 16],
  ['ru', 17],
  ['ja', 1],
])('translates the plurals of four arguments for %s', (locale, count) => {
  const source = '{a} dog{{s}} and {b} cat{{s}} and {c} {{mouse|mice}} and {d} hen{{s}}'
  const sentences = sentencesOf(source, into(locale))
  const word = { de: 'Tier', ru: 'зверь', ja: '獣' }[locale]
  const reply = sentences.map(({ text }) => text.replace(/\b(dogs?|cats?|mouse|mice|hens?|and)\b/g, word!))
  const written = answer(source, reply, into(locale)) as string

  expect(sentences).toHaveLength(count)
  expect(written).not.toMatch(/dog|cat|mouse|mice|hen|\{\{s/)
  expect(faultIn(source, written, into(locale))).toBeUndefined()
})
