import type { Environment } from './clock.js'
import type { Span } from './format.js'
import type { ModelSpec, ModelStore } from './models.js'
import type { CountedCap, RateLimits } from './pacing.js'
import type { Placeholder } from './syntax.js'

/** A part of an item that must come back unchanged. */
export interface ProtectedSpan extends Span {
  /** What it starts with, if that is part of the message's syntax. */
  placeholder?: Placeholder
}

/** One string of a request. */
export interface RequestItem {
  text: string
  /** The variables, tags and URLs in `text`, in order, for engines that cannot follow instructions. */
  keep: readonly ProtectedSpan[]
  context?: string
  note?: string
  plural?: string
}

export interface ChatMessage {
  role: 'system' | 'user' | 'assistant'
  content: string
}

/** The same request twice: as chat messages for language models, and as items for translation engines. */
export interface TranslationRequest {
  sourceLocale: string
  locale: string
  /**
   * A system message first, and a user message with a JSON array last. Between them may stand a user message with hints,
   * and examples as earlier exchanges, in which the assistant replies with a JSON array.
   */
  messages: readonly ChatMessage[]
  items: readonly RequestItem[]
  /** Text in the source language that stands around the items. It is not to be translated. */
  background?: string
  /** An estimate of the reply's size, without any reasoning. */
  expectedOutputTokens: number
}

export interface Usage {
  /** All of the input, cached or not. */
  inputTokens: number
  outputTokens: number
  cachedTokens?: number
  /** For providers that bill by character. */
  characters?: number
}

/** What any call to a provider tells about its cost and the allowance left. */
export interface Metered {
  usage?: Usage
  limits?: RateLimits
}

/** A reply that holds no usable strings. The runtime asks again, then in smaller batches. */
export interface UnusableReply {
  reason: 'malformed' | 'truncated' | 'refused'
  detail?: string
}

/** The runtime checks the number of strings and each of them. */
export type TranslationReply = Metered & ({ strings: string[] } | { unusable: UnusableReply })

/** The `providers.<name>` settings of L10N.md. */
export interface ProviderSettings {
  rpm?: number
  tpm?: number
  concurrency?: number
  attempts?: number
  /** Seconds. */
  timeout?: number
  /** For a million tokens. */
  price?: { input: number; output: number }
  options?: Record<string, unknown>
  base_url?: string
}

export interface ConnectOptions {
  /** The part of `provider/name` before the first slash. */
  name: string
  /** The rest; empty for `pseudo`, `deepl` and `local`. */
  model: string
  settings: ProviderSettings
  env: Environment
  models: ModelStore
  /** Throws if data may not go there. Call it before asking for a key, which would not help. */
  assertAllowed?(endpoint: URL): void
}

export interface Provider {
  /** Where text is sent. Undefined for an embedded provider, which is also not paced. */
  endpoint?: URL
  /** The key in use. The runtime keeps only a one-way fingerprint of it. */
  secret?: string
  /** For pacing. Undefined when the rate limit counts the tokens that are used. */
  countedCap?(request: TranslationRequest): CountedCap | undefined
  /** Makes one attempt. Throws a `ProviderError`, or the signal's reason. */
  translate(request: TranslationRequest, signal: AbortSignal): Promise<TranslationReply>
  close?(): Promise<void>
}

export interface ProviderPlugin {
  /** Contacts nothing. Throws a `ProviderError` for a missing key or bad settings. */
  connect(options: ConnectOptions): Provider | Promise<Provider>
  /** The embedded models that `models list` and `models pull` know. */
  models?: readonly ModelSpec[]
}

export interface ProviderEntry {
  name: string
  /** A complete `model` setting, for messages and for `init`. A slash in it means that a model name is required. */
  example: string
  /** The variable that holds the key. It is kept from child processes and removed from their output. */
  keyVariable?: string
  /** Another name for it, which counts when the first is not set. */
  fallbackKeyVariable?: string
  /** Its text is for layout testing only, and a real model replaces it. */
  pseudo?: boolean
  /** It always gives the same answer, so a doubtful one is flagged without being asked for again. */
  deterministic?: boolean
  /** `init` chooses it when it finds no key. */
  keyless?: boolean
  /** For a model that knows few languages, their codes. Any other is refused before a run begins. */
  languages?: { from: readonly string[]; into: readonly string[] }
  /** Serves the names under `providers` that have a `base_url` and no plugin of their own. */
  custom?: boolean
  load(): Promise<ProviderPlugin>
}
