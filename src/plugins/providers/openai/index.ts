// Any server with OpenAI's `/chat/completions`: the presets, and the user's own.
import type {
  ConnectOptions,
  Provider,
  ProviderPlugin,
  TranslationReply,
  TranslationRequest,
} from '../../../runtime/contracts/index.js'
import { ProviderApi, Rejection } from '../../http/index.js'
import { accountOf } from '../account.js'
import { OutputCap } from '../shared/output-cap.js'
import { REPLY_SCHEMA } from '../shared/reply-strings.js'
import { requestOptions, withOptions } from '../shared/request-options.js'
import { mayRejectSchema, RequestShape } from '../shared/request-shape.js'
import { outcomeOf, outcomeOfRejection, usageOf } from './completion.js'
import { CAP_FIELDS, type CapField, dialectOf } from './dialects.js'

const RESPONSE_FORMAT = { type: 'json_schema', json_schema: { name: 't', strict: true, schema: REPLY_SCHEMA } }

interface Shape {
  structured: boolean
  /** Undefined leaves the cap to the server. */
  capField: CapField | undefined
}

function plainer(shape: Shape, rejection: Rejection): Shape | undefined {
  const { status, said, code } = rejection
  // The field may be unknown, or its value more than the model, its context or the account's credit allows.
  const blamesCap =
    ([400, 402, 422].includes(status) && /max_(completion_|new_|output_?)?tokens|in the completion/i.test(said)) ||
    (code === 'PROVIDER_REQUEST_TOO_LARGE' && (status === 413 || status === 429))

  if (shape.capField && blamesCap && !rejection.retryable) return { ...shape, capField: undefined }
  return shape.structured && mayRejectSchema(rejection) ? { ...shape, structured: false } : undefined
}

function connect(connection: ConnectOptions): Provider {
  const { name, model, env } = connection
  const options = requestOptions(connection, ['model', 'messages', 'stream'])
  const account = accountOf(connection)
  const api = new ProviderApi(account, env)

  const dialect = dialectOf(name, model)
  const caps = new OutputCap(dialect.reasoningRoom)
  const hasOwnCap = CAP_FIELDS.some((field) => field in options)
  const shapes = new RequestShape<Shape>(
    {
      structured: !('response_format' in options),
      capField: hasOwnCap || !Number.isFinite(dialect.reasoningRoom) ? undefined : dialect.capField,
    },
    plainer,
  )

  async function ask(
    request: TranslationRequest,
    cap: number,
    shape: Shape,
    signal: AbortSignal,
  ): Promise<TranslationReply> {
    const fields = {
      model,
      messages: request.messages,
      ...(shape.structured && { response_format: RESPONSE_FORMAT }),
      ...(shape.capField && { [shape.capField]: cap }),
    }

    try {
      const { json, limits } = await api.postJson('/chat/completions', withOptions(fields, options), signal)
      return { ...outcomeOf(json, account.secret), usage: usageOf(json), limits }
    } catch (error) {
      const outcome = error instanceof Rejection && outcomeOfRejection(error)
      if (!outcome) throw error
      return { ...outcome, limits: error.limits }
    }
  }

  return {
    endpoint: account.endpoint,
    secret: account.secret,
    close: () => api.close(),

    async translate(request, signal) {
      const cap = caps.for(request)
      const reply = await shapes.send((shape) => ask(request, cap, shape, signal))

      if ('unusable' in reply && reply.unusable.reason === 'truncated') caps.widenBeyond(cap)
      return reply
    },
  }
}

export const openaiCompatible: ProviderPlugin = { connect }
