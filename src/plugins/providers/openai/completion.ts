import { ProviderError, type Usage } from '../../../runtime/contracts/index.js'
import {
  addressCure,
  type ErrorReply,
  listAt,
  numberAt,
  type ProviderAddress,
  quote,
  textAt,
  valueAt,
} from '../../http/index.js'
import { type ReplyStrings, stringsIn, TRUNCATED, textOfParts, unusable } from '../common/reply-strings.js'

const CUT_SHORT = /^(length|model_length|max_tokens)$/i
/** With Gemini's own spellings, which its compatible endpoint may pass on. */
const REFUSED = /content_filter|safety|recitation|prohibited|blocklist|spii/i

/** Asking again string by string cannot help with another API's reply. */
export function assertCompletion(reply: Record<string, unknown>, account: ProviderAddress): void {
  const fields = Object.keys(reply)
  // A gateway may lose the whole of a reply, and a filter its choices.
  if (fields.length === 0 || fields.some((field) => ['choices', 'usage', 'object'].includes(field))) return

  throw new ProviderError('PROVIDER_CONFIG', `${account.name} answered with something other than a chat completion.`, {
    hint: addressCure(account),
  })
}

export function outcomeOf(completion: unknown, secret: string | undefined): ReplyStrings {
  const choice = valueAt(completion, 'choices', 0)
  const finish = textAt(choice, 'finish_reason') ?? ''
  const refusal = textAt(choice, 'message', 'refusal')

  if (refusal || REFUSED.test(finish)) return unusable('refused', quote(refusal || finish, secret))
  if (CUT_SHORT.test(finish)) return TRUNCATED
  if (finish === 'error') return unusable('malformed', 'the model failed part of the way through')

  return stringsIn(contentOf(valueAt(choice, 'message')))
}

/** Mistral may send a list of parts, with the reasoning in a part of its own. */
function contentOf(message: unknown): string {
  return textAt(message, 'content') ?? textOfParts(listAt(message, 'content'))
}

/** Some 400s are about this one text or reply. They must not stop the rest of the work. */
export function outcomeOfRejection({ status, said, message }: ErrorReply): ReplyStrings | undefined {
  if (status === 400 && said.includes('json_validate_failed')) {
    return unusable(/max completion tokens/i.test(said) ? 'truncated' : 'malformed', 'the reply is not valid JSON')
  }

  const isFiltered = (status === 400 || status === 403) && /content_filter|invalid_prompt|flagged_input/.test(said)
  return isFiltered ? unusable('refused', message) : undefined
}

export function usageOf(completion: unknown): Usage | undefined {
  const usage = valueAt(completion, 'usage')
  const inputTokens = numberAt(usage, 'prompt_tokens')
  if (inputTokens === undefined) return undefined

  // Gemini counts reasoning in the total alone, and bills it as output.
  const beyondInput = (numberAt(usage, 'total_tokens') ?? 0) - inputTokens
  return {
    inputTokens,
    outputTokens: Math.max(numberAt(usage, 'completion_tokens') ?? 0, beyondInput),
    cachedTokens: numberAt(usage, 'prompt_tokens_details', 'cached_tokens') ?? numberAt(usage, 'cached_tokens'),
  }
}
