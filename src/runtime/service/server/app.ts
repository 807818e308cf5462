// The HTTP API and the files of the web page.

import { readFileSync } from 'node:fs'
import { basename } from 'node:path'
import { type Context, Hono, type MiddlewareHandler, type Next } from 'hono'
import { bodyLimit } from 'hono/body-limit'
import { secureHeaders } from 'hono/secure-headers'
import type { ContentfulStatusCode } from 'hono/utils/http-status'
import { ExitCode, UsageError } from '../../contracts/index.js'
import { parseInput } from '../../core/operation.js'
import { packagePath } from '../../core/package-path.js'
import { explain } from '../../core/problems.js'
import { redactedProblem } from '../../core/redacted-problem.js'
import type { Workspace } from '../../core/workspace.js'
import { importUnits } from '../../runs/exchange/operations.js'
import type { TranslationController } from '../../speech/tracks/controller/index.js'
import { sameOriginOnly, tokenRequired } from './access.js'
import { audioInput, clipAt } from './audio.js'
import { isBrowserKey, issueBrowserKey } from './browser-keys.js'
import { streamEvents } from './events.js'
import { openApiDocument, queryReader, routeOf, UPLOAD_ROUTE } from './openapi.js'
import { performRemotely, servedOperations } from './operations.js'
import type { UnderWay } from './under-way.js'
import { receiveUpload } from './upload.js'

export interface AppOptions {
  token: string
  version: string
  controller: TranslationController
  underWay: UnderWay
}

const LARGEST_BODY = 4 * 1024 * 1024
/** A translator's file comes in one piece. */
const LARGEST_IMPORT = 64 * 1024 * 1024

/** They hold no data, so they need no token. */
const PAGE_FILES = {
  '/': ['index.html', 'text/html; charset=utf-8'],
  '/app.js': ['app.js', 'text/javascript; charset=utf-8'],
  '/app.css': ['app.css', 'text/css; charset=utf-8'],
  '/icon.svg': ['icon.svg', 'image/svg+xml'],
} as const

const STATUS_BY_CODE: [RegExp, ContentfulStatusCode][] = [
  [/^TOKEN_REQUIRED$/, 401],
  [/^(HOST_REFUSED|ORIGIN_REFUSED|PATH_OUTSIDE_PROJECT|LOCAL_ONLY)$/, 403],
  [/_NOT_FOUND$/, 404],
  [/^BODY_TOO_LARGE$/, 413],
  [/^INTERRUPTED$/, 503],
]

export function createApp(workspace: Workspace, { token, version, controller, underWay }: AppOptions): Hono {
  const app = new Hono()
  const contentSecurityPolicy = {
    defaultSrc: ["'self'"],
    mediaSrc: ['blob:'],
    baseUri: ["'none'"],
    formAction: ["'none'"],
    frameAncestors: ["'none'"],
  }

  app.use(secureHeaders({ contentSecurityPolicy, strictTransportSecurity: false }), sameOriginOnly, (context, next) => {
    context.header('cache-control', 'no-store')
    return next()
  })
  // It takes the token alone, so that a browser's key cannot renew itself.
  app.post('/api/sign-in', tokenRequired(token), (context) => context.json({ key: issueBrowserKey(workspace) }))
  app.use(
    '/api/*',
    tokenRequired(token, (given) => isBrowserKey(workspace, given)),
    limitBody,
  )

  for (const [route, [file, type]] of Object.entries(PAGE_FILES)) {
    app.get(route, (context) =>
      context.body(readFileSync(packagePath('dist', 'web', file), 'utf8'), 200, { 'content-type': type }),
    )
  }

  for (const operation of servedOperations) {
    const answer = async (context: Context, input: unknown): Promise<Response> =>
      context.json((await underWay.track(performRemotely(workspace, operation, input))) as object)
    const readQuery = operation.writes ? undefined : queryReader(operation.input)

    app.post(routeOf(operation), async (context) => answer(context, await readBody(context)))
    if (readQuery) app.get(routeOf(operation), (context) => answer(context, readQuery(context.req.queries())))
  }

  app.post(UPLOAD_ROUTE, async (context) => context.json(await underWay.track(receiveUpload(workspace, context.req))))

  const readAudioQuery = queryReader(audioInput)
  app.get('/api/audio', async (context) => {
    const { wav, startMs, endMs } = await underWay.track(
      clipAt(workspace, parseInput({ input: audioInput }, readAudioQuery(context.req.queries()))),
    )
    return context.body(new Uint8Array(wav), 200, {
      'content-type': 'audio/wav',
      'x-start-ms': `${startMs}`,
      'x-end-ms': `${endMs}`,
    })
  })

  app.get('/api/events', (context) =>
    streamEvents(context, workspace, controller, { project: basename(workspace.root), version }),
  )

  let description: object | undefined
  app.get('/api/openapi.json', (context) => {
    description ??= openApiDocument(servedOperations, version)
    return context.json(description)
  })

  app.notFound(({ req }) => {
    throw new UsageError('ROUTE_NOT_FOUND', `There is no ${req.method} ${req.path}.`, {
      hint: '/api/openapi.json lists the routes.',
    })
  })
  app.onError((error, context) => {
    const problem = redactedProblem(workspace, error)
    if (!explain(error)) workspace.reporter.warn(`${context.req.path} failed: ${problem.message}`)
    return context.json({ error: problem }, statusOf(error))
  })
  return app
}

function limitBody(context: Context, next: Next): ReturnType<MiddlewareHandler> {
  // This would hold a body of unknown length in memory. An upload counts its own bytes.
  if (context.req.path === UPLOAD_ROUTE) return next()

  const maxSize = context.req.path === routeOf(importUnits) ? LARGEST_IMPORT : LARGEST_BODY
  return bodyLimit({ maxSize, onError: () => refuseLargeBody(maxSize) })(context, next)
}

function refuseLargeBody(maxSize: number): never {
  throw new UsageError('BODY_TOO_LARGE', `A request may hold ${maxSize / 2 ** 20} MB at most.`, {
    hint: 'Send it in parts.',
  })
}

async function readBody(context: Context): Promise<unknown> {
  const text = await context.req.text()

  try {
    return JSON.parse(text.trim() || '{}')
  } catch {
    throw new UsageError('INPUT_INVALID', 'The body is not JSON.')
  }
}

function statusOf(error: unknown): ContentfulStatusCode {
  const known = explain(error)
  if (!known) return 500

  const byExit = { [ExitCode.usage]: 400, [ExitCode.unavailable]: 503 } as Record<number, ContentfulStatusCode>
  return STATUS_BY_CODE.find(([pattern]) => pattern.test(known.code))?.[1] ?? byExit[known.exit] ?? 409
}
