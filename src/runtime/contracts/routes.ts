// The way to the network, for plugins and downloads alike. The index leaves it out, since it loads undici.
import { Agent, type Dispatcher, EnvHttpProxyAgent } from 'undici'
import type { Environment } from './clock.js'
import { UsageError } from './errors.js'
import { isLoopback } from './loopback.js'

/** Turns off undici's limits of 300 s. Each request must say so, since one through a proxy does not get the agent's. */
export const NO_TIMEOUTS = { headersTimeout: 0, bodyTimeout: 0 }
export const PROXY_CURE =
  'Check HTTPS_PROXY and HTTP_PROXY, with a user and password if the proxy wants them. Have the host allowed there, or list it in NO_PROXY.'

const AGENT_OPTIONS = { connectTimeout: 30_000 }
/** undici gives the proxy's status only in its message. A timeout or a rate limit may pass, so it is no refusal. */
const PROXY_REFUSAL = /^Proxy (?:response|Authentication Required) \((?!408|429)(4\d\d)\)/

/** Keeps connections alive, as many as there are requests at once, and picks the direct or the proxied ones. */
export class Routes {
  readonly #direct = new Agent(AGENT_OPTIONS)
  readonly #remote: Dispatcher

  constructor(env: Environment) {
    const httpProxy = proxyIn(env, 'HTTP_PROXY')
    const httpsProxy = proxyIn(env, 'HTTPS_PROXY')
    const noProxy = env.no_proxy || env.NO_PROXY || ''

    // Many proxies open tunnels to port 443 only, so plain HTTP goes to them as an ordinary request.
    this.#remote =
      httpProxy || httpsProxy
        ? new EnvHttpProxyAgent({ ...AGENT_OPTIONS, httpProxy, httpsProxy, noProxy, proxyTunnel: false })
        : this.#direct
  }

  to(url: URL): Dispatcher {
    return isLoopback(url) ? this.#direct : this.#remote
  }

  async close(): Promise<void> {
    await Promise.all([this.#direct.destroy(), this.#remote.destroy()])
  }
}

/** What to say of a request that failed because the proxy would not pass it on. Undefined for any other failure. */
export function proxyRefusal(error: unknown): string | undefined {
  const status = error instanceof Error ? PROXY_REFUSAL.exec(error.message)?.[1] : undefined
  return status && `the proxy ${status === '407' ? 'wants a valid user and password' : 'refused it'} (${status})`
}

/** Empty when there is none, since undici would take undefined as leave to read `process.env`. */
function proxyIn(env: Environment, variable: string): string {
  const value = (env[variable.toLowerCase()] || env[variable] || '').trim()
  const url = value === '' || value.includes('://') ? value : `http://${value}`
  if (url === '' || URL.canParse(url)) return url

  // The value may hold a password, so it is not shown.
  throw new UsageError('PROXY_INVALID', `${variable} is not a URL.`, {
    hint: 'Write it as http://proxy.example.com:3128, or unset it.',
  })
}
