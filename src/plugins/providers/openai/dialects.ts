import type { Effort } from '../common/effort.js'
import { AMPLE_ROOM } from '../common/output-cap.js'
import type { Fields } from '../common/request-options.js'

export const CAP_FIELDS = ['max_completion_tokens', 'max_tokens'] as const
export type CapField = (typeof CAP_FIELDS)[number]

/** How one OpenAI-compatible provider wants its output capped and its reasoning kept short. */
export interface ChatDialect {
  capField: CapField
  /** Tokens beyond the answer, for a model that may reason. */
  reasoningRoom: number
  /** Set where the rate limit counts the cap: on top of the input, or in its place if it is larger. */
  capCounts?: 'with input' | 'if larger'
  /** The efforts that the model may take, lowest first. */
  efforts: readonly Effort[]
  /** The fields that ask for an effort. */
  effortFields(effort: Effort): Fields
  /** Its schemas may have `minItems` and `maxItems`. */
  countsItems: boolean
  /** For a server whose own defaults do not suit translation. */
  sampling?: Fields
  /** It cuts a request down to its context without saying so. */
  cutsRequests?: boolean
}

/** Families that do not reason, unless the name goes on to say so. */
const PLAIN_MODEL = /(^|[/:-])(gpt-[34]|(meta-)?llama|gemma-?[23]|mi[sx]tral-(7b|8x|large-[23]|nemo))/i
const REASONING_VARIANT = /r1|think|reason|nemotron/i
/** Families that take nothing below `low`. Knowing them saves each run its first refusals. */
const ALWAYS_REASONS = /gpt-oss|gpt-6[\d.]*-astra|gpt-6\.\d-sol|gemini-(4|(flash|pro)-latest)|mistral-large/i

const USUAL: Omit<ChatDialect, 'countsItems'> = {
  capField: 'max_tokens',
  reasoningRoom: AMPLE_ROOM,
  efforts: ['none', 'minimal', 'low'],
  effortFields: (effort) => ({ reasoning_effort: effort }),
}

/**
 * OpenAI and Azure charge the whole cap to the minute's allowance, so any cap that a reasoning model could live with
 * would waste most of it. Groq charges it too, but its own default is too low and its smallest allowance is a few
 * thousand tokens.
 */
const DIALECTS = new Map<string, Partial<ChatDialect>>([
  ['openai', { capField: 'max_completion_tokens', reasoningRoom: Number.POSITIVE_INFINITY, capCounts: 'if larger' }],
  ['azure', { capField: 'max_completion_tokens', reasoningRoom: Number.POSITIVE_INFINITY, capCounts: 'with input' }],
  [
    'groq',
    { capField: 'max_completion_tokens', reasoningRoom: 2048, capCounts: 'with input', efforts: ['none', 'low'] },
  ],
  ['openrouter', { capField: 'max_completion_tokens' }],
  [
    'together',
    {
      efforts: ['none', 'low'],
      effortFields: (effort) => (effort === 'none' ? { reasoning: { enabled: false } } : USUAL.effortFields(effort)),
    },
  ],
  // Without these, Ollama's /v1 sets both to 1, whatever the model's own settings are.
  ['ollama', { efforts: ['none', 'low'], sampling: { temperature: 0.3, top_p: 0.9 }, cutsRequests: true }],
])

/** Azure and OpenAI's fine-tuned models rule out a count in the schema, and these others do not document one. */
const NO_ITEM_COUNT = /^(azure|groq|mistral|openrouter|together)\/|^openai\/ft:/

export function dialectOf(name: string, model: string): ChatDialect {
  const dialect = { ...USUAL, ...DIALECTS.get(name), countsItems: !NO_ITEM_COUNT.test(`${name}/${model}`) }
  if (PLAIN_MODEL.test(model) && !REASONING_VARIANT.test(model)) return { ...dialect, reasoningRoom: 0, efforts: [] }

  return ALWAYS_REASONS.test(model) ? { ...dialect, efforts: ['low'] } : dialect
}
