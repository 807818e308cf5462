// Tells a server that is away from one that says no. No message holds any part of the URL that could be a password.
import { DrizzleQueryError } from 'drizzle-orm'
import pg from 'pg'
import { DragomanError, UsageError } from '../../../contracts/index.js'

const VARIABLE = 'DRAGOMAN_DATABASE_URL'
const FORM = 'postgres://user:password@host:5432/database'

/** A lost connection, too many connections, a start or a stop, an idle transaction, and a standby not yet promoted. */
const AWAY_STATES = /^(08(?!P01)|53300|57P0[1235]|25P03|25006)/
const AWAY_SOCKETS = /^(ECONN|EPIPE|ETIMEDOUT|EHOST|ENET|ENOTFOUND|EAI_AGAIN|EADDRNOTAVAIL|ENOENT)/
/** The driver gives these no code. */
const AWAY_MESSAGES = /^(Connection terminated|Query read timeout|timeout exp|timeout exceeded)|not queryable/
/** A deadlock, or a failure to serialise. */
const CLASH_STATES = /^(40P01|40001)$/
const UNTRUSTED = /CERT|UNABLE_TO_VERIFY/
const UNIQUE_VIOLATION = '23505'

const REFUSALS: [state: RegExp, reason: string][] = [
  [/^28/, 'The server does not accept this user and password from this machine.'],
  [/^3D000/, 'The server has no database of that name.'],
  [/^42501/, 'The user lacks a privilege: it must be allowed to create schemas in the database, and to use them.'],
]

/** Drizzle's wrapper quotes the statement with all its values. */
export function unwrap(error: unknown): unknown {
  return error instanceof DrizzleQueryError ? error.cause : error
}

function codeOf(error: unknown): string {
  return String((error as NodeJS.ErrnoException | undefined)?.code ?? '')
}

/** The driver reads the certificates and the key that the URL names. */
function isAboutFile(error: unknown): boolean {
  return (error as NodeJS.ErrnoException | undefined)?.syscall === 'open'
}

export function isAway(error: unknown): boolean {
  if (error instanceof pg.DatabaseError) return AWAY_STATES.test(codeOf(error))
  if (error instanceof DragomanError || !(error instanceof Error) || isAboutFile(error)) return false

  return AWAY_SOCKETS.test(codeOf(error)) || AWAY_MESSAGES.test(error.message)
}

export function isClash(error: unknown): boolean {
  // Two processes that create a schema at once collide in the server's own catalogs, even with IF NOT EXISTS.
  const isInCatalog = isFromServer(error) && error.code === UNIQUE_VIOLATION && error.schema === 'pg_catalog'
  return isInCatalog || CLASH_STATES.test(codeOf(error))
}

export function isFromServer(error: unknown): error is pg.DatabaseError {
  return error instanceof pg.DatabaseError
}

/** A `/`, `?` or `#` in a password would make its first half pass for the host or the port. */
export function checkUrl(url: string): void {
  const rest = /^postgres(?:ql)?:\/\/[^/?#]*(.*)$/is.exec(url)?.[1]
  const isWellFormed = rest !== undefined && !rest.replace(/[?&]\w+=[^&]*/g, '').includes('@')
  // A URL for a Unix socket has no host.
  if (isWellFormed && URL.canParse(url.replace('@/', '@localhost/'))) return

  throw new UsageError('DATABASE_URL_INVALID', `${VARIABLE} is not a PostgreSQL URL.`, {
    hint: `Write it as ${FORM}, with special characters in the password percent-encoded.`,
  })
}

export function connectionFailure(error: unknown): DragomanError {
  const code = codeOf(error)
  const refusal = REFUSALS.find(([state]) => state.test(code))?.[1]
  const hint = `Check ${VARIABLE} (${FORM}), and that the server is running.`
  if (refusal) return new UsageError('DATABASE_REFUSED', `${VARIABLE} cannot be used. ${refusal}`, { hint })

  if (isAboutFile(error)) {
    return new UsageError('DATABASE_URL_INVALID', `A file that ${VARIABLE} names cannot be read (${code}).`, {
      hint: 'Check its sslrootcert, sslcert and sslkey.',
    })
  }

  if (UNTRUSTED.test(code)) {
    return new UsageError(
      'DATABASE_UNREACHABLE',
      `The certificate of the server at ${VARIABLE} is not trusted (${code}).`,
      {
        hint: "Name its authority's certificate in the URL: ?sslmode=require&sslrootcert=FILE. To encrypt without checking the server, use sslmode=no-verify.",
      },
    )
  }

  // A system error's message names the host, which is whatever stood in that place.
  const reason = code && !isFromServer(error) ? code : (error as Error).message
  return new UsageError('DATABASE_UNREACHABLE', `No PostgreSQL server can be reached at ${VARIABLE} (${reason}).`, {
    hint,
  })
}

/** An error that does not come from the server passes as it is. */
export function statementFailure(error: unknown): unknown {
  if (!isFromServer(error)) return error
  if (REFUSALS.some(([state]) => state.test(codeOf(error)))) return connectionFailure(error)

  return new DragomanError('DATABASE_FAILED', `PostgreSQL failed: ${error.message}`, {
    hint: "See the server's log, and run again. Finished work is kept.",
    cause: error,
  })
}
