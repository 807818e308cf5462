import { describe, expect, it } from 'vitest'
import { stringsIn } from '../../../src/plugins/providers/common/reply-strings.js'
import type { Received } from '../../support/http-server.js'
import { simulator } from '../../support/provider.js'
import { completion, connect, NEVER, requestFor, served } from './connect.js'

const OK = { body: completion('{"t":["a","b"]}') }
const STRINGS = { strings: ['a', 'b'] }
const refusing =
  (isRefused: (body: Received['json']) => unknown, status: number, message: string) =>
  ({ json }: Received) =>
    isRefused(json) ? { status, body: { error: { message } } } : OK

it('works against the simulator', async () => {
  const { env } = await simulator({ hint: 'openai', rpm: 600 })
  const provider = await connect('openai/sim', env)

  expect(await provider.translate(requestFor(['Save %s']), NEVER)).toMatchObject({
    strings: ['Sávé %s'],
    limits: { requests: { perMinute: 600 } },
  })
})

it('sends the messages and a strict schema, and nothing that a reasoning model refuses', async () => {
  const { translate, bodies } = await served('openai/gpt-5', () => OK)
  const request = requestFor(['Save'])
  await translate(request)

  const schema = {
    type: 'object',
    properties: { t: { type: 'array', items: { type: 'string' }, minItems: 1, maxItems: 1 } },
    required: ['t'],
    additionalProperties: false,
  }
  const response_format = { type: 'json_schema', json_schema: { name: 't', strict: true, schema } }
  expect(bodies()).toEqual([{ model: 'gpt-5', messages: request.messages, response_format, reasoning_effort: 'none' }])
})

it.each([
  ['ollama/qwen3', 4096, 'PROVIDER_REQUEST_TOO_LARGE'],
  ['ollama/qwen3', 900, 'PROVIDER_REQUEST_TOO_LARGE'],
  ['ollama/qwen3', 5003, undefined],
  ['my-server/qwen3', 4096, undefined],
])('%s, having read %i tokens of a long request, fails with %s', async (id, prompt_tokens, code) => {
  const { translate } = await served(id, () => ({ body: { ...OK.body, usage: { prompt_tokens } } }))
  const error = await translate(requestFor(['Save the file. '.repeat(1400), 'Open'])).then(
    () => undefined,
    (thrown) => thrown,
  )

  expect(error?.code).toBe(code)
})

describe('the count in the schema', () => {
  const isCounted = (body: object) => JSON.stringify(body).includes('minItems')

  it.each(['azure/gpt-4o', 'openai/ft:gpt-4.1:acme', 'mistral/mistral-large-latest'])('is kept from %s', async (id) => {
    const { translate, bodies } = await served(id, () => OK)
    await translate(requestFor(['Save']))

    expect(bodies().map(isCounted)).toEqual([false])
  })

  it('is given up before the schema is', async () => {
    const refusal = { status: 400, body: { error: { message: "Invalid schema: 'minItems' is not permitted" } } }
    const { translate, bodies } = await served('openai/gpt-4.1', ({ json }) => (isCounted(json) ? refusal : OK))
    await translate(requestFor(['Save']))

    expect(bodies().map(isCounted)).toEqual([true, false])
    expect(bodies()[1]).toHaveProperty('response_format')
  })
})

it('takes the translation from an item that also repeats its source', () => {
  const content = JSON.stringify([{ text: 'Save', translation: 'Sichern' }, { text: 'Öffnen' }])
  expect(stringsIn(content)).toEqual({ strings: ['Sichern', 'Öffnen'] })
})

describe('the output cap', () => {
  it.each([
    ['openai/gpt-4.1', {}, { tokens: 556, addsToInput: false }],
    ['azure/gpt-4o', {}, { tokens: 556, addsToInput: true }],
    ['groq/openai/gpt-oss-120b', {}, { tokens: 2604, addsToInput: true }],
    ['openai/gpt-5', { max_completion_tokens: 9000 }, { tokens: 9000, addsToInput: false }],
    ['openai/gpt-5', {}, undefined],
    ['mistral/mistral-large-latest', {}, undefined],
  ])('of %s with %j counts against the rate limit as %j', async (model, options, counted) => {
    const { provider } = await served(model, () => OK, { options })

    expect(provider.countedCap?.(requestFor(['Save']))).toEqual(counted)
  })

  const capsIn = ({ max_tokens, max_completion_tokens }: Received['json']) => ({ max_tokens, max_completion_tokens })

  it.each([
    ['openai/gpt-4.1-mini', { max_completion_tokens: 556 }],
    ['azure/gpt-4o', { max_completion_tokens: 556 }],
    ['azure/my-deployment', {}],
    ['groq/llama-3.3-70b-versatile', { max_completion_tokens: 556 }],
    ['groq/deepseek-r1-distill-llama-70b', { max_completion_tokens: 2604 }],
    ['openrouter/openai/gpt-5', { max_completion_tokens: 16_940 }],
    ['mistral/mistral-large-latest', { max_tokens: 16_940 }],
    ['mistral/mistral-large-2512', { max_tokens: 556 }],
    ['mistral/magistral-medium', { max_tokens: 16_940 }],
    ['google/gemini-2.5-pro', { max_tokens: 16_940 }],
    ['together/openai/gpt-oss-120b', { max_tokens: 16_940 }],
    ['ollama/gemma3', { max_tokens: 556 }],
  ])('for %s is %j', async (id, caps) => {
    const { translate, bodies } = await served(id, () => OK)
    await translate()

    expect(capsIn(bodies()[0])).toEqual(caps)
  })

  it('grows once for a wave of truncated replies', async () => {
    const { translate, bodies } = await served('openai/gpt-4o', () => ({
      body: completion('', { finish_reason: 'length' }),
    }))
    await Promise.all([translate(), translate(), translate()])
    await translate()

    expect(bodies().map((body) => body.max_completion_tokens)).toEqual([556, 556, 556, 1668])
  })

  it("gives way to the user's own, under either name", async () => {
    const { translate, bodies } = await served('openai/gpt-4o', () => OK, { options: { max_tokens: 99 } })
    await translate()

    expect(capsIn(bodies()[0])).toEqual({ max_tokens: 99 })
  })

  it("is left to a server whose model's context cannot hold it", async () => {
    const message = "'max_tokens' is too large: this model's maximum context length is 4096 tokens"
    const { translate, bodies } = await served(
      'my-server/m',
      refusing((body) => body.max_tokens, 400, message),
    )

    expect(await translate()).toMatchObject(STRINGS)
    expect(bodies()[1]).toHaveProperty('response_format')
  })

  it.each([
    ['groq/qwen', 413, 'Request too large on tokens per minute'],
    ['openrouter/a/b', 402, 'This request requires more credits, or fewer max_tokens.'],
  ])('shrinks to the answer when %s cannot afford it', async (id, status, message) => {
    const { translate, bodies } = await served(
      id,
      refusing((body) => body.max_completion_tokens > 1000, status, message),
    )

    expect(await translate()).toMatchObject(STRINGS)
    expect(bodies()[1].max_completion_tokens).toBe(556)
  })
})

describe('a server that lacks a feature', () => {
  it.each([
    [400, 'This model does not support response format `json_schema`'],
    [422, 'Unprocessable'],
    [500, 'response_format is not implemented'],
  ])('is asked without structured output after a %i, from then on', async (status, message) => {
    const { translate, bodies } = await served(
      'my-server/llama',
      refusing((body) => body.response_format, status, message),
    )

    expect(await Promise.all([translate(), translate()])).toMatchObject([STRINGS, STRINGS])
    await translate()
    expect(bodies().filter((body) => body.response_format)).toHaveLength(2)
    expect(bodies()).toHaveLength(5)
  })

  it('keeps structured output when dropping it did not help', async () => {
    const { failure, bodies } = await served(
      'openai/gpt-4o',
      refusing(() => true, 400, 'Unknown parameter: colour'),
    )

    expect((await failure()).message).toContain('Unknown parameter: colour')
    await failure()
    expect(bodies().map((body) => 'response_format' in body)).toEqual([true, false, true, false])
  })

  it('gets one message when its template has no system role', async () => {
    const { translate, bodies } = await served(
      'my-server/m',
      refusing((body) => body.messages[1], 400, 'System role not supported'),
    )

    expect(await translate(requestFor(['Save']))).toMatchObject(STRINGS)
    expect(bodies()[1].messages).toEqual([{ role: 'user', content: 'Translate into German.\n\n["Save"]' }])
  })

  it('keeps examples as turns of their own when its roles must alternate', async () => {
    const { translate, bodies } = await served(
      'my-server/m',
      refusing((body) => body.messages[0].role === 'system', 400, 'Conversation roles must alternate'),
    )
    const messages = [
      { role: 'system', content: 'Translate.' },
      { role: 'user', content: '["Quit"]' },
      { role: 'assistant', content: '["Beenden"]' },
      { role: 'user', content: 'A hint.' },
      { role: 'user', content: '["Save"]' },
    ] as const
    await translate(requestFor(['Save'], { messages }))

    expect(bodies()[1].messages).toEqual([
      { role: 'user', content: 'Translate.\n\n["Quit"]' },
      { role: 'assistant', content: '{"t":["Beenden"]}' },
      { role: 'user', content: 'A hint.\n\n["Save"]' },
    ])
  })

  it('is never sent a field that the options set to null', async () => {
    const { translate, bodies } = await served('my-server/m', () => OK, {
      options: { response_format: null, max_tokens: null, reasoning_effort: null },
    })
    await translate()

    expect(Object.keys(bodies()[0])).toEqual(['model', 'messages'])
  })
})

describe('the reasoning effort', () => {
  it.each([
    ['openai/gpt-6.1-terra', {}, 'none'],
    ['openai/gpt-6.2-sol', {}, 'low'],
    ['groq/openai/gpt-oss-120b', {}, 'low'],
    ['mistral/mistral-large-latest', {}, 'low'],
    ['openai/gpt-4o', {}, undefined],
    ['openai/gpt-6.1-terra', { reasoning_effort: 'high' }, 'high'],
    ['openrouter/a/b', { reasoning: { max_tokens: 2000 } }, undefined],
    ['google/m', { extra_body: { google: { thinking_config: { thinking_level: 'high' } } } }, undefined],
  ])('of %s with %j is %s', async (id, options, effort) => {
    const { translate, bodies } = await served(id, () => OK, { options })
    await translate()

    expect(bodies()[0].reasoning_effort).toBe(effort)
  })

  it("is turned off by Together's own switch", async () => {
    const { translate, bodies } = await served('together/maker/m', () => OK)
    await translate()

    expect(bodies()[0].reasoning).toEqual({ enabled: false })
  })

  it.each([
    [
      400,
      "Unsupported value: 'reasoning_effort' does not support 'none' with this model. Supported values are: 'low', 'medium', and 'high'.",
      ['none', 'low'],
    ],
    [400, 'Reasoning is mandatory for this endpoint and cannot be disabled.', ['none', 'minimal', 'low']],
    [400, 'Unrecognized request argument supplied: reasoning_effort', ['none', undefined]],
    [500, 'Jinja Exception: Unexpected reasoning effort none.', ['none', 'minimal', 'low']],
    [422, 'Unprocessable', ['none', undefined]],
  ])('rises or goes after a %i "%s", from then on, and the schema stays', async (status, message, tried) => {
    const { translate, bodies } = await served(
      'my-server/m',
      refusing((body) => body.reasoning_effort !== tried.at(-1), status, message),
    )
    await translate()

    expect(await translate()).toMatchObject(STRINGS)
    expect(bodies().map((body) => body.reasoning_effort)).toEqual([...tried, tried.at(-1)])
    expect(bodies().at(-1)).toHaveProperty('response_format')
  })

  it("is not changed when it is the user's that is refused", async () => {
    const refuse = refusing((body) => body.reasoning_effort === 'max', 400, "'reasoning_effort' does not support 'max'")
    const { failure } = await served('openai/m', refuse, { options: { reasoning_effort: 'max' } })

    expect((await failure()).hint).toContain('providers.openai.options')
  })
})

it('keeps Ollama from sampling at a temperature of 1, unless the options say so', async () => {
  const usual = await served('ollama/gemma3', () => OK)
  const own = await served('ollama/gemma3', () => OK, { options: { temperature: 1 } })
  await Promise.all([usual.translate(), own.translate()])

  expect([...usual.bodies(), ...own.bodies()]).toMatchObject([{ temperature: 0.3, top_p: 0.9 }, { temperature: 1 }])
})

describe('replies', () => {
  it.each([
    [{ finish_reason: 'length' }, 'truncated'],
    [{ finish_reason: 'model_length' }, 'truncated'],
    [{ finish_reason: 'content_filter' }, 'refused'],
    [{ finish_reason: 'content_filter: PROHIBITED_CONTENT' }, 'refused'],
    [{ finish_reason: 'RECITATION' }, 'refused'],
    [{ message: { content: null, refusal: 'I cannot.' } }, 'refused'],
    [{ finish_reason: 'error' }, 'malformed'],
  ])('with %j are %s, and still counted', async (choice, reason) => {
    const { translate } = await served('openai/m', () => ({ body: completion('["a","b"]', choice) }))

    expect(await translate()).toMatchObject({ unusable: { reason }, usage: { outputTokens: 9 } })
  })

  it.each([
    ['azure/m', 400, { code: 'content_filter' }, 'refused'],
    ['openai/m', 400, { code: 'invalid_prompt' }, 'refused'],
    ['openrouter/m', 403, { metadata: { flagged_input: '…' } }, 'refused'],
    ['groq/m', 400, { code: 'json_validate_failed' }, 'malformed'],
  ])('from %s that fault one text do not stop the provider', async (id, status, error, reason) => {
    const { translate, received } = await served(id, () => ({ status, body: { error } }))

    expect(await translate()).toMatchObject({ unusable: { reason } })
    expect(received).toHaveLength(1)
  })

  it("may come in Mistral's parts, or end in Together's eos", async () => {
    const parts = [
      { type: 'thinking', thinking: [{ type: 'text', text: '["no"]' }] },
      { type: 'text', text: '["a","b"]' },
    ]
    const { translate } = await served('mistral/m', () => ({ body: completion(parts, { finish_reason: 'eos' }) }))

    expect(await translate()).toMatchObject(STRINGS)
  })

  it('count cached input, and reasoning that is only in the total', async () => {
    const usage = {
      prompt_tokens: 30,
      completion_tokens: 9,
      total_tokens: 139,
      prompt_tokens_details: { cached_tokens: 20 },
    }
    const { translate } = await served('google/m', () => ({ body: { ...OK.body, usage } }))

    expect((await translate()).usage).toEqual({ inputTokens: 30, outputTokens: 109, cachedTokens: 20 })
  })
})

describe('limit headers', () => {
  const headers = { 'x-ratelimit-limit-requests': 1000, 'x-ratelimit-limit-tokens': 6000 }

  it('come with a rejection too', async () => {
    const { failure } = await served('openai/m', () => ({ status: 429, headers }))

    expect((await failure()).limits).toEqual({ requests: { perMinute: 1000 }, tokens: { perMinute: 6000 } })
  })

  it("leave out Groq's requests, which are by the day", async () => {
    const { translate } = await served('groq/m', () => ({ ...OK, headers }))

    expect((await translate()).limits).toEqual({ tokens: { perMinute: 6000 } })
  })

  it("are read in Mistral's spelling", async () => {
    const mistral = { 'x-ratelimit-limit-req-minute': 60, 'x-ratelimit-remaining-tokens-minute': 500 }
    const { translate } = await served('mistral/m', () => ({ ...OK, headers: mistral }))

    expect((await translate()).limits).toEqual({ requests: { perMinute: 60 }, tokens: { remaining: 500 } })
  })
})
