import { once } from 'node:events'
import { createServer, type IncomingHttpHeaders, type ServerResponse } from 'node:http'
import type { AddressInfo } from 'node:net'
import { text } from 'node:stream/consumers'
import { onTestFinished } from 'vitest'

export interface Received {
  method: string
  path: string
  headers: IncomingHttpHeaders
  text: string
  /** The parsed body of a JSON request. */
  json: ReturnType<typeof JSON.parse>
}

/** A string body is sent as it is, and any other as JSON. */
export interface Canned {
  status?: number
  headers?: Record<string, string | number>
  body?: unknown
}

/** Returns nothing to write the response itself, or to leave the client waiting. */
export type Responder = (
  request: Received,
  response: ServerResponse,
) => Canned | undefined | Promise<Canned | undefined>

/** A loopback server that records its requests, and stops when the test ends. */
export async function httpServer(respond: Responder) {
  const received: Received[] = []
  let connections = 0

  const server = createServer(async (incoming, response) => {
    const { method = '', url: path = '', headers } = incoming
    const body = await text(incoming)
    const json = headers['content-type'] === 'application/json' ? JSON.parse(body) : undefined
    const request = { method, path, headers, text: body, json }
    received.push(request)

    const canned = await respond(request, response)
    if (!canned) return
    response.writeHead(canned.status ?? 200, canned.headers)
    response.end(typeof canned.body === 'string' ? canned.body : JSON.stringify(canned.body))
  })
  server.on('connection', () => connections++)
  await once(server.listen({ port: 0, host: '127.0.0.1', backlog: 1024 }), 'listening')

  const close = () => new Promise<void>((resolve) => server.close(() => resolve()).closeAllConnections())
  onTestFinished(close)

  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`
  return { url, server, received, connections: () => connections, close }
}
