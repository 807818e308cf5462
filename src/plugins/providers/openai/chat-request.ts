// The body of a chat request, and what to give up in it when a server refuses it.
import type { TranslationRequest } from '../../../runtime/contracts/index.js'
import type { ErrorReply } from '../../http/index.js'
import { alternating, conversationOf } from '../common/conversation.js'
import { type Effort, effortsAfter, effortsToTry, mayRejectEffort } from '../common/effort.js'
import { answerCap } from '../common/output-cap.js'
import { countedReplySchema, REPLY_SCHEMA } from '../common/reply-strings.js'
import type { Fields } from '../common/request-options.js'
import { mayRejectSchema } from '../common/request-shape.js'
import { CAP_FIELDS, type CapField, type ChatDialect } from './dialects.js'

const BLAMES_COUNT = /m(in|ax)_?items|xgrammar|invalid (json )?schema|unsupported (keyword|field|feature)/i
const BLAMES_CAP = /max_(completion_|new_|output_?)?tokens|in the completion/i
const BLAMES_ROLES = /roles must alternate|system (role|message)s? (is |are )?not supported|developer instruction/i

export interface ChatShape {
  structured: boolean
  /** The schema fixes the number of strings. */
  counted: boolean
  /** Undefined leaves the cap to the server, or to the user's options. */
  capField: CapField | undefined
  /** The cap has room for reasoning. */
  roomy: boolean
  /** Messages in a row go as one, for chat templates that have no system role or need the roles to alternate. */
  merged: boolean
  /** The first is sent, and the rest are for a model that refuses it. */
  efforts: readonly Effort[]
}

export function firstShape({ capField, reasoningRoom, efforts, countsItems }: ChatDialect, options: Fields): ChatShape {
  const isCapped = Number.isFinite(reasoningRoom) && !CAP_FIELDS.some((field) => field in options)

  return {
    structured: !('response_format' in options),
    counted: countsItems,
    capField: isCapped ? capField : undefined,
    roomy: true,
    merged: false,
    efforts: effortsToTry(efforts, options),
  }
}

export function plainerShape(shape: ChatShape, rejection: ErrorReply): ChatShape | undefined {
  const { status, said, code } = rejection
  const blamesCap = BLAMES_CAP.test(said)
  // Groq sets the cap against the minute's allowance, and OpenRouter against the account's credit.
  const isUnaffordable = code === 'PROVIDER_QUOTA' ? blamesCap : code === 'PROVIDER_REQUEST_TOO_LARGE' && status === 413

  if (shape.capField && shape.roomy && isUnaffordable) return { ...shape, roomy: false }
  // The field is unknown, or its value is more than the model or its context holds.
  if (shape.capField && blamesCap && (status === 400 || status === 422)) return { ...shape, capField: undefined }
  if (!shape.merged && BLAMES_ROLES.test(said)) return { ...shape, merged: true }
  if (shape.structured && shape.counted && BLAMES_COUNT.test(said)) return { ...shape, counted: false }

  const efforts = effortsAfter(shape.efforts, rejection)
  if (efforts) return { ...shape, efforts }
  if (mayRejectEffort(shape.efforts, rejection)) return { ...shape, efforts: [] }

  return shape.structured && mayRejectSchema(rejection) ? { ...shape, structured: false } : undefined
}

export function chatFields(request: TranslationRequest, cap: number, shape: ChatShape, dialect: ChatDialect): Fields {
  const messages = conversationOf(request, shape.structured)
  const [effort] = shape.efforts
  const schema = shape.counted ? countedReplySchema(request.items.length) : REPLY_SCHEMA

  return {
    messages: shape.merged ? alternating(messages) : messages,
    ...(shape.structured && {
      response_format: { type: 'json_schema', json_schema: { name: 't', strict: true, schema } },
    }),
    ...(shape.capField && { [shape.capField]: shape.roomy ? cap : answerCap(request) }),
    ...(effort && dialect.effortFields(effort)),
    ...dialect.sampling,
  }
}
