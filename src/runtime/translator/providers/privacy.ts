import { isLoopback, UsageError } from '../../contracts/index.js'

/** Enforces `local_only`. An embedded provider has no endpoint. */
export function assertLocal(modelId: string, endpoint: URL | undefined): void {
  if (endpoint === undefined || isLoopback(endpoint)) return

  throw new UsageError('LOCAL_ONLY', `local_only is on, and ${modelId} would send data to ${endpoint.host}.`, {
    hint: 'Use an embedded model or a server on this machine.',
  })
}
