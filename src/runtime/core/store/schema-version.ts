import { UsageError } from '../../contracts/index.js'

/** Throws when the database has had more migrations than this release knows. */
export function assertKnownVersion(version: number, latest: number): void {
  if (version <= latest) return

  throw new UsageError('DATABASE_TOO_NEW', 'The database was made by a newer release of Dragoman.', {
    hint: 'Upgrade Dragoman. The database has not been changed.',
  })
}
