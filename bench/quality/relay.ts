// Stands between a tool and the model: it sets the temperature, counts tokens, and keeps each reply by its request's hash.
import { hash } from 'node:crypto'
import { once } from 'node:events'
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { createServer, type IncomingMessage } from 'node:http'
import type { AddressInfo } from 'node:net'
import { join } from 'node:path'
import { json } from 'node:stream/consumers'
import { request } from 'undici'
import { getOrCreate } from '../../src/runtime/core/collections.js'

export interface Endpoint {
  baseUrl: string
  model: string
  cacheFolder: string
}

export interface Traffic {
  requests: number
  inputTokens: number
  outputTokens: number
}

export interface Relay {
  url: string
  /** Replies from the cache count too. A request that a tool repeats counts once. */
  traffic: Traffic
  /** The requests that the server failed on, and never answered later. */
  unanswered: ReadonlySet<string>
  close(): void
}

interface Completion {
  usage: { prompt_tokens: number; completion_tokens: number }
}

const KEEP_ALIVE_MS = 60_000

export async function startRelay(endpoint: Endpoint): Promise<Relay> {
  const traffic = { requests: 0, inputTokens: 0, outputTokens: 0 }
  const replies = new Map<string, Promise<Completion>>()
  const unanswered = new Set<string>()

  async function answer(incoming: IncomingMessage): Promise<Completion> {
    const body = JSON.stringify({ ...((await json(incoming)) as object), model: endpoint.model, temperature: 0 })

    return getOrCreate(replies, body, async () => {
      const reply = await complete(endpoint, body).catch((error) => {
        replies.delete(body)
        unanswered.add(body)
        throw error
      })

      unanswered.delete(body)
      traffic.requests++
      traffic.inputTokens += reply.usage.prompt_tokens
      traffic.outputTokens += reply.usage.completion_tokens
      return reply
    })
  }

  const server = createServer(async (incoming, outgoing) => {
    // JSON may start with spaces, and they keep a tool from giving up on a slow model.
    const keepingAlive = setInterval(() => outgoing.write(' '), KEEP_ALIVE_MS)
    outgoing.setHeader('content-type', 'application/json')

    try {
      outgoing.end(JSON.stringify(await answer(incoming)))
    } catch (error) {
      console.error(`The model did not answer: ${error}`)
      outgoing.destroy()
    } finally {
      clearInterval(keepingAlive)
    }
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')

  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`,
    traffic,
    unanswered,
    close: () => server.close().closeAllConnections(),
  }
}

async function complete({ baseUrl, cacheFolder }: Endpoint, body: string): Promise<Completion> {
  const file = join(cacheFolder, `${hash('sha256', body)}.json`)
  if (existsSync(file)) return JSON.parse(readFileSync(file, 'utf8')).reply

  // A model on a few cores can take many minutes.
  const response = await request(`${baseUrl}/chat/completions`, {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body,
    headersTimeout: 0,
    bodyTimeout: 0,
  })
  const reply = (await response.body.json()) as Completion
  if (!reply.usage) throw new Error(`${response.statusCode}: ${JSON.stringify(reply)}`)

  mkdirSync(cacheFolder, { recursive: true })
  writeFileSync(file, JSON.stringify({ request: JSON.parse(body), reply }))
  return reply
}
