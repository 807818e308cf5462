// Turns a provider's refusals and failed connections into `ProviderError`s that name the cure.
import { ProviderError, type ProviderErrorCode, type RateLimits } from '../../runtime/contracts/index.js'
import { PROXY_CURE } from '../../runtime/contracts/routes.js'
import { type HttpError, type HttpReply, headerOf } from './client.js'
import { asText, isRecord, listAt, parseJson, textAt, valueAt } from './json.js'
import { waitHintOf } from './rate-limits.js'

const LONGEST_QUOTE = 400
/** A shorter key, such as the "x" that a local server accepts, would blot out parts of ordinary words. */
const SHORTEST_KEY = 6
/** OpenAI echoes a key's two ends around asterisks. */
const MASKED_KEY = /[\w-]*\*{3,}[\w-]*/g

const OUT_OF_CREDIT =
  /insufficient_quota|credit.balance|spend_limit|usage_limit_exceeded|billing_(hard_limit|not_active)|API usage limits|key limit exceeded|credits are depleted|spending cap/i
const DAILY_LIMIT = /free-models-per-day/
/** OpenAI's and Groq's daily allowances refill bit by bit, so a short wait is worth sitting through. */
const REFILLING_DAILY_LIMIT = /(requests|tokens|audio) per day/i
const LONGEST_REFILL_MS = 60_000
/** LM Studio says so inside a 200. */
const UNKNOWN_PATH = /unexpected endpoint or method/i
/** As a 429, it means that this one request is more than a whole minute's allowance. */
const TOO_LARGE = /request.too.large/i
const BEYOND_CONTEXT =
  /context.(length|size|window)|(prompt|input) is too long|too large for model|input token count|reduce the length|max_new_tokens/i
const BAD_KEY = /API.key.(not valid|invalid|expired)|invalid.api.key/i
const POLICY = /policy|moderation|flagged|content_filter|unsupported_country|location is not supported|terms of/i
const UNKNOWN_MODEL =
  /model_not_(found|available)|DeploymentNotFound|(invalid|unknown|not a valid) model|decommissioned|model.{0,80} (deprecated|shut down|retired|no longer available)/i
const WEB_PAGE = /^\s*</

/** Who was called, for messages. */
export interface Callee {
  /** As under `providers` in L10N.md. */
  name: string
  model: string
  /** Where the user names the model, if not in `model`. */
  modelSetting?: string
  /** A complete setting that is known to work. */
  suggestedModel?: string
  /** The base URL. */
  endpoint: URL
  secret?: string
  keyVariable?: string
  /** Where the user sets the base URL. */
  urlSetting: string
  /** Cures that are particular to this provider. */
  hints?: { unreachable?: string; notFound?: string; badRequest?: string }
}

/** A `ProviderError` that came as a reply, which a plugin may know how to work around. */
export class ErrorReply extends ProviderError {
  status = 0
  /** The reply's body, without the key. */
  said = ''
}

/** A server's words, fit to show: on one line, short, and without the key. */
export function quote(text: string, secret: string | undefined): string {
  const line = withoutKey(text, secret)
    .slice(0, 4 * LONGEST_QUOTE)
    .replace(MASKED_KEY, '[secret]')
    .replace(/[\s\p{Cc}]+/gu, ' ')
    .trim()

  return line.length > LONGEST_QUOTE ? `${line.slice(0, LONGEST_QUOTE)}…` : line
}

function withoutKey(text: string, secret: string | undefined): string {
  if (!secret || secret.length < SHORTEST_KEY) return text

  const spellings = [secret, encodeURIComponent(secret), secret.replaceAll('/', '\\/')]
  return spellings.reduce((clean, spelling) => clean.replaceAll(spelling, '[secret]'), text)
}

export function connectionFailure(error: HttpError, callee: Callee): ProviderError {
  const message = `${callee.name}: ${quote(error.message, callee.secret)}`

  switch (error.kind) {
    case 'timeout':
      return new ProviderError('PROVIDER_UNAVAILABLE', message, {
        hint: `For a slow model, raise \`providers.${callee.name}.timeout\` in L10N.md.`,
      })
    case 'certificate':
      return new ProviderError('PROVIDER_CONFIG', message, {
        hint: `Check ${callee.urlSetting}. To trust a private authority, name its certificate in NODE_EXTRA_CA_CERTS.`,
      })
    case 'proxy':
      return new ProviderError('PROVIDER_CONFIG', message, { hint: PROXY_CURE })
    default:
      return new ProviderError('PROVIDER_UNAVAILABLE', message, {
        hint: callee.hints?.unreachable ?? `Check the network, HTTPS_PROXY and ${callee.urlSetting}.`,
      })
  }
}

export function addressCure(callee: Callee): string {
  return `Set ${callee.urlSetting} to the address of the API itself.${missingVersion(callee)}`
}

function notFoundCure(callee: Callee): string {
  const { name, model, modelSetting = 'model', suggestedModel, urlSetting } = callee
  const address = `${urlSetting}.${missingVersion(callee)}`
  if (!model) return `Check ${address}`

  const example = suggestedModel && suggestedModel !== `${name}/${model}` ? `, such as ${suggestedModel}` : ''
  return [
    `"${model}" may be shut down, misspelt or closed to this account.`,
    `Set another \`${modelSetting}\` in L10N.md${example}, or check ${address}`,
  ].join(' ')
}

function missingVersion({ endpoint }: Callee): string {
  return endpoint.pathname === '/' ? ' On most servers that address ends in /v1.' : ''
}

/** `answer` stands for the status in the message. */
export function rejectionOf(
  reply: HttpReply,
  callee: Callee,
  limits?: RateLimits,
  answer = `${reply.status}`,
): ErrorReply {
  const error = errorIn(parseJson(reply.text))
  const said = withoutKey(reply.text, callee.secret)
  const waitMs = waitHintOf(reply.headers, error)
  const [code, hint] = diagnose({ ...reply, text: said }, error, waitMs, callee)

  const words = quote(wordsOf(error, reply), callee.secret)
  const message = `${callee.name} answered ${answer}${words ? `: ${words}` : '.'}`
  return Object.assign(new ErrorReply(code, message, { hint, waitMs, limits }), { status: reply.status, said })
}

/** Gemini wraps its error in an array; Mistral and DeepL do not wrap theirs at all. */
function errorIn(body: unknown): unknown {
  const outer = Array.isArray(body) ? body[0] : body
  return valueAt(outer, 'error') ?? outer
}

function wordsOf(error: unknown, { text, headers }: HttpReply): string {
  const location = headerOf(headers, 'location')
  if (location) return `moved to ${location}`
  if (typeof error === 'string') return error
  if (!isRecord(error)) return WEB_PAGE.test(text) ? (/<title>([^<]*)/i.exec(text)?.[1] ?? '') : text

  const parts = [error.message, error.detail, valueAt(error, 'metadata', 'raw')].filter(Boolean)
  return parts.map(asText).join(' ') || text
}

function isDailyLimit(text: string, error: unknown, waitMs = Number.POSITIVE_INFINITY): boolean {
  if (REFILLING_DAILY_LIMIT.test(text)) return waitMs > LONGEST_REFILL_MS

  const violations = listAt(error, 'details').flatMap((detail) => listAt(detail, 'violations'))
  return DAILY_LIMIT.test(text) || violations.some((violation) => textAt(violation, 'quotaId')?.includes('PerDay'))
}

function diagnose(
  { status, headers, text }: HttpReply,
  error: unknown,
  waitMs: number | undefined,
  callee: Callee,
): [ProviderErrorCode, string] {
  const { name, keyVariable } = callee
  const isClientError = status >= 400 && status < 500
  const shouldRetry = headerOf(headers, 'x-should-retry')
  // OpenRouter's 402 with a wait means that requests in flight have reserved the credit.
  const isCreditHeld = status === 402 && headers['retry-after'] !== undefined

  if (status === 429 && isDailyLimit(text, error, waitMs)) {
    return ['PROVIDER_QUOTA', `The daily allowance at ${name} is spent. Run again when it renews, or raise the plan.`]
  }
  if (!isCreditHeld && (status === 402 || status === 456 || (isClientError && OUT_OF_CREDIT.test(text)))) {
    return ['PROVIDER_QUOTA', `Add credit or raise the spending limit at ${name}, then run again.`]
  }
  if (status === 413 || (isClientError && (TOO_LARGE.test(text) || (status !== 429 && BEYOND_CONTEXT.test(text))))) {
    return ['PROVIDER_REQUEST_TOO_LARGE', 'Shorten the text or the guidance, or use a model with higher limits.']
  }
  if (status === 429 || isCreditHeld) {
    return ['PROVIDER_RATE_LIMITED', `To stay within the limit, set \`providers.${name}.rpm\` or \`tpm\` in L10N.md.`]
  }
  if (UNKNOWN_PATH.test(text)) return ['PROVIDER_CONFIG', addressCure(callee)]
  if (status === 408 || status === 409 || status >= 500 || shouldRetry === 'true') {
    return ['PROVIDER_UNAVAILABLE', "The fault is on the provider's side, and usually passes."]
  }
  if (status === 404 || status === 410 || UNKNOWN_MODEL.test(text)) {
    return ['PROVIDER_CONFIG', callee.hints?.notFound ?? notFoundCure(callee)]
  }
  // An API refuses in JSON. A page comes from something on the way to it.
  if (status === 403 && WEB_PAGE.test(text)) {
    return ['PROVIDER_CONFIG', `A proxy or a firewall may have refused the request. ${PROXY_CURE}`]
  }
  if (status === 451 || ((status === 400 || status === 403) && POLICY.test(text))) {
    return ['PROVIDER_POLICY', `Check the account's standing and region at ${name}, or use another provider.`]
  }
  if (status === 401 || status === 403 || BAD_KEY.test(text)) {
    const cure = keyVariable ? `Set ${keyVariable} to a valid key for ${name}.` : undefined
    return ['PROVIDER_AUTH', cure ?? 'For a server that needs a key, give it a name of its own under `providers`.']
  }
  if (status < 400) return ['PROVIDER_CONFIG', addressCure(callee)]

  const cure = `Check \`${callee.modelSetting ?? 'model'}\` and \`providers.${name}.options\` in L10N.md.`
  return ['PROVIDER_CONFIG', callee.hints?.badRequest ?? cure]
}
