import type {
  ConnectOptions,
  Provider,
  ProviderPlugin,
  TranslationRequest,
  Usage,
} from '../../runtime/contracts/index.js'
import { type ErrorReply, isRecord, listAt, numberAt, ProviderApi, quote, textAt, valueAt } from '../http/index.js'
import { accountOf } from './account.js'
import { conversationOf } from './common/conversation.js'
import { type Effort, effortsAfter, effortsToTry, mayRejectEffort } from './common/effort.js'
import { AMPLE_ROOM, OutputCap } from './common/output-cap.js'
import { REPLY_SCHEMA, type ReplyStrings, stringsIn, TRUNCATED, textOfParts, unusable } from './common/reply-strings.js'
import { type Fields, requestOptions, withOptions } from './common/request-options.js'
import { mayRejectSchema, RequestShape } from './common/request-shape.js'

/** One schema for all requests, since Anthropic limits how often it compiles a new one. */
const FORMAT = { type: 'json_schema', schema: REPLY_SCHEMA }
/** As in "max_tokens: 20000 > 8192, which is the maximum allowed". */
const MODEL_MAXIMUM = /max_tokens: \d+ > (\d+)/

interface Shape {
  structured: boolean
  highestCap: number
  efforts: readonly Effort[]
}

function plainerShape(shape: Shape, rejection: ErrorReply): Shape | undefined {
  const highestCap = Number(MODEL_MAXIMUM.exec(rejection.message)?.[1])
  if (highestCap < shape.highestCap) return { ...shape, highestCap }

  if (effortsAfter(shape.efforts, rejection) || mayRejectEffort(shape.efforts, rejection))
    return { ...shape, efforts: [] }

  return shape.structured && mayRejectSchema(rejection) ? { ...shape, structured: false } : undefined
}

/** The system message is the same for a whole locale. Anthropic caches it once it is long enough. */
function promptOf(request: TranslationRequest, structured: boolean): Fields {
  const messages = conversationOf(request, structured)
  const system = messages
    .filter(({ role }) => role === 'system')
    .map(({ content }) => ({ type: 'text', text: content, cache_control: { type: 'ephemeral' } }))

  return { ...(system.length > 0 && { system }), messages: messages.filter(({ role }) => role !== 'system') }
}

function outcomeOf(message: unknown, secret: string | undefined): ReplyStrings {
  switch (textAt(message, 'stop_reason')) {
    case 'max_tokens':
    case 'model_context_window_exceeded':
      return TRUNCATED
    case 'refusal':
      return unusable('refused', quote(textAt(message, 'stop_details', 'explanation') ?? 'refusal', secret))
    case 'schema_enforcement_failed':
      return unusable('malformed', 'the reply did not follow the schema')
    default:
      return stringsIn(textOfParts(listAt(message, 'content')))
  }
}

function usageOf(message: unknown): Usage | undefined {
  const usage = valueAt(message, 'usage')
  if (!isRecord(usage)) return undefined

  const count = (field: string): number => numberAt(usage, field) ?? 0
  const cachedTokens = count('cache_read_input_tokens')
  return {
    inputTokens: count('input_tokens') + count('cache_creation_input_tokens') + cachedTokens,
    outputTokens: count('output_tokens'),
    cachedTokens,
  }
}

function connect(connection: ConnectOptions): Provider {
  const { output_config: outputOptions, ...options } = requestOptions(connection, [
    'model',
    'messages',
    'system',
    'stream',
  ])
  const account = accountOf(connection)
  const api = new ProviderApi(account, connection.env)

  const caps = new OutputCap(Math.max(AMPLE_ROOM, numberAt(options, 'thinking', 'budget_tokens') ?? 0))
  const efforts = outputOptions === null ? [] : effortsToTry(['low'], { ...options, outputOptions })
  const shapes = new RequestShape<Shape>(
    { structured: outputOptions !== null, highestCap: Number.POSITIVE_INFINITY, efforts },
    plainerShape,
  )

  function bodyOf(
    request: TranslationRequest,
    cap: number,
    { structured, highestCap, efforts: [effort] }: Shape,
  ): Fields {
    // The user's `effort` lives in the same object as our format.
    const ours = { ...(structured && { format: FORMAT }), ...(effort && { effort }) }
    const output = withOptions(ours, isRecord(outputOptions) ? outputOptions : {})
    const fields = {
      model: connection.model,
      max_tokens: Math.min(cap, highestCap),
      ...promptOf(request, structured),
      ...(Object.keys(output).length > 0 && { output_config: output }),
    }
    return withOptions(fields, options)
  }

  return {
    ...api.connection,

    async translate(request, signal) {
      const cap = caps.for(request)
      const { json, limits } = await shapes.send((shape) =>
        api.postJson('/messages', bodyOf(request, cap, shape), signal),
      )
      const reply = { ...outcomeOf(json, account.secret), usage: usageOf(json), limits }

      caps.learn(cap, reply)
      return reply
    },
  }
}

export const anthropic: ProviderPlugin = { connect }
