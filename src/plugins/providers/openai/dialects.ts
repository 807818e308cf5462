import { AMPLE_ROOM } from '../common/output-cap.js'

export const CAP_FIELDS = ['max_completion_tokens', 'max_tokens'] as const
export type CapField = (typeof CAP_FIELDS)[number]

/** How one OpenAI-compatible provider wants its output capped. */
export interface ChatDialect {
  capField: CapField
  /** Tokens beyond the answer, for a model that may reason. */
  reasoningRoom: number
  /** Set where the rate limit counts the cap: on top of the input, or in its place if it is larger. */
  capCounts?: 'with input' | 'if larger'
}

/** Families that do not reason, unless the name goes on to say so. */
const PLAIN_MODEL = /(^|[/:-])(gpt-[34]|(meta-)?llama|gemma-?[23]|mi[sx]tral-(7b|8x|large|nemo))/i
const REASONING_VARIANT = /r1|think|reason|nemotron/i

/**
 * OpenAI and Azure charge the whole cap to the minute's allowance, so any cap that a reasoning model could live with
 * would waste most of it. Groq charges it too, but its own default is too low and its smallest allowance is a few
 * thousand tokens.
 */
const DIALECTS = new Map<string, ChatDialect>([
  ['openai', { capField: 'max_completion_tokens', reasoningRoom: Number.POSITIVE_INFINITY, capCounts: 'if larger' }],
  ['azure', { capField: 'max_completion_tokens', reasoningRoom: Number.POSITIVE_INFINITY, capCounts: 'with input' }],
  ['groq', { capField: 'max_completion_tokens', reasoningRoom: 2048, capCounts: 'with input' }],
  ['openrouter', { capField: 'max_completion_tokens', reasoningRoom: AMPLE_ROOM }],
])

export function dialectOf(name: string, model: string): ChatDialect {
  const dialect = DIALECTS.get(name) ?? { capField: 'max_tokens', reasoningRoom: AMPLE_ROOM }
  return PLAIN_MODEL.test(model) && !REASONING_VARIANT.test(model) ? { ...dialect, reasoningRoom: 0 } : dialect
}
