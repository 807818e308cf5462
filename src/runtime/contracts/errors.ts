import type { RateLimits } from './pacing.js'

export const ExitCode = {
  done: 0,
  failed: 1,
  usage: 2,
  unavailable: 75,
  interrupted: 130,
  terminated: 143,
} as const

export type ExitCode = (typeof ExitCode)[keyof typeof ExitCode]

export interface ErrorDetails {
  /** What the user should do next. */
  hint?: string
  file?: string
  line?: number
  /** Defaults to `failed`. */
  exit?: ExitCode
  cause?: unknown
}

/** An error as it appears in results and in `--json` output. */
export interface Problem {
  code: string
  message: string
  hint?: string
  file?: string
  line?: number
}

const BRAND = Symbol.for('dragoman.error')

/** A failure that the user can act on. It is printed without a stack trace. */
export class DragomanError extends Error {
  readonly code: string
  readonly hint: string | undefined
  readonly file: string | undefined
  readonly line: number | undefined
  readonly exit: ExitCode

  constructor(code: string, message: string, details: ErrorDetails = {}) {
    super(message, { cause: details.cause })
    this.code = code
    this.hint = details.hint
    this.file = details.file
    this.line = details.line
    this.exit = details.exit ?? ExitCode.failed
  }

  /** A plugin may import another copy of this package than the one that runs, and its errors count all the same. */
  static override [Symbol.hasInstance](value: unknown): boolean {
    // biome-ignore lint/complexity/noThisInStatic: subclasses inherit this method, and keep the usual meaning.
    const { prototype } = this
    return prototype === DragomanError.prototype
      ? BRAND in Object(value)
      : Object.prototype.isPrototypeOf.call(prototype, Object(value))
  }

  get [BRAND](): true {
    return true
  }

  toProblem(): Problem {
    return { code: this.code, message: this.message, hint: this.hint, file: this.file, line: this.line }
  }
}

/** Wrong usage, configuration or credentials. */
export class UsageError extends DragomanError {
  constructor(code: string, message: string, details: ErrorDetails = {}) {
    super(code, message, { exit: ExitCode.usage, ...details })
  }
}

/** A file that its format cannot read or write. The runtime adds the file's name. */
export class FormatError extends DragomanError {
  constructor(message: string, details: ErrorDetails = {}) {
    super('FILE_MALFORMED', message, { hint: 'Fix the file and run again.', ...details })
  }
}

const PROVIDER_FAILURES = {
  PROVIDER_RATE_LIMITED: { retryable: true, exit: ExitCode.unavailable },
  /** 408, 5xx, a failed connection or a deadline. */
  PROVIDER_UNAVAILABLE: { retryable: true, exit: ExitCode.unavailable },
  PROVIDER_AUTH: { retryable: false, exit: ExitCode.usage },
  PROVIDER_CONFIG: { retryable: false, exit: ExitCode.usage },
  PROVIDER_QUOTA: { retryable: false, exit: ExitCode.failed },
  /** The provider's policy refuses this account or request outright. */
  PROVIDER_POLICY: { retryable: false, exit: ExitCode.failed },
  /** The same work may succeed in smaller requests. */
  PROVIDER_REQUEST_TOO_LARGE: { retryable: false, exit: ExitCode.failed },
} as const

export type ProviderErrorCode = keyof typeof PROVIDER_FAILURES

export interface ProviderErrorDetails extends ErrorDetails {
  /** The least time that the provider asked us to wait. */
  waitMs?: number
  limits?: RateLimits
}

export class ProviderError extends DragomanError {
  declare readonly code: ProviderErrorCode
  readonly retryable: boolean
  readonly waitMs: number | undefined
  readonly limits: RateLimits | undefined

  constructor(code: ProviderErrorCode, message: string, details: ProviderErrorDetails = {}) {
    super(code, message, { exit: PROVIDER_FAILURES[code].exit, ...details })
    this.retryable = PROVIDER_FAILURES[code].retryable
    this.waitMs = details.waitMs
    this.limits = details.limits
  }
}
