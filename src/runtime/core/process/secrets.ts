import type { Environment } from '../../contracts/index.js'
import type { Registry } from '../registry.js'

const OWN_SECRETS = /^(DRAGOMAN_KEY_.*|DRAGOMAN_DATABASE_URL|DRAGOMAN_TOKEN|HF_TOKEN)$/
const LOOKS_SECRET = /(TOKEN|SECRET|PASSWORD|_KEY)$/i
const URL_CREDENTIALS = /(?<=\w:\/\/)[^\s/@]{1,512}@/g
/** Shorter values, such as the "x" that a local server accepts, would blot out ordinary text. */
const SHORTEST_SECRET = 6

export interface Secrets {
  /** The environment for a child process: this one's, without keys and tokens. */
  childEnvironment: Record<string, string | undefined>
  redact(text: string): string
}

export function secretsOf(env: Environment, registry: Registry): Secrets {
  const declared = new Set([
    ...[...registry.providers, ...registry.transcription].map((entry) => entry.keyVariable),
    ...registry.providers.map((entry) => entry.fallbackKeyVariable),
    ...registry.forges.flatMap((entry) => entry.tokenVariables),
  ])
  const isOurs = (name: string): boolean => declared.has(name) || OWN_SECRETS.test(name)

  const values = Object.entries(env)
    .filter(([name]) => isOurs(name) || LOOKS_SECRET.test(name))
    .map(([, value]) => value?.trim() ?? '')
    .filter((value) => value.length >= SHORTEST_SECRET)
    .sort((a, b) => b.length - a.length)

  return {
    childEnvironment: Object.fromEntries(Object.entries(env).filter(([name]) => !isOurs(name))),
    redact: (text) =>
      values.reduce((clean, value) => clean.replaceAll(value, '[secret]'), text).replace(URL_CREDENTIALS, '[secret]@'),
  }
}
