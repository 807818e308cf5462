// Limits that are known, from a reply's headers or from the user's settings.
import type { PacerOptions, RateLimits, Usage } from '../../runtime/contracts/index.js'
import {
  type Amounts,
  LONG_AGO,
  MINUTE_MS,
  type PacingRecord,
  type SendSlot,
  STATED_MEASURES,
  type StatedMeasure,
  slotAfter,
  type Ticket,
  type TokenEstimate,
  type TokenKind,
} from './record.js'

export type Configured = PacerOptions['configured']

/** Requests do not arrive as evenly as they leave. */
const SHARE_OF_LIMIT = 0.98
/** Others may be spending what remains. */
const SHARE_OF_REMAINING = 0.8
const USAGE_MEMORY = 0.97
/** One absurd count must not slow every later run. Long reasoning stays well within this. */
const WIDEST_MISS = 500
const TOKEN_KINDS = ['inputTokens', 'outputTokens'] as const

export function costOf(record: PacingRecord, estimate: TokenEstimate): Amounts {
  const corrected = (kind: TokenKind): number => {
    const { estimated, real } = record.usage[kind]
    return estimated > 0 ? (estimate[kind] * real) / estimated : estimate[kind]
  }
  const inputTokens = corrected('inputTokens')
  const outputTokens = corrected('outputTokens')
  const size = Math.max(1, counted(estimate))

  return { requests: 1, size, tokens: counted({ ...estimate, inputTokens, outputTokens }), inputTokens, outputTokens }
}

/** What the provider takes from the minute's tokens. */
function counted({ inputTokens, outputTokens, cap }: TokenEstimate): number {
  if (!cap) return inputTokens + outputTokens
  return cap.addsToInput ? inputTokens + cap.tokens : Math.max(inputTokens, cap.tokens)
}

export function noteUsage(record: PacingRecord, estimate: TokenEstimate, usage: Usage): void {
  for (const kind of TOKEN_KINDS) {
    if (!(usage[kind] > 0 && estimate[kind] > 0)) continue

    const { estimated, real } = record.usage[kind]
    record.usage[kind] = {
      estimated: estimated * USAGE_MEMORY + estimate[kind],
      real: real * USAGE_MEMORY + Math.min(usage[kind], WIDEST_MISS * estimate[kind]),
    }
  }
}

export function noteLimits(record: PacingRecord, ticket: Ticket, limits: RateLimits = {}): void {
  for (const measure of STATED_MEASURES) {
    const { perMinute = 0, remaining = 0 } = limits[measure] ?? {}
    const known = record.stated[measure]

    if (!(perMinute > 0)) {
      if (known && record.time - known.seenAt > MINUTE_MS) delete record.stated[measure]
      continue
    }
    if (known && known.seenAt > ticket.at) continue

    if (isNews(known?.perMinute, perMinute)) {
      record.statedChangedAt = record.time
      // The guess stood in for this.
      record.guess = undefined
    }
    const roomUntil = ticket.sent[measure] + remaining * SHARE_OF_REMAINING
    record.stated[measure] = { perMinute, seenAt: ticket.at, roomUntil }
  }
}

/** Some providers move their limit a little with every reply. */
function isNews(known: number | undefined, stated: number): boolean {
  return known === undefined || Math.abs(stated / known - 1) > 0.1
}

interface Lane {
  measure: StatedMeasure
  spacingMs: number
  /** The provider has room for the request without any spacing. */
  hasRoom: boolean
}

function lanesFor(record: PacingRecord, configured: Configured, cost: Amounts): Lane[] {
  const settings: Partial<Record<StatedMeasure, number>> = { requests: configured.rpm, tokens: configured.tpm }
  const mayHurry = !record.evenOnly && record.time - record.rejectedAt >= MINUTE_MS

  return STATED_MEASURES.flatMap((measure) => {
    const stated = record.stated[measure]
    const perMinute = Math.min(settings[measure] ?? Infinity, stated?.perMinute ?? Infinity)
    if (perMinute === Infinity) return []

    const hasRoom =
      mayHurry &&
      settings[measure] === undefined &&
      stated !== undefined &&
      record.sent[measure] + cost[measure] <= stated.roomUntil
    return [{ measure, spacingMs: (cost[measure] * MINUTE_MS) / (perMinute * SHARE_OF_LIMIT), hasRoom }]
  })
}

export function statedSlot(record: PacingRecord, configured: Configured, cost: Amounts): SendSlot {
  const slot: SendSlot = { at: LONG_AGO, spacingMs: 0 }

  for (const { measure, spacingMs, hasRoom } of lanesFor(record, configured, cost)) {
    if (hasRoom) continue

    const at = record.nextAt[measure] ?? LONG_AGO
    if (at > slot.at) Object.assign(slot, { at, limit: measure === 'requests' ? 'requests' : 'tokens' })
    slot.spacingMs = Math.max(slot.spacingMs, spacingMs)
  }
  return slot
}

export function takeStatedSlot(record: PacingRecord, configured: Configured, cost: Amounts): void {
  for (const { measure, spacingMs } of lanesFor(record, configured, cost)) {
    const slot = record.nextAt[measure] ?? LONG_AGO
    if (slot > record.time) record.hurriedAt = record.time
    record.nextAt[measure] = slotAfter(slot, record.time, spacingMs)
  }
}

/** A rejected request may count as a request, but its tokens were not spent. */
export function freeTokenSlots(record: PacingRecord): void {
  record.nextAt = { requests: record.nextAt.requests }
}
