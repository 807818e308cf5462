import { UsageError } from '../contracts/index.js'

/** A parsed URL spells every form of a loopback address in one of these ways. */
const LOOPBACK = /^(localhost|127(\.\d{1,3}){3}|\[::1\])$/

/** Enforces `local_only`. An embedded provider has no endpoint. */
export function assertLocal(modelId: string, endpoint: URL | undefined): void {
  if (endpoint === undefined || LOOPBACK.test(endpoint.hostname)) return

  throw new UsageError('LOCAL_ONLY', `local_only is on, and ${modelId} would send data to ${endpoint.host}.`, {
    hint: 'Use an embedded model or a server on this machine.',
  })
}
