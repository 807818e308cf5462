/** Input past one of these gets a quick refusal. */
export const LIMITS = {
  fileBytes: 50 * 1024 * 1024,
  stringBytes: 1024 * 1024,
  /** Enforced by each format, which alone knows what nesting means. */
  nesting: 200,
} as const
