import { describe, expect, it } from 'vitest'
import { differenceOf, intervalOf, resampledChrf } from '../../../../src/runtime/runs/evaluation/bootstrap.js'
import { chrfOf, countNgrams } from '../../../../src/runtime/runs/evaluation/chrf.js'

/** A translation, its reference, and what `sentence_chrf` of sacreBLEU 2.6.0 gives. */
const SCORED: [string, string, number][] = [
  ['Datei speichern', 'Datei speichern', 100],
  ['Speichern', 'Datei sichern', 40.032915],
  ['Die Datei wurde gelöscht.', 'Datei gelöscht!', 58.674529],
  ['OK', 'Oui', 17.857143],
  ['Abbrechen', 'Ja', 0],
  ['', 'Fermer', 0],
  ['Enregistrer sous\u00a0:', 'Enregistrer\nsous :', 100],
  ['ファイルを保存', 'ファイルを保存する', 71.562155],
  ['🙂 Hallo 🙂', 'Hallo 🙂', 93.258767],
  ['aaaaaaaa', 'aaa', 65.566038],
  ['hilfe', 'Hilfe', 54.333333],
]
const counts = SCORED.map(([translation, reference]) => countNgrams(translation, reference))

describe('chrF', () => {
  it.each(SCORED)("of %j against %j is sacreBLEU's", (translation, reference, expected) => {
    expect(chrfOf([countNgrams(translation, reference)])).toBeCloseTo(expected, 5)
  })

  it("of several texts is sacreBLEU's for a corpus", () => {
    expect(chrfOf(counts)).toBeCloseTo(71.644738, 5)
  })
})

describe('the confidence interval', () => {
  const repeated = (times: number) => Array.from({ length: times }, () => counts).flat()

  it('lies around the score, and halves with four times the texts', () => {
    const few = intervalOf(resampledChrf(repeated(4)))
    const many = intervalOf(resampledChrf(repeated(16)))

    expect(few.low).toBeLessThan(few.value)
    expect(few.high).toBeGreaterThan(few.value)
    expect((few.high - few.low) / (many.high - many.low)).toBeCloseTo(2, 0)
  })

  it('of a difference shows a steady gain that is far smaller than the spread of the texts', () => {
    const worse = SCORED.map(([translation, reference]) => countNgrams(translation.slice(0, -1), reference))
    const [one, other] = [resampledChrf(repeated(4)), resampledChrf([...worse, ...worse, ...worse, ...worse])]

    expect(intervalOf(one).low).toBeLessThan(intervalOf(other).high)
    expect(intervalOf(differenceOf(one, other)).low).toBeGreaterThan(0)
    expect(intervalOf(differenceOf(one, one))).toEqual({ value: 0, low: 0, high: 0 })
  })
})
