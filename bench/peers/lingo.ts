import { once } from 'node:events'
import { writeFileSync } from 'node:fs'
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http'
import type { AddressInfo } from 'node:net'
import { join } from 'node:path'
import { json } from 'node:stream/consumers'
import { request } from 'undici'
import { accent } from '../../test/support/simulator.js'
import { lastUserText, type Tool } from './tool.js'

interface ResponsesRequest {
  model: string
  input: { role: string; content: string | { text: string }[] }[]
}

interface Completion {
  id: string
  choices: [{ message: { content: string } }]
  usage: { prompt_tokens: number; completion_tokens: number }
}

/** It speaks the Responses API, and the simulator speaks Chat Completions. */
async function relay(simulatorUrl: string, incoming: IncomingMessage, outgoing: ServerResponse): Promise<void> {
  const { model, input } = (await json(incoming)) as ResponsesRequest
  const messages = input.map(({ role, content }) => ({
    role,
    content: typeof content === 'string' ? content : content.map(({ text }) => text).join(''),
  }))

  const reply = await request(`${simulatorUrl}/chat/completions`, {
    method: 'POST',
    body: JSON.stringify({ model, messages }),
  })
  outgoing.writeHead(reply.statusCode, reply.headers)
  if (reply.statusCode !== 200) return void reply.body.pipe(outgoing)

  const { id, choices, usage } = (await reply.body.json()) as Completion
  const text = { type: 'output_text', text: choices[0].message.content, annotations: [] }
  outgoing.end(
    JSON.stringify({
      id,
      model,
      created_at: 0,
      output: [{ id, type: 'message', role: 'assistant', content: [text] }],
      usage: { input_tokens: usage.prompt_tokens, output_tokens: usage.completion_tokens },
    }),
  )
}

export const lingo: Tool = {
  name: 'lingo.dev',
  version: '0.138.8',

  async prepare({ folder, workload, url, installed }) {
    const server = createServer((incoming, outgoing) => relay(url, incoming, outgoing).catch(() => outgoing.destroy()))
    await once(server.listen(0, '127.0.0.1'), 'listening')
    const baseUrl = `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`

    const prompt = 'Translate each value from {source} into {target}. Keep keys and placeholders. Answer in JSON.'
    const config = {
      version: '1.15',
      locale: { source: 'en', targets: workload.locales },
      buckets: { po: { include: ['locale/[locale]/*.po'] } },
      provider: { id: 'openai', model: 'sim', prompt, baseUrl },
    }
    writeFileSync(join(folder, 'i18n.json'), JSON.stringify(config))

    const files = workload.catalogs.length * workload.locales.length
    return {
      processes: [[join(installed, 'bin/cli.mjs'), 'run', '--concurrency', String(files)]],
      // `run` ignores the configured base URL.
      env: { OPENAI_BASE_URL: baseUrl },
      close: () => server.close().closeAllConnections(),
    }
  },

  respond(body) {
    const prompt = lastUserText(body)
    // Its check of the connection.
    if (!prompt.startsWith('{')) return prompt

    const sent = JSON.parse(prompt) as { data: Record<string, unknown> }
    const entries = Object.entries(sent.data).map(([key, text]) => [
      key,
      typeof text === 'string' ? accent(text) : text,
    ])
    return JSON.stringify({ ...sent, data: Object.fromEntries(entries) })
  },
}
