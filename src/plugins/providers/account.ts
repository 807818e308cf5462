// Decides where a provider's requests go and which key goes with them. Transcription engines use it too.
import { type ConnectOptions, type Environment, ProviderError } from '../../runtime/contracts/index.js'
import type { ProviderAddress } from '../http/index.js'
import { type HostedProvider, SERVICES } from './services.js'

const ENDS_IN_VERSION = /\/v\d\w*(\/openai)?$/
/** Providers' pages often show the whole URL of a call. */
const CALL_PATH = /\/(chat\/completions|audio\/transcriptions|(?<=\/v\d\/)(messages|translate))\/*$/
const DEEPL_FREE_URL = 'https://api-free.deepl.com/v2'
const OLLAMA_PORT = '11434'

export type AccountOptions = Pick<ConnectOptions, 'name' | 'model' | 'settings' | 'env' | 'assertAllowed'>

const bearer = (key: string): Record<string, string> => ({ authorization: `Bearer ${key}` })

/**
 * A `base_url` comes from a repository's files, so it never gets a built-in provider's key, whatever its name.
 * `keylessModel` is suggested when the key is missing, by a caller that knows one fit for its work.
 */
export function accountOf(options: AccountOptions, keylessModel?: string): ProviderAddress {
  const { name, model, settings } = options
  const access = settings.base_url ? ownServer(options, settings.base_url) : builtInService(options, keylessModel)

  return { name, model, timeoutSeconds: settings.timeout, ...access }
}

type Access = Omit<ProviderAddress, 'name' | 'model'>

function ownServer({ name, env }: AccountOptions, baseUrl: string): Access {
  const keyVariable = `DRAGOMAN_KEY_${name.toUpperCase().replace(/[^A-Z0-9]/g, '_')}`
  const secret = keyIn(env, keyVariable)
  const urlSetting = `\`providers.${name}.base_url\``

  return {
    endpoint: parseUrl(baseUrl, urlSetting),
    headers: secret ? bearer(secret) : {},
    secret,
    keyVariable,
    urlSetting,
  }
}

function builtInService({ name, model, env, assertAllowed }: AccountOptions, keylessModel: string | undefined): Access {
  const service = new Map<string, HostedProvider>(Object.entries(SERVICES)).get(name)
  if (!service) {
    throw new ProviderError('PROVIDER_CONFIG', `The provider "${name}" has no address.`, {
      hint: `Set \`providers.${name}.base_url\` in L10N.md.`,
    })
  }

  const { headers = bearer } = service
  const keyVariable =
    [service.keyVariable, service.fallbackKeyVariable].find((variable) => variable && keyIn(env, variable)) ??
    service.keyVariable
  const secret = keyVariable && keyIn(env, keyVariable)
  const endpoint = endpointOf(service, env, secret)
  assertAllowed?.(endpoint)

  if (keyVariable && !secret) {
    const otherwise = keylessModel ? `, or use \`--model ${keylessModel}\`, which needs no key` : ''
    throw new ProviderError('PROVIDER_AUTH', `${name} needs a key, and ${keyVariable} is not set.`, {
      hint: `Set ${keyVariable} in the environment${otherwise}.`,
    })
  }

  return {
    endpoint,
    headers: { ...(secret && headers(secret)), ...(service === SERVICES.openai && billingHeaders(env)) },
    secret,
    keyVariable,
    urlSetting: service.urlVariable,
    suggestedModel: service.example,
    dailyLimit: service.dailyLimit,
    hints: service.hints?.(model),
  }
}

function billingHeaders(env: Environment): Record<string, string> {
  const organization = keyIn(env, 'OPENAI_ORG_ID')
  const project = keyIn(env, 'OPENAI_PROJECT_ID')
  return { ...(organization && { 'openai-organization': organization }), ...(project && { 'openai-project': project }) }
}

function keyIn(env: Environment, variable: string): string | undefined {
  const key = env[variable]?.trim()
  if (!key || /^[\x20-\x7e]+$/.test(key)) return key || undefined

  throw new ProviderError('PROVIDER_AUTH', `${variable} holds a line break or another character that no key has.`, {
    hint: `Copy the key into ${variable} again.`,
  })
}

function endpointOf(service: HostedProvider, env: Environment, secret: string | undefined): URL {
  const { urlVariable, apiPath } = service
  const given = env[urlVariable]?.trim()

  if (!given) {
    if (service === SERVICES.deepl && secret?.endsWith(':fx')) return new URL(DEEPL_FREE_URL)
    if (service.baseUrl) return new URL(service.baseUrl)

    throw new ProviderError('PROVIDER_CONFIG', `${urlVariable} is not set.`, {
      hint: 'Set it to the address of your resource, such as https://my-resource.openai.azure.com.',
    })
  }

  const url = parseUrl(service === SERVICES.ollama ? ollamaUrl(given) : given, urlVariable)
  if (service === SERVICES.azure) {
    // The portal shows the whole URL of the older route, by deployment and API version.
    url.pathname = url.pathname.replace(/\/openai(\/.*)?$/, '')
    url.search = ''
  }

  const path = url.pathname.replace(/\/+$/, '')
  url.pathname = apiPath && !ENDS_IN_VERSION.test(path) ? path + apiPath : path
  return url
}

/** OLLAMA_HOST is also where the server listens, so it may be as short as `0.0.0.0` or `:11434`. */
function ollamaUrl(given: string): string {
  const withScheme = given.includes('://')
    ? given
    : `http://${given.replace(/^[^/]*/, (host) => (/:\d+$/.test(host) ? host : `${host}:${OLLAMA_PORT}`))}`

  return withScheme.replace(/\/\/(0\.0\.0\.0|\[::\])?(?=[:/]|$)/, '//127.0.0.1')
}

/** The text is not shown: it may hold a password, or be a key set in the wrong variable. */
function parseUrl(text: string, setting: string): URL {
  const url = URL.canParse(text) ? new URL(text) : undefined

  if (!url || !/^https?:$/.test(url.protocol)) {
    throw new ProviderError('PROVIDER_CONFIG', `${setting} is not an HTTP or HTTPS URL.`, {
      hint: 'Write it in full, such as https://example.com/v1.',
    })
  }
  if (url.username || url.password) {
    throw new ProviderError('PROVIDER_CONFIG', `${setting} holds a user name or password.`, {
      hint: "Remove it from the URL, and set the key in the provider's key variable.",
    })
  }

  url.pathname = url.pathname.replace(CALL_PATH, '')
  return url
}
