import fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { divide } from '../../../src/runtime/fleet/division.js'

const task = (locale: string, strings: number) => ({
  job: { locale, policy: { brief: {} } },
  requests: Array(strings).fill({ message: { forms: [{ text: 'x'.repeat(25) }] } }),
})

describe('dividing a plan', () => {
  it('puts each file in one part, with one locale a part, the largest first', () => {
    const tasks = fc.array(fc.tuple(fc.constantFrom('de', 'fr', 'ja'), fc.nat(500)), { maxLength: 200, size: 'max' })

    fc.assert(
      fc.property(tasks, (given) => {
        const all = given.map(([locale, strings]) => task(locale, strings))
        const groups = divide(all)
        const placed = groups.flatMap((group) => group.tasks)
        const sizes = groups.map(({ size }) => size)

        expect([placed.length, new Set(placed).size]).toEqual([all.length, all.length])
        expect(groups.filter((group) => new Set(group.tasks.map(({ job }) => job.locale)).size !== 1)).toEqual([])
        expect(sizes).toEqual(sizes.toSorted((a, b) => b - a))
      }),
    )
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
