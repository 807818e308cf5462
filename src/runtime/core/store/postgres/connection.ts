// The connection to PostgreSQL. While the server is away, work waits and is then done again from its start. A commit
// may have gone through unseen, so every piece of work has to be safe to repeat.
import { drizzle, type NodePgDatabase } from 'drizzle-orm/node-postgres'
import pg from 'pg'
import type { Workspace } from '../../workspace.js'
import type { SqlServer } from '../stores.js'
import { checkUrl, connectionFailure, isAway, isClash, isFromServer, statementFailure, unwrap } from './failures.js'
import { withExplicitTls } from './tls.js'

export type PostgresDatabase = NodePgDatabase & { $client: pg.PoolClient }
export type ConnectionContext = Pick<Workspace, 'clock' | 'reporter' | 'signal'>

const POOL = {
  max: 3,
  application_name: 'dragoman',
  keepAlive: true,
  allowExitOnIdle: true,
  connectionTimeoutMillis: 10_000,
  // A network that drops packets reports nothing.
  query_timeout: 60_000,
}
/** The server soon ends the transaction of a frozen process, which frees its locks for the others. */
export const BEGIN = "begin isolation level read committed; set local idle_in_transaction_session_timeout = '2s'"
/** An address that has never answered may be a wrong one. */
const FIRST_CONTACT_MS = 10_000
const FIRST_PAUSE_MS = 25
const LONGEST_PAUSE_MS = 1000
/** One broken connection is not worth a message. */
const QUIET_TRIES = 2

export class Connection implements SqlServer {
  readonly #pool: pg.Pool
  readonly #surroundings: ConnectionContext
  readonly #closing = new AbortController()
  readonly #databases = new WeakMap<pg.PoolClient, PostgresDatabase>()
  #hasAnswered = false
  #comeback: Promise<void> | undefined

  private constructor(url: string, surroundings: ConnectionContext) {
    this.#surroundings = surroundings
    this.#pool = new pg.Pool({ ...POOL, connectionString: withExplicitTls(url) })

    // A broken connection also fails the statement that uses it, and is dealt with there.
    this.#pool.on('error', () => {})
    this.#pool.on('connect', (client) => client.on('error', () => {}))
  }

  static async open(url: string, surroundings: ConnectionContext): Promise<Connection> {
    checkUrl(url)
    const connection = new Connection(url, surroundings)

    try {
      await connection.#untilReachable()
      return connection
    } catch (error) {
      await connection.close()
      throw error
    }
  }

  /** For statements that each stand alone. */
  async run<Result>(work: (database: PostgresDatabase) => PromiseLike<Result>): Promise<Result> {
    for (let tries = 0; ; tries++) {
      await this.#comeback

      try {
        return await this.#attempt(work)
      } catch (error) {
        if (!isAway(error) && !isClash(error)) throw statementFailure(error)
      }

      await this.#pause(tries)
      this.#comeback ??= this.#untilReachable().finally(() => {
        this.#comeback = undefined
      })
    }
  }

  transact<Result>(work: (database: PostgresDatabase) => Promise<Result>): Promise<Result> {
    return this.run(async (database) => {
      await database.$client.query(BEGIN)
      const result = await work(database)
      await database.$client.query('commit')
      return result
    })
  }

  executeSql(text: string, values?: unknown[]): Promise<{ rows: unknown[] }> {
    return this.run(({ $client }) => $client.query(text, values))
  }

  async close(): Promise<void> {
    if (this.#closing.signal.aborted) return

    this.#closing.abort(new Error('The connection to PostgreSQL is closed'))
    await this.#pool.end()
  }

  async #attempt<Result>(work: (database: PostgresDatabase) => PromiseLike<Result>): Promise<Result> {
    const client = await this.#pool.connect()
    const database = this.#databases.get(client) ?? drizzle({ client })
    this.#databases.set(client, database)

    try {
      const result = await work(database)
      client.release()
      return result
    } catch (error) {
      // Dropping the connection rolls back, whatever state it is in.
      client.release(true)
      throw unwrap(error)
    }
  }

  async #untilReachable(): Promise<void> {
    const { clock, reporter } = this.#surroundings
    const since = clock.now()

    for (let tries = 0; ; tries++) {
      try {
        await this.#attempt(({ $client }) => $client.query('select'))
        this.#hasAnswered = true
        if (tries > QUIET_TRIES) reporter.info('PostgreSQL is back.')
        return
      } catch (error) {
        this.#hasAnswered ||= isFromServer(error)
        if (!isAway(error) || (!this.#hasAnswered && clock.now() - since >= FIRST_CONTACT_MS))
          throw connectionFailure(error)
      }

      if (tries === QUIET_TRIES) reporter.warn('PostgreSQL is not answering. Work waits until it does.')
      await this.#pause(tries)
    }
  }

  /** Only waiting heeds a request to stop: a run that is stopped still has its ending to record. */
  #pause(tries: number): Promise<void> {
    const { clock, signal } = this.#surroundings
    const ms = Math.min(LONGEST_PAUSE_MS, FIRST_PAUSE_MS * 2 ** tries)

    return clock.sleep(ms, AbortSignal.any([signal, this.#closing.signal]))
  }
}
