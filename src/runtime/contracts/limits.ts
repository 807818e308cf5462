/** Input past one of these gets a quick refusal. */
export const LIMITS = {
  fileBytes: 50 * 1024 * 1024,
  stringBytes: 1024 * 1024,
  /** Enforced by each format, which alone knows what nesting means. */
  nesting: 200,
} as const

/** How long a provider may take over one reply, unless its `timeout` is set. */
export const DEFAULT_TIMEOUT_SECONDS = 600
