import { closest, distance } from 'fastest-levenshtein'
import * as z from 'zod'

export interface NearMiss {
  keys: string[]
  suggestion: string
}

/** The candidate that a word was probably meant to be. */
export function suggestionFor(word: string, candidates: readonly string[]): string | undefined {
  const typed = word.toLowerCase()
  const best = candidates.length > 0 ? closest(typed, candidates) : undefined

  if (best === undefined) return undefined

  const slips = best.length > 8 ? 3 : best.length > 4 ? 2 : 1
  return distance(typed, best) <= slips ? best : undefined
}

/** The unknown keys, at any depth, that look like a slip for a known one. */
export function nearMisses(value: unknown, schema: z.core.$ZodType, above: string[] = []): NearMiss[] {
  if (typeof value !== 'object' || value === null || Array.isArray(value)) return []
  if (schema instanceof z.ZodOptional) return nearMisses(value, schema.unwrap(), above)
  if (schema instanceof z.ZodUnion) return schema.options.flatMap((option) => nearMisses(value, option, above))

  return Object.entries(value).flatMap(([key, child]) => {
    const keys = [...above, key]
    if (schema instanceof z.ZodRecord) return nearMisses(child, schema.valueType, keys)
    if (!(schema instanceof z.ZodObject)) return []
    if (Object.hasOwn(schema.shape, key)) return nearMisses(child, schema.shape[key], keys)

    const suggestion = suggestionFor(key, Object.keys(schema.shape))
    return suggestion ? [{ keys, suggestion }] : []
  })
}
