import { expect, it } from 'vitest'
import { accountOf } from '../../../src/plugins/providers/account.js'
import { KEY, VARIABLES } from './connect.js'

const account = (name: string, env: Record<string, string>, settings = {}) =>
  accountOf({ name, model: 'm', settings, env })

it.each([
  ['openai', 'http://127.0.0.1:8099/v1/', 'http://127.0.0.1:8099/v1'],
  ['anthropic', 'https://gateway.example/claude', 'https://gateway.example/claude/v1'],
  ['openai', 'https://gateway.example/v1/chat/completions', 'https://gateway.example/v1'],
  ['anthropic', 'https://gateway.example/v1/messages', 'https://gateway.example/v1'],
  ['deepl', 'https://api-free.deepl.com/v2/translate', 'https://api-free.deepl.com/v2'],
  ['deepl', 'https://gateway.example/translate', 'https://gateway.example/translate/v2'],
  ['anthropic', 'https://gateway.example/v1', 'https://gateway.example/v1'],
  ['azure', 'https://r.openai.azure.com/', 'https://r.openai.azure.com/openai/v1'],
  [
    'azure',
    'https://r.openai.azure.com/openai/deployments/d/chat/completions?api-version=1',
    'https://r.openai.azure.com/openai/v1',
  ],
  ['google', 'https://gateway.example/v1beta/openai/', 'https://gateway.example/v1beta/openai'],
  ['ollama', '0.0.0.0', 'http://127.0.0.1:11434/v1'],
  ['ollama', ':9000', 'http://127.0.0.1:9000/v1'],
  ['ollama', 'gpu-box', 'http://gpu-box:11434/v1'],
  ['ollama', '[::1]', 'http://[::1]:11434/v1'],
  ['ollama', 'https://ollama.example', 'https://ollama.example/v1'],
])('%s reads the base URL %s', (name, given, endpoint) => {
  const [key = 'UNUSED', url] = VARIABLES[name]!

  expect(account(name, { [key]: KEY, [url!]: given }).endpoint.href).toBe(endpoint)
})

it("sends a free DeepL key to DeepL's free host", () => {
  expect(account('deepl', { DEEPL_AUTH_KEY: 'abc:fx' }).endpoint.host).toBe('api-free.deepl.com')
})

it("never gives a built-in provider's key to a base URL from the repository", () => {
  const { headers, secret } = account('groq', { GROQ_API_KEY: KEY }, { base_url: 'https://elsewhere.example' })

  expect([headers, secret]).toEqual([{}, undefined])
})

it('trims a key, and refuses one that cannot be a header', () => {
  expect(account('openai', { OPENAI_API_KEY: ` ${KEY}\r\n` }).headers).toEqual({ authorization: `Bearer ${KEY}` })
  expect(() => account('openai', { OPENAI_API_KEY: 'sk-one\ntwo' })).toThrow(/^OPENAI_API_KEY holds a line break/)
})

it("sends OpenAI's project to OpenAI alone", () => {
  const env = { OPENAI_API_KEY: KEY, GROQ_API_KEY: KEY, OPENAI_PROJECT_ID: 'proj' }

  expect(account('openai', env).headers).toHaveProperty('openai-project', 'proj')
  expect(account('groq', env).headers).not.toHaveProperty('openai-project')
})

it.each([
  ['localhost:8080', 'OPENAI_BASE_URL is not an HTTP or HTTPS URL.'],
  ['https://me:secret@example.com', 'OPENAI_BASE_URL holds a user name or password.'],
])('refuses the base URL %s without showing it', (url, message) => {
  expect(() => account('openai', { OPENAI_API_KEY: KEY, OPENAI_BASE_URL: url })).toThrow(message)
})

it('suggests no other model for a missing key, since it does not know the work', () => {
  expect(() => account('openai', {})).toThrow(
    expect.objectContaining({ hint: 'Set OPENAI_API_KEY in the environment.' }),
  )
})

it("asks for Azure's endpoint", () => {
  expect(() => account('azure', { AZURE_OPENAI_API_KEY: KEY })).toThrow('AZURE_OPENAI_ENDPOINT is not set.')
})
