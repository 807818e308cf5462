import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { DEFAULT_CUE_LIMITS } from '../../../../src/runtime/contracts/cue-limits.js'
import { widthOf } from '../../../../src/runtime/contracts/text-width.js'
import { withCurrentWords } from '../../../../src/runtime/speech/transcripts/alignment.js'
import { type Cue, layOutCues } from '../../../../src/runtime/speech/transcripts/cues.js'

/** A turn whose words take 60 ms a letter. A number in the text is a pause of so many milliseconds. */
function spoken(script: string, startMs = 0, language = 'en') {
  const words: { text: string; startMs: number; endMs: number }[] = []
  let endMs = startMs

  for (const text of script.split(' ')) {
    if (/^\d+$/.test(text)) endMs += Number(text)
    else {
      words.push({ text, startMs: endMs, endMs: endMs + 60 * (text.length + 1) })
      endMs = words.at(-1)!.endMs
    }
  }
  return { text: words.map(({ text }) => text).join(' '), startMs, endMs, words, language }
}

const linesOf = (cues: Cue[]) => cues.map(({ lines }) => lines)
const timesOf = (cues: Cue[]) => cues.map(({ startMs, endMs }) => [startMs, endMs])
const letters = (texts: string[]) => texts.join('').replace(/\s/g, '')

describe('where cues break', () => {
  test('at sentences, at the times of their words, wherever the turns end', () => {
    const first = spoken('The ferry has left. 400 We will wait for the')
    const cues = layOutCues([first, spoken('next one here.', first.endMs)])

    expect(cues).toMatchObject([
      { startMs: 0, endMs: 1200, lines: ['The ferry has left.'] },
      { startMs: 1600, lines: ['We will wait for the next one here.'] },
    ])
  })

  test('at clauses, and not after a title', () => {
    const text = 'When the votes had all been counted twice over by Dr. Lee, our oldest volunteer had won the prize.'

    expect(linesOf(layOutCues([spoken(text)])).map((lines) => lines.join(' '))).toEqual([
      'When the votes had all been counted twice over by Dr. Lee,',
      'our oldest volunteer had won the prize.',
    ])
  })

  test.each([
    ['en', 'We carried the boxes to the top of the house in the heat of the day', /\b(the|to|of|in)$/],
    [
      'de',
      'Wir trugen die Kisten in der Hitze von dem Hof bis unter das Dach',
      /\b(die|in|der|von|dem|bis|unter|das)$/,
    ],
    ['fr', 'Nous portons les caisses de la cour jusqu’à la porte d’une maison ?', /( les| de| la|à|une|maison)$/],
    ['es', 'Llevamos las cajas desde el patio hasta la puerta de una casa vieja', /\b(las|desde|el|hasta|la|de|una)$/],
    ['ru', 'Мы несли ящики из сада в дом по лестнице на чердак под крышей', / (из|в|по|на|под)$/],
    ['ar', 'حملنا الصناديق من الحديقة إلى البيت في حر النهار على الدرج', / (من|إلى|في|على)$/],
    ['zh', '我们把箱子从院子搬到楼上在中午的时候向邻居借了一个梯子', /(把|从|在|向|一个)$/],
  ])('never after an article or a preposition in %s, at any width', (language, text, forbidden) => {
    for (let lineWidth = 24; lineWidth <= 42; lineWidth++) {
      const lines = linesOf(layOutCues([{ text, language }], { limits: { ...DEFAULT_CUE_LIMITS, lineWidth } })).flat()

      expect(lines.length).toBeGreaterThan(1)
      for (const line of lines) expect(line).not.toMatch(forbidden)
    }
  })

  test('in Japanese after punctuation, and never before a particle', () => {
    const text = '今日は天気がいいので、友達と公園まで散歩に行きました。'
    expect(linesOf(layOutCues([{ text }]))).toEqual([['今日は天気がいいので、', '友達と公園まで散歩に行きました。']])

    for (let lineWidth = 12; lineWidth <= 30; lineWidth++) {
      const cues = layOutCues([{ text, language: 'ja' }], { limits: { ...DEFAULT_CUE_LIMITS, lineWidth } })
      for (const line of linesOf(cues).flat()) expect(line).not.toMatch(/^([はがとに、。]|まで)/)
    }
  })

  test('at a pause, unless an article stands before it', () => {
    expect(linesOf(layOutCues([spoken('We walked on 3000 and found the mill.')]))).toHaveLength(1)
    expect(linesOf(layOutCues([spoken('We walked far 3000 and found the 1500 mill.')]))).toEqual([
      ['We walked far'],
      ['and found the mill.'],
    ])
  })
})

describe('how long cues last', () => {
  test('a quick one stays into the pause until it can be read', () => {
    const text = 'This was said much faster than it is read'

    expect(timesOf(layOutCues([{ text, startMs: 1000, endMs: 2000 }]))).toEqual([[1000, 3051]])
    expect(timesOf(layOutCues([{ text: 'No.', startMs: 1000, endMs: 1200 }]))).toEqual([[1000, 1800]])
  })

  test('without a pause, it borrows from the next', () => {
    const quick = { text: 'This was said a bit faster than we read.', startMs: 0, endMs: 1800 }
    const slow = { text: 'This was not said as fast as that one was, by no means.', startMs: 1800, endMs: 6000 }

    expect(timesOf(layOutCues([quick, slow]))).toEqual([
      [0, 2001],
      [2001, 6000],
    ])
  })

  test('a translation may borrow more than what was said', () => {
    const turns = [
      { text: 'Go on.', translation: 'Bitte erzählen Sie uns doch weiter.', startMs: 0, endMs: 1000 },
      { text: 'We left.', translation: 'Wir gingen.', startMs: 1000, endMs: 3000 },
    ]
    const asSaid = turns.map(({ translation, ...turn }) => ({ ...turn, text: translation }))
    const limits = { ...DEFAULT_CUE_LIMITS, lines: 1 }

    expect(layOutCues(asSaid, { limits })[0]!.endMs).toBe(1500)
    expect(layOutCues(turns, { limits, translationOnly: true })[0]!.endMs).toBe(1751)
  })

  test('a few words in a long segment leave after seven seconds', () => {
    expect(timesOf(layOutCues([{ text: 'Thank you.', startMs: 0, endMs: 30_000 }]))).toEqual([[0, 7000]])
  })

  test("a remark in the middle of another's turn comes near its time", () => {
    const long = { ...spoken('We left at dawn. It was cold then. The road was empty. Nobody saw us go.'), speaker: 'A' }
    const cues = layOutCues([long, { ...spoken('Really?', 1500), speaker: 'B' }])

    expect(cues.map(({ speaker }) => speaker).join('')).toBe('AABAA')
  })
})

describe('a text that is no longer what the engine heard', () => {
  const heard = spoken('um the fairy has left 4000 we wait hear')
  const corrected = { ...heard, text: 'The ferry has left. We will wait here.' }

  test('keeps the times of the words that still match, and spreads the rest', () => {
    const [, the, fairy, , , we, wait, hear] = heard.words
    const timed = Object.fromEntries(withCurrentWords(corrected).words.map(({ text, startMs }) => [text, startMs]))

    expect(timed).toMatchObject({ The: the!.startMs, ferry: fairy!.startMs, We: we!.startMs, 'here.': hear!.startMs })
    expect(timed.will).toBe(wait!.startMs)
    expect(layOutCues([corrected]).map(({ startMs }) => startMs)).toEqual([the!.startMs, we!.startMs])
  })

  test('is matched letter by letter in a script without spaces', () => {
    const turn = { ...spoken('你 好 5000 今天天 气很好', 0, 'zh'), text: '你好。今天天气很好。' }

    expect(layOutCues([turn]).map(({ startMs }) => startMs)).toEqual([0, turn.words[2]!.startMs])
  })
})

test('each of two languages has its part of every cue', () => {
  const cues = layOutCues([{ startMs: 1000, endMs: 9000, text: 'one '.repeat(30), translation: 'eins '.repeat(30) }])

  expect(cues.map(({ lines }) => lines.map((line) => line.split(' ')[0]))).toEqual(
    Array(2).fill(['one', 'one', 'eins', 'eins']),
  )
})

describe('any transcript', () => {
  const word = fc.oneof(
    { weight: 8, arbitrary: fc.stringMatching(/^[a-zé]{1,12}[.,]?$/) },
    fc.constantFrom('the', 'of', '今日は天気がいいので、公園まで', 'w'.repeat(100), 'مرحبا', 'สวัสดีครับทุกคน', '\n\n'),
  )
  const text = fc.array(word, { maxLength: 40, size: 'max' }).map((words) => words.join(' '))
  const limits = fc.record({
    lines: fc.integer({ min: 1, max: 3 }),
    lineWidth: fc.integer({ min: 10, max: 60 }),
    shortestMs: fc.integer({ min: 100, max: 1500 }),
    longestMs: fc.integer({ min: 1500, max: 9000 }),
    readingSpeed: fc.integer({ min: 5, max: 30 }),
  })

  function expectWithin(cues: Cue[], { lines, lineWidth, shortestMs, longestMs } = DEFAULT_CUE_LIMITS, languages = 1) {
    for (const [index, cue] of cues.entries()) {
      expect(cue.lines.length >= 1 && cue.lines.length <= languages * lines).toBe(true)
      expect(cue.lines.every((line) => line !== '' && widthOf(line) <= lineWidth)).toBe(true)
      expect(cue.endMs - cue.startMs).toBeGreaterThanOrEqual(shortestMs)
      expect(cue.endMs - cue.startMs).toBeLessThanOrEqual(longestMs)
      expect(cue.startMs).toBeGreaterThanOrEqual(cues[index - 1]?.endMs ?? 0)
    }
  }

  test('keeps all its text within the limits, whatever its times, in one language or two', () => {
    const time = fc.option(fc.nat(60_000))
    const turn = fc.record({
      text: text.filter((own) => own.trim() !== ''),
      translation: text,
      startMs: time,
      endMs: time,
    })

    fc.assert(
      fc.property(fc.array(turn, { maxLength: 4 }), limits, (turns, limits) => {
        const sources = turns.map((own) => ({ ...own, translation: null }))
        const [source, translated, both] = [
          layOutCues(sources, { limits }),
          layOutCues(turns, { limits, translationOnly: true }),
          layOutCues(turns, { limits }),
        ]
        const [spokenText, translatedText] = [source, translated].map((cues) => letters(linesOf(cues).flat()))

        expect(spokenText).toBe(letters(turns.map((own) => own.text)))
        expect(translatedText).toBe(letters(turns.map((own) => own.translation)))
        expect(letters(linesOf(both).flat())).toHaveLength(spokenText!.length + translatedText!.length)
        expectWithin(source, limits)
        expectWithin(translated, limits)
        expectWithin(both, limits, 2)
      }),
    )
  })

  test('shows each word within a second of when it is said, also in a language that is a fifth longer', () => {
    const said = fc.oneof(
      { weight: 9, arbitrary: fc.stringMatching(/^[a-z]{2,9}[.,]?$/) },
      fc.constantFrom('the', 'of', '300', '1200', '9000'),
    )

    fc.assert(
      fc.property(fc.array(said, { minLength: 1, maxLength: 120, size: 'max' }), (script) => {
        const turn = spoken(`Well ${script.join(' ')}`)
        const cues = layOutCues([turn])
        const cueOfWord = cues.flatMap((cue) => cue.lines.flatMap((line) => line.split(' ')).map(() => cue))
        const translation = turn.text.replace(/.{5}/g, '$&x')

        for (const [index, { startMs, endMs }] of turn.words.entries()) {
          expect(Math.max(cueOfWord[index]!.startMs - endMs, startMs - cueOfWord[index]!.endMs)).toBeLessThan(1000)
        }
        expectWithin(cues)
        expectWithin(layOutCues([{ ...turn, translation }], { translationOnly: true }))
      }),
    )
  })
})
