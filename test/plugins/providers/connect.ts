import { onTestFinished } from 'vitest'
import { providers } from '../../../src/plugins/providers/index.js'
import type {
  ProviderError,
  ProviderSettings,
  RequestItem,
  TranslationRequest,
} from '../../../src/runtime/contracts/index.js'
import { spansToKeep } from '../../../src/runtime/translator/messages/sentence.js'
import { resolveModel } from '../../../src/runtime/translator/providers/model.js'
import { httpServer, type Responder } from '../../support/http-server.js'
import { sentencesOf } from '../../support/messages.js'

export const KEY = 'sk-test-0123456789abcdef'
export const NEVER = new AbortController().signal

/** Each provider's variables for its key and its base URL. */
export const VARIABLES: Record<string, [key: string | undefined, url: string | undefined]> = {
  openai: ['OPENAI_API_KEY', 'OPENAI_BASE_URL'],
  azure: ['AZURE_OPENAI_API_KEY', 'AZURE_OPENAI_ENDPOINT'],
  google: ['GEMINI_API_KEY', 'GOOGLE_GEMINI_BASE_URL'],
  together: ['TOGETHER_API_KEY', 'TOGETHER_BASE_URL'],
  openrouter: ['OPENROUTER_API_KEY', 'OPENROUTER_BASE_URL'],
  groq: ['GROQ_API_KEY', 'GROQ_BASE_URL'],
  mistral: ['MISTRAL_API_KEY', 'MISTRAL_BASE_URL'],
  ollama: [undefined, 'OLLAMA_HOST'],
  anthropic: ['ANTHROPIC_API_KEY', 'ANTHROPIC_BASE_URL'],
  deepl: ['DEEPL_AUTH_KEY', 'DEEPL_SERVER_URL'],
  'my-server': ['DRAGOMAN_KEY_MY_SERVER', undefined],
}

/** Connects as the runtime does. */
export async function connect(id: string, env: Record<string, string> = {}, settings: ProviderSettings = {}) {
  const { entry, name, model } = resolveModel(id, providers, { [id.split('/')[0]!]: settings })
  const models = { ensure: () => Promise.reject(new Error('No model is downloaded here')) }
  const provider = await (await entry.load()).connect({ name, model, settings, env, models })

  onTestFinished(() => provider.close?.())
  return provider
}

/** An item whose printf variables, braces, tags and URLs are kept. */
export function item(text: string, rest: Partial<RequestItem> = {}): RequestItem {
  const [sentence] = sentencesOf(text)
  const indent = sentence!.margins[0].length
  const keep = spansToKeep(sentence!, []).map((span) => ({
    ...span,
    start: span.start + indent,
    end: span.end + indent,
  }))

  return { text, keep, ...rest }
}

export function requestFor(
  texts: (string | RequestItem)[],
  rest: Partial<TranslationRequest> = {},
): TranslationRequest {
  const items = texts.map((text) => (typeof text === 'string' ? item(text) : text))

  return {
    sourceLocale: 'en',
    locale: 'de',
    messages: [
      { role: 'system', content: 'Translate into German.' },
      { role: 'user', content: JSON.stringify(items.map(({ text }) => text)) },
    ],
    items,
    expectedOutputTokens: 100,
    ...rest,
  }
}

/** A provider that talks to a loopback server. */
export async function served(id: string, respond: Responder, settings: ProviderSettings = {}) {
  const server = await httpServer(respond)
  const [key, url] = VARIABLES[id.split('/')[0]!]!
  const env = { ...(key && { [key]: KEY }), ...(url && { [url]: server.url }) }
  const provider = await connect(id, env, url ? settings : { ...settings, base_url: `${server.url}/v1/` })

  const translate = (request = requestFor(['Save', 'Hello %s']), signal = NEVER) => provider.translate(request, signal)
  const failure = () =>
    translate().then(
      (reply) => Promise.reject(new Error(`Expected a failure, got ${JSON.stringify(reply)}`)),
      (error: ProviderError) => error,
    )

  return { ...server, provider, translate, failure, bodies: () => server.received.map(({ json }) => json) }
}

export function completion(content: unknown, choice: object = {}) {
  const usage = { prompt_tokens: 30, completion_tokens: 9, total_tokens: 39 }
  return { choices: [{ index: 0, message: { role: 'assistant', content }, finish_reason: 'stop', ...choice }], usage }
}

export function anthropicMessage(text: string, rest: object = {}) {
  const usage = { input_tokens: 30, output_tokens: 9, cache_creation_input_tokens: null, cache_read_input_tokens: null }
  return {
    type: 'message',
    role: 'assistant',
    content: [{ type: 'text', text }],
    stop_reason: 'end_turn',
    usage,
    ...rest,
  }
}
