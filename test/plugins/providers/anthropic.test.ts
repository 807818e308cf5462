import { expect, it } from 'vitest'
import { anthropicMessage, requestFor, served } from './connect.js'

const OK = { body: anthropicMessage('{"t":["a","b"]}') }
const badRequest = (message: string) => ({
  status: 400,
  body: { type: 'error', error: { type: 'invalid_request_error', message } },
})

it("sends a cacheable system prompt, a cap, and the schema beside the user's effort", async () => {
  const { translate, bodies } = await served('anthropic/claude', () => OK, {
    options: { output_config: { effort: 'high' } },
  })
  await translate(requestFor(['Save']))

  expect(bodies()[0]).toEqual({
    model: 'claude',
    max_tokens: 16_940,
    system: [{ type: 'text', text: 'Translate into German.', cache_control: { type: 'ephemeral' } }],
    messages: [{ role: 'user', content: '["Save"]' }],
    output_config: {
      effort: 'high',
      format: { type: 'json_schema', schema: expect.objectContaining({ type: 'object' }) },
    },
  })
})

it('asks for low effort, and keeps the schema for a model that has no such setting', async () => {
  const { translate, bodies } = await served('anthropic/claude', ({ json }) =>
    json.output_config.effort ? badRequest('This model does not support the effort parameter.') : OK,
  )
  await translate()

  expect(bodies().map(({ output_config }) => output_config)).toEqual([
    { effort: 'low', format: expect.anything() },
    { format: expect.anything() },
  ])
})

it('leaves room for the answer beyond a thinking budget', async () => {
  const options = { thinking: { type: 'enabled', budget_tokens: 30_000 } }
  const { translate, bodies } = await served('anthropic/claude', () => OK, { options })
  await translate()

  expect(bodies()[0].max_tokens).toBe(30_556)
})

it('skips thinking, adds cached input to the rest, and reads the limits', async () => {
  const content = [
    { type: 'thinking', thinking: '["no"]' },
    { type: 'text', text: '["a","b"]' },
  ]
  const usage = { input_tokens: 5, cache_creation_input_tokens: 10, cache_read_input_tokens: 100, output_tokens: 7 }
  const headers = {
    date: 'Tue, 01 Dec 2026 12:00:00 GMT',
    'anthropic-ratelimit-requests-limit': 50,
    'anthropic-ratelimit-requests-remaining': 49,
    'anthropic-ratelimit-requests-reset': '2026-12-01T12:00:02Z',
    'anthropic-ratelimit-input-tokens-limit': 30_000,
    'anthropic-ratelimit-output-tokens-limit': 8000,
  }
  const { translate } = await served('anthropic/claude', () => ({
    headers,
    body: anthropicMessage('', { content, usage }),
  }))

  expect(await translate()).toEqual({
    strings: ['a', 'b'],
    usage: { inputTokens: 115, outputTokens: 7, cachedTokens: 100 },
    limits: {
      requests: { perMinute: 50, remaining: 49, resetMs: 2000 },
      inputTokens: { perMinute: 30_000 },
      outputTokens: { perMinute: 8000 },
    },
  })
})

it.each([
  ['max_tokens', 'truncated'],
  ['model_context_window_exceeded', 'truncated'],
  ['refusal', 'refused'],
  ['schema_enforcement_failed', 'malformed'],
])('takes the stop reason %s as %s', async (stop_reason, reason) => {
  const { translate } = await served('anthropic/claude', () => ({ body: { ...OK.body, stop_reason } }))

  expect(await translate()).toMatchObject({ unusable: { reason } })
})

it('learns that an older model has a lower maximum and no structured output', async () => {
  const { translate, bodies } = await served('anthropic/old', ({ json }) => {
    if (json.max_tokens > 4096) return badRequest(`max_tokens: ${json.max_tokens} > 4096, which is the maximum allowed`)
    if (json.output_config?.effort) return badRequest('This model does not support the effort parameter.')
    return json.output_config ? badRequest('This model does not support output format.') : OK
  })

  expect(await translate()).toMatchObject({ strings: ['a', 'b'] })
  await translate()
  expect(bodies()).toHaveLength(5)
  expect(bodies()[4].max_tokens).toBe(4096)
})
