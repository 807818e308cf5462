import { expect, it } from 'vitest'
import { served } from './connect.js'

const gemini = (quotaId: string) => [
  {
    error: {
      code: 429,
      message: 'You exceeded your current quota, please check your plan and billing details.',
      status: 'RESOURCE_EXHAUSTED',
      details: [
        { '@type': 'type.googleapis.com/google.rpc.QuotaFailure', violations: [{ quotaId }] },
        { '@type': 'type.googleapis.com/google.rpc.RetryInfo', retryDelay: '5s' },
      ],
    },
  },
]

it.each([
  ['openai', 429, { type: 'insufficient_quota', message: 'Quota' }, 'QUOTA'],
  ['openai', 429, { code: 'project_spend_limit_exceeded' }, 'QUOTA'],
  ['openai', 429, { code: 'credit_balance_exhausted' }, 'QUOTA'],
  ['openai', 429, { code: 'organization_usage_limit_exceeded' }, 'QUOTA'],
  ['openai', 429, { code: 'slow_down' }, 'RATE_LIMITED'],
  ['openai', 429, { code: 'rate_limit_exceeded', message: 'Request too large for gpt-5' }, 'REQUEST_TOO_LARGE'],
  ['openai', 400, { code: 'context_length_exceeded' }, 'REQUEST_TOO_LARGE'],
  ['openai', 403, { code: 'unsupported_country_region_territory' }, 'POLICY'],
  ['openai', 403, { code: 'model_not_found' }, 'CONFIG'],
  ['anthropic', 429, { details: { error_code: 'enforced_spend_limit_reached' } }, 'QUOTA'],
  ['anthropic', 429, { details: { error_code: 'schema_compilation_rate_limit_exceeded' } }, 'RATE_LIMITED'],
  ['anthropic', 400, { message: 'Your credit balance is too low' }, 'QUOTA'],
  ['anthropic', 400, { message: 'You have reached your specified API usage limits.' }, 'QUOTA'],
  ['anthropic', 400, { message: 'prompt is too long: 300000 tokens' }, 'REQUEST_TOO_LARGE'],
  ['google', 400, { message: 'API key not valid. Please pass a valid API key.' }, 'AUTH'],
  ['google', 400, { message: 'User location is not supported for the API use.' }, 'POLICY'],
  ['openrouter', 429, { message: 'Rate limit exceeded: free-models-per-day' }, 'QUOTA'],
  ['openrouter', 403, { code: 403, message: 'Key limit exceeded (total limit). Manage it in the settings.' }, 'QUOTA'],
  ['google', 429, { status: 'RESOURCE_EXHAUSTED', message: 'Your prepayment credits are depleted.' }, 'QUOTA'],
  ['openrouter', 200, { code: 429, message: 'Upstream is busy' }, 'RATE_LIMITED'],
  ['openrouter', 200, { code: 402, message: 'No credit' }, 'QUOTA'],
  ['openrouter', 200, { message: 'Upstream failed' }, 'UNAVAILABLE'],
  ['groq', 413, { code: 'rate_limit_exceeded' }, 'REQUEST_TOO_LARGE'],
])('%s: a %i with %j is %s', async (name, status, error, code) => {
  const { failure } = await served(`${name}/model`, () => ({ status, body: { error } }))

  expect((await failure()).code).toBe(`PROVIDER_${code}`)
})

it("stops at Gemini's daily quota, whatever delay it offers, and waits for the minute's", async () => {
  const daily = await served('google/m', () => ({ status: 429, body: gemini('GenerateRequestsPerDayPerProject') }))
  const minute = await served('google/m', () => ({ status: 429, body: gemini('GenerateRequestsPerMinutePerProject') }))

  expect(await daily.failure()).toMatchObject({ code: 'PROVIDER_QUOTA' })
  expect(await minute.failure()).toMatchObject({ code: 'PROVIDER_RATE_LIMITED', waitMs: 5000 })
})

it.each([
  ['groq', 'tokens per day (TPD)', { 'retry-after': 578 }, 'QUOTA'],
  ['openai', 'requests per day (RPD)', {}, 'QUOTA'],
  ['openai', 'requests per day (RPD)', { 'retry-after': 9 }, 'RATE_LIMITED'],
  ['groq', 'tokens per minute (TPM)', { 'retry-after': 90 }, 'RATE_LIMITED'],
])('%s: a 429 on %s with %j is %s', async (name, limit, headers, code) => {
  const error = { code: 'rate_limit_exceeded', message: `Rate limit reached for the model on ${limit}: Limit 1000` }
  const { failure } = await served(`${name}/model`, () => ({ status: 429, headers, body: { error } }))

  expect((await failure()).code).toBe(`PROVIDER_${code}`)
})

it.each([
  [200, { error: 'Unexpected endpoint or method. (POST /chat/completions)' }, 'with an error: Unexpected endpoint'],
  [200, { status: 'ok' }, 'with something other than a chat completion'],
  [404, { detail: 'Not Found' }, '404: Not Found'],
])('stops at once at a base URL without its version, answered with %i %j', async (status, body, words) => {
  const { failure } = await served('openai/m', () => ({ status, body }))

  expect(await failure()).toMatchObject({
    code: 'PROVIDER_CONFIG',
    message: expect.stringContaining(`openai answered ${words}`),
    hint: expect.stringMatching(/OPENAI_BASE_URL.*ends in \/v1/),
  })
})

it("waits out OpenRouter's 402 when it comes with a wait", async () => {
  const { failure } = await served('openrouter/m', () => ({ status: 402, headers: { 'retry-after': 3 }, body: {} }))

  expect(await failure()).toMatchObject({ code: 'PROVIDER_RATE_LIMITED', waitMs: 3000 })
})

it.each([
  [456, 'PROVIDER_QUOTA'],
  [403, 'PROVIDER_AUTH'],
])("reads DeepL's bare %i", async (status, code) => {
  const { failure } = await served('deepl', () => ({ status }))

  expect(await failure()).toMatchObject({ code, message: `deepl answered ${status}.` })
})

it('tells how to get an Ollama model, and how to start the server', async () => {
  const { failure, close } = await served('ollama/qwen3', () => ({ status: 404, body: { error: 'model not found' } }))
  expect((await failure()).hint).toContain('ollama pull qwen3')

  await close()
  expect((await failure()).hint).toContain('ollama serve')
})

it("quotes only the title of a gateway's page", async () => {
  const { failure } = await served('openai/m', () => ({ status: 502, body: '<html><title>Bad gateway</title><p>…' }))

  expect((await failure()).message).toBe('openai answered 502: Bad gateway')
})

it("keeps a server's words short and free of terminal controls", async () => {
  const { failure } = await served('openai/m', () => ({ status: 500, body: `\u001b[2J\n${'long '.repeat(9999)}` }))

  expect((await failure()).message).toMatch(/^\P{Cc}{400,450}$/u)
})

it('takes a web page for a wrong base URL, and half a reply for a passing fault', async () => {
  const page = await served('openai/m', () => ({ body: '<!doctype html>' }))
  const half = await served('openai/m', () => ({ body: '{"choices":[' }))

  expect(await page.failure()).toMatchObject({
    code: 'PROVIDER_CONFIG',
    hint: expect.stringContaining('OPENAI_BASE_URL'),
  })
  expect(await half.failure()).toMatchObject({ code: 'PROVIDER_UNAVAILABLE' })
})

it.each([
  ['openai', 404, { code: 'model_not_found', message: 'The model `old` has been deprecated.' }],
  ['anthropic', 404, { type: 'not_found_error', message: 'model: old' }],
  ['azure', 404, { code: 'DeploymentNotFound' }],
  ['together', 400, { code: 'model_not_available', message: 'Unable to access non-serverless model old.' }],
  ['groq', 400, { code: 'model_decommissioned' }],
  ['ollama', 404, { message: 'model "old" not found' }],
])('%s: a missing model is to be changed in L10N.md', async (name, status, error) => {
  const { failure } = await served(`${name}/old`, () => ({ status, body: { error } }))

  expect(await failure()).toMatchObject({
    code: 'PROVIDER_CONFIG',
    hint: expect.stringContaining('`model` in L10N.md'),
  })
})
