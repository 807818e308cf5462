// One process that does whatever comes due, and serves the API and the page.

import { randomBytes } from 'node:crypto'
import { once } from 'node:events'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { getRequestListener } from '@hono/node-server'
import { UsageError } from '../../contracts/index.js'
import { warningOf } from '../../core/redacted-problem.js'
import type { Workspace } from '../../core/workspace.js'
import { retryPushes } from '../../publishing/unpushed.js'
import { continueDueRuns } from '../../runs/continuations.js'
import { prepareForReview } from '../../runs/review/open-review.js'
import { failureWarning } from '../../speech/tracks/automation/warning.js'
import { type ControllerEvent, TranslationController } from '../../speech/tracks/controller/index.js'
import { runDueJobs, tidyAfterJobs } from '../../speech/transcription/jobs/resume.js'
import { cleanUp } from '../clean-up.js'
import { createApp } from './app.js'
import { UnderWay } from './under-way.js'

export interface Address {
  url: string
  token: string
  /** Signs a browser in. The token is in the fragment, which a browser sends to no server. */
  link: string
}

export interface Service extends Address {
  /** Resolves after the workspace's signal, once nothing is running any more. */
  stopped: Promise<void>
}

const SECOND = 1000
const PAGE_CACHE_KB = 2000
const SHORTEST_TOKEN = 16

export async function startService(
  workspace: Workspace,
  { port, version }: { port: number; version: string },
): Promise<Service> {
  const { signal, reporter } = workspace
  const token = tokenOf(workspace)
  const underWay = new UnderWay()

  // The port comes first, so that a service that cannot start has begun no work.
  // Node's limit of five minutes for a request would cut off an upload through a slow tunnel.
  const server = createServer({ requestTimeout: 0 })
  await listen(server, port)
  const starting = TranslationController.start(workspace)
  const listener = starting.then((controller) =>
    getRequestListener(createApp(workspace, { token, version, controller, underWay }).fetch, {
      overrideGlobalObjects: false,
    }),
  )
  server.on('request', (request, response) =>
    listener.then(
      (handle) => handle(request, response),
      () => response.destroy(),
    ),
  )
  await listener.catch((error) => {
    server.close().closeAllConnections()
    throw error
  })

  const controller = await starting
  controller.subscribe((event) => reportFailure(workspace, event))
  await limitPageCache(workspace)

  const chores = [
    repeat(workspace, SECOND, async () => {
      for (const { runId, status, reason } of await continueDueRuns(workspace, {
        download: false,
        continueAfterStop: true,
      }))
        reporter.info(`Run ${runId}: ${status}${status === 'scheduled' ? `. ${reason?.message}` : ''}`)
    }),
    repeat(workspace, SECOND / 2, () =>
      runDueJobs(workspace, ({ id, status }) => reporter.info(`Job ${id}: ${status}`)),
    ),
    repeat(workspace, SECOND / 2, () => tidyAfterJobs(workspace)),
    // Whatever stops this is met again, and told, when a reviewer asks.
    prepareForReview(workspace).catch(() => {}),
    repeat(workspace, 300 * SECOND, () => retryPushes(workspace)),
    repeat(workspace, 3600 * SECOND, () => cleanUp(workspace)),
  ]

  async function stop(): Promise<void> {
    if (!signal.aborted) await once(signal, 'abort')
    server.close()

    await controller.shutDown()
    await Promise.allSettled([...chores, underWay.settled()])
    server.closeAllConnections()
  }

  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`
  return { url, token, link: `${url}/#token=${encodeURIComponent(token)}`, stopped: stop() }
}

/** The driver would keep 16 MB of what the service has written, and the system caches the file anyway. */
async function limitPageCache(workspace: Workspace): Promise<void> {
  const { $client } = await workspace.database()
  $client.pragma(`cache_size = -${PAGE_CACHE_KB}`)
}

function reportFailure({ reporter }: Workspace, event: ControllerEvent): void {
  if (event.type !== 'automation' || !event.error) return

  const { sessionId, automation, error } = event
  reporter.warn(`Session ${sessionId}: ${failureWarning(sessionId, automation, error)}`)
}

function tokenOf({ env }: Workspace): string {
  const token = env.DRAGOMAN_TOKEN?.trim() || randomBytes(24).toString('base64url')
  if (token.length >= SHORTEST_TOKEN && /^[!-~]+$/.test(token)) return token

  const message = `DRAGOMAN_TOKEN must be at least ${SHORTEST_TOKEN} printable ASCII characters.`
  throw new UsageError('TOKEN_TOO_WEAK', message, { hint: 'Choose a longer one, or unset it to get a random one.' })
}

async function listen(server: ReturnType<typeof createServer>, port: number): Promise<void> {
  try {
    await once(server.listen(port, '127.0.0.1'), 'listening')
  } catch (cause) {
    const message = `Port ${port} cannot be used (${(cause as NodeJS.ErrnoException).code}).`
    throw new UsageError('PORT_UNAVAILABLE', message, { hint: 'Choose another with --port; 0 takes any free one.' })
  }
}

/** A fault is reported once, and the chore goes on: the service outlives a broken L10N.md or a full disk. */
async function repeat(workspace: Workspace, everyMs: number, chore: () => Promise<unknown>): Promise<void> {
  const { signal, clock, reporter } = workspace
  let lastFault: string | undefined

  while (!signal.aborted) {
    const fault = await chore().then(
      () => undefined,
      (error) => warningOf(workspace, error),
    )
    if (fault && fault !== lastFault && !signal.aborted) reporter.warn(fault)
    lastFault = fault

    // The only rejection is that of the signal.
    await clock.sleep(everyMs, signal).catch(() => {})
  }
}
