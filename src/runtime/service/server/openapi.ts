import * as z from 'zod'
import type { Operation } from '../../core/operation.js'
import { problemSchema } from '../../core/problems.js'
import { startTranscription } from '../../speech/transcription/operations/jobs.js'
import { LARGEST_UPLOAD, uploadInput } from '../../speech/transcription/operations/upload.js'
import { audioInput } from './audio.js'
import { jsonSchemaOf } from './operations.js'

export const UPLOAD_ROUTE = '/api/jobs/upload'

export function routeOf({ name }: Operation): string {
  return `/api/${name.replaceAll('.', '/')}`
}

export function openApiDocument(operations: readonly Operation[], version: string): object {
  const paths = operations.map((operation) => {
    const common = {
      tags: [operation.name.split('.')[0]],
      summary: operation.description,
      responses: responses('application/json', jsonSchemaOf(operation.result, 'output')),
    }
    const post = {
      ...common,
      operationId: operation.name,
      requestBody: { content: { 'application/json': { schema: jsonSchemaOf(operation.input, 'input') } } },
    }
    const get = { ...common, operationId: `${operation.name}.get`, parameters: parametersOf(operation.input) }

    return [routeOf(operation), operation.writes ? { post } : { get, post }]
  })

  return {
    openapi: '3.1.0',
    info: { title: 'Dragoman', version },
    security: [{ token: [] }],
    components: {
      securitySchemes: { token: { type: 'http', scheme: 'bearer' } },
      schemas: { Failure: jsonSchemaOf(z.object({ error: problemSchema }), 'output') },
    },
    paths: {
      ...Object.fromEntries(paths),
      '/api/sign-in': {
        post: {
          operationId: 'signIn',
          summary: "Trades the token for a browser's key, which stands in for it on every other route for a week",
          responses: responses('application/json', jsonSchemaOf(z.object({ key: z.string() }), 'output')),
        },
      },
      [UPLOAD_ROUTE]: {
        post: {
          operationId: 'jobs.upload',
          tags: ['jobs'],
          summary: `Queues the transcription of the audio or video file in the body, of up to ${LARGEST_UPLOAD / 1e9} GB`,
          parameters: parametersOf(uploadInput),
          requestBody: { content: { 'application/octet-stream': { schema: { type: 'string', format: 'binary' } } } },
          responses: responses('application/json', jsonSchemaOf(startTranscription.result, 'output')),
        },
      },
      '/api/events': {
        get: {
          operationId: 'events',
          summary:
            "Server-sent events: `automation` when a session's state changes, and `commit` when anything may have",
          responses: responses('text/event-stream', { type: 'string' }),
        },
      },
      '/api/audio': {
        get: {
          operationId: 'audio',
          summary: 'The chunk of a recording that holds a moment. The headers X-Start-Ms and X-End-Ms place it',
          parameters: parametersOf(audioInput),
          responses: responses('audio/wav', { type: 'string', format: 'binary' }),
        },
      },
    },
  }
}

function responses(type: string, schema: object): object {
  return {
    200: { description: 'Done', content: { [type]: { schema } } },
    default: {
      description: 'Refused or failed',
      content: { 'application/json': { schema: { $ref: '#/components/schemas/Failure' } } },
    },
  }
}

function parametersOf(input: z.ZodObject): object[] {
  const { properties = {}, required = [] } = jsonSchemaOf(input, 'input')
  return Object.entries(properties).map(([name, schema]) => ({
    name,
    in: 'query',
    required: required.includes(name),
    schema,
  }))
}

/** Reads a query string as the types that the input's schema names. What does not fit is left for the schema to refuse. */
export function queryReader(input: z.ZodObject): (query: Record<string, string[]>) => object {
  const { properties = {} } = jsonSchemaOf(input, 'input')

  const typed = (name: string, values: string[]): unknown => {
    const { type } = (Object.hasOwn(properties, name) ? properties[name] : {}) as { type?: string }
    const [value = ''] = values

    if (type === 'array') return values
    if (type === 'boolean' && /^(true|false)$/.test(value)) return value === 'true'
    return (type === 'integer' || type === 'number') && value !== '' ? Number(value) : value
  }
  return (query) => Object.fromEntries(Object.entries(query).map(([name, values]) => [name, typed(name, values)]))
}
