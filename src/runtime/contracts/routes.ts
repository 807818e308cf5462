// The way to the network, for plugins and downloads alike. The index leaves it out, since it loads undici.
import { Agent, type Dispatcher, EnvHttpProxyAgent } from 'undici'
import type { Environment } from './clock.js'
import { UsageError } from './errors.js'
import { isLoopback } from './loopback.js'

/** undici's own limits of 300 s are off: each request has one deadline, which the user can set. */
const AGENT_OPTIONS = { headersTimeout: 0, bodyTimeout: 0, connectTimeout: 30_000 }

/** Keeps connections alive, as many as there are requests at once, and picks the direct or the proxied ones. */
export class Routes {
  readonly #direct = new Agent(AGENT_OPTIONS)
  readonly #remote: Dispatcher

  constructor(env: Environment) {
    const httpProxy = proxyIn(env, 'HTTP_PROXY')
    const httpsProxy = proxyIn(env, 'HTTPS_PROXY')
    const noProxy = env.no_proxy || env.NO_PROXY || ''

    this.#remote =
      httpProxy || httpsProxy
        ? new EnvHttpProxyAgent({ ...AGENT_OPTIONS, httpProxy, httpsProxy, noProxy })
        : this.#direct
  }

  to(url: URL): Dispatcher {
    return isLoopback(url) ? this.#direct : this.#remote
  }

  async close(): Promise<void> {
    await Promise.all([this.#direct.destroy(), this.#remote.destroy()])
  }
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
