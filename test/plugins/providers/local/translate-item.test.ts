import fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { targetLanguage } from '../../../../src/plugins/providers/local/languages.js'
import { translateItem } from '../../../../src/plugins/providers/local/translate-item.js'
import { item } from './items.js'

const knows = (character: string) => /[\w!"#$%&'()*+,\-./:;=>?@[\]|“”’—]/.test(character)
const shout = (sentence: string) => sentence.toUpperCase()

async function translate(marked: string, reply = shout, locale = 'de') {
  const asked: string[] = []
  const model = {
    knows,
    async translate(sentence: string) {
      asked.push(sentence)
      return reply(sentence)
    },
  }
  return { text: await translateItem(item(marked), targetLanguage('en', locale), model), asked }
}

describe('what the model is asked', () => {
  it.each([
    ['Saved. Close it? Yes!', ['Saved.', 'Close it?', 'Yes!']],
    ['Ask Dr. Who, e.g. Today. Or not.', ['Ask Dr. Who, e.g. Today.', 'Or not.']],
    ['Name\tSize  Date', ['Name.', 'Size.', 'Date.']],
    ['apples\npears\r\nplums', ['Apples.', 'Pears.', 'Plums.']],
    ['Do you want to\r\n  delete this file?', ['Do you want to delete this file?']],
    ['- ⟦<b>⟧Loading…⟦</b>⟧', ['Loading.']],
    ['One⟦<br>⟧two', ['One.', 'two']],
    ['Click ⟦<a>⟧here⟦</a>⟧, ⟦%s⟧.', ['Click X1 here X2, X3.']],
    ['Drive X1 has ⟦%d⟧px.', ['Drive X1 has X2.']],
    ['Ask Señor Ito in 東京.', ['Ask X1 Ito in X2.']],
    ['Run `npm ci` with --force in /tmp/a, on my_file.', ['Run X1 with X2 in X3, on X4.']],
    ['⟦%s⟧ / ⟦%s⟧ 100 🎉', []],
  ])('%j', async (marked, expected) => {
    expect((await translate(marked)).asked).toEqual(expected)
  })
})

describe('what comes back', () => {
  it.each([
    ['Click ⟦<a href="x">⟧here⟦</a>⟧, ⟦%s⟧', 'CLICK <a href="x">HERE</a>, %s'],
    ['Do you want to\n  delete this file?', 'DO YOU WANT TO\n  DELETE THIS FILE?'],
    ['1. Wait… ✅\n\n2. Go → on\u00A0now', '1. WAIT… ✅\n\n2. GO → ON\u00A0NOW'],
    ['Keep ⟦$&⟧ and \uE000\uE002 and </s>', 'KEEP $& AND \uE000\uE002 AND </s>'],
    ['Use YYYY-MM-DD HH:MM[:ss]', 'USE YYYY-MM-DD HH:MM[:ss]'],
    ['Pre_view', 'PRE_VIEW'],
    ['Ask R&D', 'ASK R&D'],
    ['&Monday', '&Montag'],
    ['T&uesday', '&Dienstag'],
    ['Wed', 'Mi'],
    ['May', 'Mai'],
    ['Welsh', 'Walisisch'],
  ])('%j', async (marked, expected) => {
    expect((await translate(marked)).text).toBe(expected)
  })

  it.each([
    ['Read the ⟦<1>⟧terms⟦</1>⟧ now', 'Lies die X1-Regeln X2 jetzt', 'Lies die <1>Regeln</1> jetzt'],
    ['Read the ⟦<m1>⟧terms⟦</m1>⟧ now', 'Lies die X1 - Regeln X2 jetzt', 'Lies die <m1>Regeln</m1> jetzt'],
    ['Read the ⟦<b>⟧app⟦</b>⟧ terms', 'Lies die X1 App X2-Regeln', 'Lies die <b>App</b>-Regeln'],
    ['Read the ⟦<m1/>⟧ terms', 'Lies die X1-Regeln', 'Lies die <m1/>-Regeln'],
    ['It is ⟦<b>⟧-5⟦</b>⟧ today', 'Es sind X1-5 X2 heute', 'Es sind <b>-5</b> heute'],
  ])('drops only a hyphen that was added after an opening tag: %j', async (marked, reply, expected) => {
    expect((await translate(marked, () => reply)).text).toBe(expected)
  })

  it('lets named variables change places, but not unnumbered ones', async () => {
    const swap = (sentence: string) => shout(sentence).replace(/\d/g, (digit) => String(3 - Number(digit)))

    expect((await translate('Copy ⟦%(a)s⟧ to ⟦%(b)s⟧', swap)).text).toBe('COPY %(b)s TO %(a)s')
    expect((await translate('Copy ⟦%s⟧ to ⟦%d⟧', swap)).text).toBe('COPY %s TO %d')
  })

  it('translates clause by clause when the model stops early', async () => {
    const firstClause = (sentence: string) => shout(sentence.split(',')[0])

    expect((await translate('If it is full, remove some of the older files.', firstClause)).text).toBe(
      'IF IT IS FULL, REMOVE SOME OF THE OLDER FILES.',
    )
  })

  it('gives nothing, rather than the source, when the model fails on every word', async () => {
    expect((await translate('Open ⟦%s⟧ now', () => '')).text).toBe('')
  })

  it.each([
    ['de', 'Ten percent', 'Zehn %.', 'Zehn Prozent'],
    ['de_CH', 'Size', 'Größe.', 'Grösse'],
    ['fr', 'files', 'Fichiers.', 'fichiers'],
    ['ro', 'Files', 'Fişiere.', 'Fișiere'],
    ['fr', 'From ⟦{name}⟧', "D'X1.", "D'{name}"],
  ])('tidies %s: %j', async (locale, marked, reply, expected) => {
    expect((await translate(marked, () => reply, locale)).text).toBe(expected)
  })
})

describe('any text', () => {
  const KEPT = ['⟦%s⟧', '⟦%d⟧', '⟦<b>⟧', '⟦</b>⟧', '⟦<br>⟧', '🎉', '日本', '\u00A0']
  const PROSE = ['word', 'Other', 'X1', '[1]', '12', ' ', ' ', ' ', '  ', '\n', '. ', ', ', '-', '(', '"', '...']
  const texts = fc
    .array(fc.constantFrom(...KEPT, ...PROSE), { maxLength: 40, size: 'max' })
    .map((parts) => parts.join(''))
  const kept = (text: string) => text.match(/%[sd]|<\/?br?>|🎉|日本|\u00A0/gu) ?? []

  const MODELS = {
    'drops placeholders': (sentence: string) => shout(sentence).replace(/X\d+|\[\d+\]/, ''),
    'repeats placeholders': (sentence: string) => shout(sentence).replace(/X\d+|\[\d+\]/, '$& $&'),
    'reverses the words': (sentence: string) => shout(sentence).split(' ').reverse().join(' '),
    copies: (sentence: string) => sentence,
  }

  it.each(Object.entries(MODELS))('keeps its variables and characters with a model that %s', async (_, reply) => {
    const ordered = (text: string) => kept(text).filter((found) => /^[%<]/.test(found))

    await fc.assert(
      fc.asyncProperty(texts, async (tail) => {
        const marked = `Start here. ${tail}`
        const { text } = await translate(marked, reply)

        expect(kept(text).sort()).toEqual(kept(marked).sort())
        expect(ordered(text)).toEqual(ordered(marked))
      }),
    )
  })

  it('keeps its variables, whatever the text and whatever the model says', async () => {
    const any = fc.string({ unit: 'binary', maxLength: 2 }).filter((text) => !/[⟦⟧%<]/.test(text))
    const syntax = fc.constantFrom(
      'X1',
      'X2',
      '[1]',
      '[2]',
      '$&',
      '\uE000',
      '\uE001',
      '\uE002',
      '\n',
      ' ',
      '. ',
      '`',
      '_',
      'Word',
      'a',
    )
    const source = fc.string({
      unit: fc.oneof(any, syntax, syntax, fc.constantFrom('⟦%s⟧', '⟦%d⟧', '⟦<b>⟧', '⟦<br>⟧')),
    })
    const said = fc.string({ unit: fc.oneof(any, syntax, syntax), maxLength: 4 })
    const variables = (text: string) => text.match(/%[sd]|<br?>/g) ?? []

    await fc.assert(
      fc.asyncProperty(source, said, fc.boolean(), async (marked, more, echoes) => {
        const { text } = await translate(marked, (sentence) => (echoes ? sentence : '') + more)
        if (text !== '') expect(variables(text)).toEqual(variables(marked))
      }),
    )
  })

  it.each(['word ', '⟦%s⟧ a', '-', '🎉', 'a', ' \n', 'one two three\n', '`a'])('takes 200 kB of %j', async (part) => {
    const marked = `Go ${part.repeat(200_000 / part.length)} on`
    const letters = (text: string) => text.toUpperCase().replace(/\s/g, '')

    expect(letters((await translate(marked)).text) === letters(item(marked).text)).toBe(true)
  })
})
