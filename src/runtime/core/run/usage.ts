import { sum } from '../collections.js'
import type { Summary } from './run.js'

type Usage = Summary['usage']

export function totalUsage(all: readonly Usage[]): Usage {
  const total = (field: keyof Usage): number => sum(all, (own) => own[field] ?? 0)
  const ifAny = (field: keyof Usage): number | undefined =>
    all.some((own) => own[field] !== undefined) ? total(field) : undefined

  return {
    requests: total('requests'),
    strings: total('strings'),
    inputTokens: total('inputTokens'),
    outputTokens: total('outputTokens'),
    characters: ifAny('characters'),
    cost: ifAny('cost'),
  }
}
