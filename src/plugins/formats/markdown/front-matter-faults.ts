import type { Fault } from '../../../runtime/contracts/index.js'
import type { Field, Page } from '../keyless/page.js'

/** The fields that repeat a key of their map. Comments and TOML's lines have no column. */
function doubledIn(parent: Field | undefined): Field[] {
  const seen = new Set<string>()

  return (parent?.children ?? []).flatMap((field) => {
    const key = field.column === undefined ? undefined : field.name
    const isDoubled = key !== undefined && seen.has(key)
    if (key !== undefined) seen.add(key)

    return isDoubled ? field : doubledIn(field)
  })
}

/** Most site generators refuse a page with a doubled key. One that accepts it in the source is not among them. */
export function findDoubledKeys(source: Page, target: Page | undefined): (Fault & { line: number })[] {
  if (doubledIn(source.fields).length > 0) return []

  return doubledIn(target?.fields).map(({ name, block = 0 }) => ({
    check: 'front-matter',
    severity: 'error',
    reason: `the front matter has the key "${name}" twice`,
    line: target?.blocks[block]?.line ?? 1,
  }))
}
