import { hash } from 'node:crypto'

/** 64 bits of SHA-256: short enough for a lockfile line, and ample within one project. */
export function digest(text: string): string {
  return hash('sha256', text, 'hex').slice(0, 16)
}

/** The whole SHA-256 of several values, for keys that many projects share a table with. */
export function fingerprint(...parts: unknown[]): string {
  return hash('sha256', JSON.stringify(parts), 'base64url')
}
