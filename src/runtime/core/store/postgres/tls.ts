const LOOSE_MODE = /(?<=[?&]sslmode=)(prefer|require|verify-ca)(?=&|$)/

/**
 * Spells out how far the URL's `sslmode` checks the server, which the driver otherwise guesses with a warning. With a
 * `sslrootcert` the modes mean what they do to psql. Without one the certificate is checked in full, unlike in psql,
 * so that the password never goes to an unknown server unless the URL says `no-verify`.
 */
export function withExplicitTls(url: string): string {
  const mode = LOOSE_MODE.exec(url)?.[0]
  if (mode === undefined || /[?&]uselibpqcompat=/.test(url)) return url

  const namesAuthority = mode !== 'prefer' && /[?&]sslrootcert=[^&]/.test(url)
  return namesAuthority ? `${url}&uselibpqcompat=true` : url.replace(LOOSE_MODE, 'verify-full')
}
