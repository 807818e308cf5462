import { homedir } from 'node:os'
import { join } from 'node:path'
import querystring from 'node:querystring'
import { parse } from 'ini'
import registryAuthToken from 'registry-auth-token'
import {
  type Environment,
  type ModelFile,
  type ModelSpec,
  type RuntimePackage,
  UsageError,
} from '../../contracts/index.js'
import { readIfPresent } from '../../core/files/atomic.js'

export interface Source {
  url: URL
  authorization?: string
  /** What the user can do when this source fails. */
  hint: string
}

export function hubSource(env: Environment, model: ModelSpec, file: ModelFile): Source {
  const hub = baseUrl(env.HF_ENDPOINT?.trim() || 'https://huggingface.co', 'HF_ENDPOINT')
  const token = env.HF_TOKEN?.trim()

  return {
    url: new URL(`${model.repository}/resolve/${model.revision}/${file.path}`, hub),
    authorization: basicAuthorization(hub) ?? (token ? `Bearer ${token}` : undefined),
    hint: 'Check the connection and HTTPS_PROXY, or set HF_ENDPOINT to a mirror of Hugging Face.',
  }
}

/** Follows the user's own npm settings. A project's .npmrc is not read: it could send any variable to any host. */
export function registrySource(env: Environment, { name, version }: RuntimePackage): Source {
  const setting = (key: string): string | undefined =>
    env[`npm_config_${key}`] || env[`NPM_CONFIG_${key.toUpperCase()}`]
  const text = readIfPresent(setting('userconfig') ?? join(env.HOME ?? homedir(), '.npmrc'))?.toString() ?? ''

  // `_auth` is tied to no registry, and npm itself refuses it.
  const { _auth, ...npmrc } = parse(text.replace(/\$\{(\w+)\??\}/g, (_, variable: string) => env[variable] ?? ''))
  const registry = baseUrl(setting('registry') ?? (npmrc.registry || 'https://registry.npmjs.org'), "npm's registry")
  const credentials = registryAuthToken(registry.href, { npmrc, recursive: true })

  return {
    url: new URL(`${name}/-/${name.replace(/^@.*\//, '')}-${version}.tgz`, registry),
    authorization: credentials ? `${credentials.type} ${credentials.token}` : basicAuthorization(registry),
    hint: 'Check the connection and HTTPS_PROXY, or set npm_config_registry to a registry that has this package.',
  }
}

export function baseUrl(text: string, setting: string): URL {
  if (!/^https?:\/\//i.test(text) || !URL.canParse(text)) {
    throw new UsageError('CONFIG_INVALID', `${setting} is not a web address.`, {
      hint: 'Write it in full, starting with https://.',
    })
  }
  return new URL(text.replace(/\/?$/, '/'))
}

export function basicAuthorization({ username, password }: URL): string | undefined {
  if (!username && !password) return undefined
  return `Basic ${Buffer.from(querystring.unescape(`${username}:${password}`)).toString('base64')}`
}
