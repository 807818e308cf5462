import { expect, it } from 'vitest'
import { providers } from '../../../src/plugins/providers/index.js'
import { defaultModel } from '../../../src/runtime/translator/providers/model.js'
import { httpServer } from '../../support/http-server.js'
import { completion, connect, NEVER, requestFor } from './connect.js'

it.each([
  [{ GOOGLE_API_KEY: 'general' }, 'Bearer general'],
  [{ GOOGLE_API_KEY: 'general', GEMINI_API_KEY: 'own' }, 'Bearer own'],
])('signs in to Gemini with %j', async (keys, authorization) => {
  const { url, received } = await httpServer(() => ({ body: completion('["a"]') }))
  const provider = await connect('google/m', { ...keys, GOOGLE_GEMINI_BASE_URL: url })
  await provider.translate(requestFor(['Save']), NEVER)

  expect(received).toMatchObject([{ headers: { authorization } }])
})

it('chooses Gemini for GOOGLE_API_KEY, which may be for another service, only when no other key is set', () => {
  expect(defaultModel({ GOOGLE_API_KEY: 'key' }, providers)).toMatch(/^google\//)
  expect(defaultModel({ GOOGLE_API_KEY: 'key', GROQ_API_KEY: 'key' }, providers)).toMatch(/^groq\//)
})
