// The built-in hosted providers, as data. The list of plugins reads it too, so it imports nothing that runs.
import type { ProviderAddress } from '../http/index.js'
import { TRANSLATION_MODELS } from '../suggested-models.js'

export interface HostedProvider {
  /** A complete `model` setting. */
  example: string
  keyVariable?: string
  fallbackKeyVariable?: string
  deterministic?: boolean
  /** Bearer by default. */
  headers?: (key: string) => Record<string, string>
  /** Azure has none: each customer has a host of their own. */
  baseUrl?: string
  urlVariable: string
  /** Added to the variable's URL unless that ends in a version, since the provider's own tools take a bare host. */
  apiPath?: string
  dailyLimit?: ProviderAddress['dailyLimit']
  hints?: (model: string) => ProviderAddress['hints']
}

/** In the order in which `init` prefers them. */
export const SERVICES = {
  openai: {
    example: TRANSLATION_MODELS.openai,
    keyVariable: 'OPENAI_API_KEY',
    baseUrl: 'https://api.openai.com/v1',
    urlVariable: 'OPENAI_BASE_URL',
  },
  anthropic: {
    example: TRANSLATION_MODELS.anthropic,
    keyVariable: 'ANTHROPIC_API_KEY',
    headers: (key) => ({ 'x-api-key': key, 'anthropic-version': '2026-10-21' }),
    baseUrl: 'https://api.anthropic.com/v1',
    urlVariable: 'ANTHROPIC_BASE_URL',
    apiPath: '/v1',
  },
  google: {
    example: TRANSLATION_MODELS.google,
    keyVariable: 'GEMINI_API_KEY',
    fallbackKeyVariable: 'GOOGLE_API_KEY',
    baseUrl: 'https://generativelanguage.googleapis.com/v1beta/openai',
    urlVariable: 'GOOGLE_GEMINI_BASE_URL',
    apiPath: '/v1beta/openai',
  },
  azure: {
    example: TRANSLATION_MODELS.azure,
    keyVariable: 'AZURE_OPENAI_API_KEY',
    headers: (key) => ({ 'api-key': key }),
    urlVariable: 'AZURE_OPENAI_ENDPOINT',
    apiPath: '/openai/v1',
    hints: (model) => ({
      notFound: `Set \`model\` in L10N.md to a deployment at AZURE_OPENAI_ENDPOINT, which has none named "${model}".`,
    }),
  },
  mistral: {
    example: TRANSLATION_MODELS.mistral,
    keyVariable: 'MISTRAL_API_KEY',
    baseUrl: 'https://api.mistral.ai/v1',
    urlVariable: 'MISTRAL_BASE_URL',
    apiPath: '/v1',
  },
  openrouter: {
    example: TRANSLATION_MODELS.openrouter,
    keyVariable: 'OPENROUTER_API_KEY',
    baseUrl: 'https://openrouter.ai/api/v1',
    urlVariable: 'OPENROUTER_BASE_URL',
  },
  together: {
    example: TRANSLATION_MODELS.together,
    keyVariable: 'TOGETHER_API_KEY',
    baseUrl: 'https://api.together.ai/v1',
    urlVariable: 'TOGETHER_BASE_URL',
  },
  groq: {
    example: TRANSLATION_MODELS.groq,
    keyVariable: 'GROQ_API_KEY',
    baseUrl: 'https://api.groq.com/openai/v1',
    urlVariable: 'GROQ_BASE_URL',
    apiPath: '/openai/v1',
    dailyLimit: 'requests',
  },
  deepl: {
    example: 'deepl',
    deterministic: true,
    keyVariable: 'DEEPL_AUTH_KEY',
    headers: (key) => ({ authorization: `DeepL-Auth-Key ${key}` }),
    baseUrl: 'https://api.deepl.com/v2',
    urlVariable: 'DEEPL_SERVER_URL',
    apiPath: '/v2',
    hints: () => ({
      badRequest:
        'Check `providers.deepl.options`. For a language that DeepL lacks, set another `model` in L10N/<locale>.md.',
    }),
  },
  ollama: {
    example: TRANSLATION_MODELS.ollama,
    baseUrl: 'http://localhost:11434/v1',
    urlVariable: 'OLLAMA_HOST',
    apiPath: '/v1',
    hints: (model) => ({
      unreachable: 'Start the server with `ollama serve`, or set OLLAMA_HOST to its address.',
      notFound: `Run \`ollama pull ${model}\`, or set another \`model\` in L10N.md.`,
    }),
  },
} satisfies Record<string, HostedProvider>
