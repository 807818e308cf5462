// What every provider on the network must do, against a server that answers in that provider's shapes.
import { inspect } from 'node:util'
import { describe, expect, it } from 'vitest'
import { providers } from '../../../src/plugins/providers/index.js'
import { httpServer, type Received } from '../../support/http-server.js'
import { anthropicMessage, completion, connect, KEY, requestFor, served, VARIABLES } from './connect.js'

const german = (text: string) => text.replace('Save', 'Speichern').replace('Hello', 'Hallo')
const replyTo = ({ json }: Received) => JSON.stringify({ t: JSON.parse(json.messages.at(-1).content).map(german) })

const chat = {
  auth: { authorization: `Bearer ${KEY}` } as object,
  answer: (request: Received): object => completion(replyTo(request)),
  error: (message: string): unknown => ({ error: { message, type: 'error', code: null } }),
  usage: { inputTokens: 30, outputTokens: 9 } as object,
  reserved: 'model',
}

const PROVIDERS = [
  { ...chat, id: 'openai/gpt-5', base: 'https://api.openai.com/v1', path: '/chat/completions' },
  { ...chat, id: 'azure/deployed', base: undefined, path: '/openai/v1/chat/completions', auth: { 'api-key': KEY } },
  {
    ...chat,
    id: 'google/gemini',
    base: 'https://generativelanguage.googleapis.com/v1beta/openai',
    path: '/v1beta/openai/chat/completions',
    error: (message: string) => [{ error: { message } }],
  },
  { ...chat, id: 'together/a/b', base: 'https://api.together.ai/v1', path: '/chat/completions' },
  { ...chat, id: 'openrouter/a/b', base: 'https://openrouter.ai/api/v1', path: '/chat/completions' },
  { ...chat, id: 'groq/qwen', base: 'https://api.groq.com/openai/v1', path: '/openai/v1/chat/completions' },
  {
    ...chat,
    id: 'mistral/small',
    base: 'https://api.mistral.ai/v1',
    path: '/v1/chat/completions',
    error: (message: string) => ({ object: 'error', message }),
  },
  { ...chat, id: 'ollama/qwen3:8b', base: 'http://localhost:11434/v1', path: '/v1/chat/completions', auth: {} },
  { ...chat, id: 'my-server/any', base: undefined, path: '/v1/chat/completions' },
  {
    ...chat,
    id: 'anthropic/claude',
    base: 'https://api.anthropic.com/v1',
    path: '/v1/messages',
    auth: { 'x-api-key': KEY, 'anthropic-version': '2026-10-21' },
    answer: (request: Received) => anthropicMessage(replyTo(request)),
    error: (message: string) => ({ type: 'error', error: { type: 'api_error', message } }),
  },
  {
    id: 'deepl',
    base: 'https://api.deepl.com/v2',
    path: '/v2/translate',
    auth: { authorization: `DeepL-Auth-Key ${KEY}` },
    answer: ({ json }: Received) => ({
      translations: json.text.map((text: string) => ({ text: german(text), billed_characters: 6 })),
    }),
    error: (message: string) => ({ message }),
    usage: { characters: 12 },
    reserved: 'target_lang',
  },
].map((provider) => ({ ...provider, name: provider.id.split('/')[0]! }))

const keyOf = (name: string) => VARIABLES[name]![0]

it('covers every hosted provider, and offers OpenAI first', () => {
  const hosted = providers.filter(({ pseudo, keyless, custom }) => !pseudo && !keyless && !custom)

  expect([...hosted.map(({ name }) => name), 'my-server'].sort()).toEqual(PROVIDERS.map(({ name }) => name).sort())
  expect(hosted.map(({ keyVariable }) => keyVariable)).toEqual(hosted.map(({ name }) => keyOf(name)))
  expect(providers[0]!.name).toBe('openai')
})

it.each(PROVIDERS.filter(({ base }) => base))('$name has its usual address', async ({ id, name, base }) => {
  expect((await connect(id, { [keyOf(name) ?? 'UNUSED']: KEY })).endpoint?.href).toBe(base)
})

it.each(providers.filter(({ keyVariable }) => keyVariable))(
  '$name names its missing key',
  async ({ example, keyVariable }) => {
    await expect(
      connect(example, { AZURE_OPENAI_ENDPOINT: 'http://127.0.0.1', [keyVariable!]: ' ' }),
    ).rejects.toMatchObject({
      code: 'PROVIDER_AUTH',
      exit: 2,
      hint: expect.stringContaining(keyVariable!),
    })
  },
)

describe.each(PROVIDERS.filter(({ name }) => keyOf(name)))('$name, when its key is refused', ({ id, name, error }) => {
  it('names the variable and never shows the key', async () => {
    const body = error(`Incorrect API key provided: ${KEY}, or sk-test-*******cdef`)
    const failure = await (await served(id, () => ({ status: 401, body }))).failure()

    expect(failure).toMatchObject({
      code: 'PROVIDER_AUTH',
      retryable: false,
      hint: expect.stringContaining(keyOf(name)!),
    })
    expect(failure.message).toBe(`${name} answered 401: Incorrect API key provided: [secret], or [secret]`)
    expect(inspect(failure, { depth: 9 })).not.toContain(KEY)
  })
})

describe.each(PROVIDERS)('$name', ({ id, name, path, auth, answer, error, usage, reserved }) => {
  it('translates in order, with its own path and auth, and reports usage', async () => {
    const { translate, received } = await served(id, (request) => ({ body: answer(request) }))

    expect(await translate()).toMatchObject({ strings: ['Speichern', 'Hallo %s'], usage })
    expect(received).toMatchObject([{ method: 'POST', path, headers: auth }])
  })

  it('sends extra options, but none that replace what is asked', async () => {
    const { translate, bodies } = await served(id, (request) => ({ body: answer(request) }), { options: { extra: 1 } })
    await translate()

    expect(bodies()).toMatchObject([{ extra: 1 }])
    await expect(served(id, () => ({}), { options: { [reserved]: 'other' } })).rejects.toThrow(reserved)
  })

  it.each([
    [429, 'PROVIDER_RATE_LIMITED'],
    [408, 'PROVIDER_UNAVAILABLE'],
    [503, 'PROVIDER_UNAVAILABLE'],
    [529, 'PROVIDER_UNAVAILABLE'],
  ])('makes one attempt at a %i, and passes on the wait', async (status, code) => {
    const { failure, received } = await served(id, () => ({
      status,
      headers: { 'retry-after': 7 },
      body: error('Later'),
    }))

    expect(await failure()).toMatchObject({
      code,
      retryable: true,
      waitMs: 7000,
      message: `${name} answered ${status}: Later`,
    })
    expect(received).toHaveLength(1)
  })

  it.each([
    [400, 'PROVIDER_CONFIG'],
    [402, 'PROVIDER_QUOTA'],
    [404, 'PROVIDER_CONFIG'],
    [413, 'PROVIDER_REQUEST_TOO_LARGE'],
  ])('takes a %i as final, with a cure', async (status, code) => {
    const { failure } = await served(id, () => ({ status, body: error('No') }))

    expect(await failure()).toMatchObject({ code, retryable: false, hint: expect.stringMatching(/\w/) })
  })

  it('can retry a dropped connection', async () => {
    const { failure } = await served(id, (_, response) => void response.destroy())

    expect(await failure()).toMatchObject({ code: 'PROVIDER_UNAVAILABLE', retryable: true })
  })

  it('keeps to its timeout', async () => {
    const { failure } = await served(id, () => undefined, { timeout: 0.02 })

    expect(await failure()).toMatchObject({
      code: 'PROVIDER_UNAVAILABLE',
      hint: expect.stringContaining(`${name}.timeout`),
    })
  })

  it("rejects with the signal's reason", async () => {
    const controller = new AbortController()
    const { translate } = await served(id, () => void controller.abort('stopped'))

    await expect(translate(requestFor(['Save']), controller.signal)).rejects.toBe('stopped')
    await expect(translate(requestFor(['Save']), controller.signal)).rejects.toBe('stopped')
  })

  it('follows no redirect to another host', async () => {
    const other = await httpServer(() => ({}))
    const { failure } = await served(id, () => ({ status: 307, headers: { location: other.url } }))

    expect(await failure()).toMatchObject({ code: 'PROVIDER_CONFIG', message: expect.stringContaining(other.url) })
    expect(other.received).toEqual([])
  })

  it('gives no strings for an empty object', async () => {
    const { translate } = await served(id, () => ({ body: {} }))

    expect(await translate()).toMatchObject({ unusable: { reason: 'malformed' } })
  })
})
