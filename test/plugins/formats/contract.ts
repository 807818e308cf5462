import { describe, it } from 'vitest'
import { type ContractOptions, formatContractTests } from '../../../testing/index.js'

export function formatContract(name: string, options: ContractOptions) {
  describe(`${name} keeps the format contract`, () => {
    for (const [title, test] of Object.entries(formatContractTests(options))) it(title, test)
  })
}

/** The lines that differ, without those that both texts start and end with. */
export function changedLines(before: string, after: string) {
  const removed = before.split('\n')
  const added = after.split('\n')

  while (removed.length > 0 && removed[0] === added[0]) for (const lines of [removed, added]) lines.shift()
  while (removed.length > 0 && removed.at(-1) === added.at(-1)) for (const lines of [removed, added]) lines.pop()
  return { removed, added }
}
