// Any server with OpenAI's `/chat/completions`: the presets, and the user's own.
import type { ConnectOptions, Provider, ProviderPlugin, TranslationReply } from '../../../runtime/contracts/index.js'
import { ErrorReply, numberAt, ProviderApi } from '../../http/index.js'
import { accountOf } from '../account.js'
import { OutputCap } from '../common/output-cap.js'
import { type Fields, requestOptions, withOptions } from '../common/request-options.js'
import { RequestShape } from '../common/request-shape.js'
import { chatFields, firstShape, plainerShape } from './chat-request.js'
import { assertCompletion, outcomeOf, outcomeOfRejection, usageOf } from './completion.js'
import { assertReadWhole } from './cut-requests.js'
import { CAP_FIELDS, dialectOf } from './dialects.js'

function connect(connection: ConnectOptions): Provider {
  const { name, model, env } = connection
  const options = requestOptions(connection, ['model', 'messages', 'stream'])
  const account = accountOf(connection)
  const api = new ProviderApi(account, env)

  const dialect = dialectOf(name, model)
  const caps = new OutputCap(dialect.reasoningRoom)
  const shapes = new RequestShape(firstShape(dialect, options), plainerShape)

  async function complete(fields: Fields, signal: AbortSignal): Promise<TranslationReply> {
    try {
      const body = withOptions({ model, ...fields }, options)
      const { json, limits } = await api.postJson('/chat/completions', body, signal)
      assertCompletion(json, account)
      return { usage: usageOf(json), limits, ...outcomeOf(json, account.secret) }
    } catch (error) {
      const outcome = error instanceof ErrorReply && outcomeOfRejection(error)
      if (!outcome) throw error
      return { ...outcome, limits: error.limits }
    }
  }

  return {
    ...api.connection,

    countedCap(request) {
      if (!dialect.capCounts) return undefined

      const body = withOptions(chatFields(request, caps.for(request), shapes.working, dialect), options)
      const tokens = CAP_FIELDS.map((field) => numberAt(body, field)).find(Boolean)
      return tokens ? { tokens, addsToInput: dialect.capCounts === 'with input' } : undefined
    },

    async translate(request, signal) {
      const cap = caps.for(request)
      const reply = await shapes.send((shape) => complete(chatFields(request, cap, shape, dialect), signal))
      if (dialect.cutsRequests) assertReadWhole(request, reply.usage)

      caps.learn(cap, reply)
      return reply
    },
  }
}

export const openaiCompatible: ProviderPlugin = { connect }
