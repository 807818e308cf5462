import fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { divide } from '../../../../src/runtime/runs/fleet/division.js'

let made = 0

/** Its texts are its own, apart from those in `shared`. */
const task = (locale: string, strings: number, shared: number[] = []) => ({
  target: { locale, policy: { brief: {} } },
  messages: [...shared, ...Array.from({ length: strings }, () => `own ${made++}`)].map((input) => ({
    identity: { input: `${input}`, note: '' },
    forms: [{ text: 'x'.repeat(25) }],
  })),
})

describe('dividing a plan', () => {
  it('puts each file in one part, with one locale a part, the largest first', () => {
    const tasks = fc.array(fc.tuple(fc.constantFrom('de', 'fr', 'ja'), fc.nat(150)), { maxLength: 40, size: 'max' })

    fc.assert(
      fc.property(tasks, (given) => {
        const all = given.map(([locale, strings]) => task(locale, strings))
        const groups = divide(all)
        const placed = groups.flatMap((group) => group.tasks)
        const sizes = groups.map(({ size }) => size)

        expect([placed.length, new Set(placed).size]).toEqual([all.length, all.length])
        expect(groups.filter((group) => new Set(group.tasks.map(({ target }) => target.locale)).size !== 1)).toEqual([])
        expect(sizes).toEqual(sizes.toSorted((a, b) => b - a))
      }),
    )
  })

  it('has each text asked for by one part, which any other that holds it waits for', () => {
    const file = fc.tuple(fc.nat(200), fc.uniqueArray(fc.nat(40), { maxLength: 3 }))

    fc.assert(
      fc.property(fc.array(file, { maxLength: 25, size: 'max' }), (given) => {
        const groups = divide(given.map(([strings, shared]) => task('de', strings, shared)))
        const textsOf = (group?: (typeof groups)[number]) =>
          new Set(group?.tasks.flatMap(({ messages }) => messages.map(({ identity }) => identity.input)))
        const asked = groups.flatMap((group) => {
          const known = textsOf(group.after)
          return [...textsOf(group)].filter((text) => !known.has(text))
        })

        expect(asked.length).toBe(new Set(asked).size)
        expect(groups.flatMap(({ tasks }) => tasks)).toHaveLength(given.length)
        expect(groups.filter(({ after }, index) => after && !groups.slice(0, index).includes(after))).toEqual([])
      }),
    )
  })

  it('still divides files that all share one word', () => {
    const groups = divide(Array.from({ length: 9 }, () => task('de', 95, [1])))

    expect(groups.map(({ tasks, after }) => [tasks.length, after === groups[0]])).toEqual([
      [1, false],
      ...Array(4).fill([2, true]),
    ])
  })

  it('keeps a little work together, and the number of parts small for much work', () => {
    const files = (count: number) => Array.from({ length: count }, () => task('de', 8))

    expect([divide(files(20)).length, divide(files(3200)).length]).toEqual([1, 37])
  })

  it('ends with smaller parts, so that workers end together', () => {
    const files = (locale: string) => Array.from({ length: 8 }, () => task(locale, 48))
    const groups = divide(['de', 'fr', 'ja', 'pl'].flatMap(files))

    expect(groups.map(({ tasks }) => tasks.length)).toEqual([...Array(7).fill(4), 2, 2])
  })
})
