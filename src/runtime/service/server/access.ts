import { hash, timingSafeEqual } from 'node:crypto'
import type { MiddlewareHandler } from 'hono'
import { UsageError } from '../../contracts/index.js'

const LOOPBACK_HOST = /^(127\.0\.0\.1|localhost|\[::1\])(:\d{1,5})?$/i

/** Keeps out other sites' pages, also those whose name has been pointed at this machine. */
export const sameOriginOnly: MiddlewareHandler = (context, next) => {
  const host = context.req.header('host') ?? ''
  const origin = context.req.header('origin')

  if (!LOOPBACK_HOST.test(host)) {
    throw new UsageError('HOST_REFUSED', 'This service answers only at a loopback address.', {
      hint: 'Use 127.0.0.1 or localhost.',
    })
  }
  if (origin !== undefined && origin.toLowerCase() !== `http://${host.toLowerCase()}`) {
    throw new UsageError('ORIGIN_REFUSED', 'This service answers no page but its own.')
  }
  return next()
}

/** A header rather than a cookie, which a browser would also send to every other port of this machine. */
export function tokenRequired(token: string, isAlsoAccepted?: (given: string) => boolean): MiddlewareHandler {
  const expected = hash('sha256', token, 'buffer')

  return (context, next) => {
    const given = /^Bearer +(.+)$/i.exec(context.req.header('authorization') ?? '')?.[1] ?? ''
    if (timingSafeEqual(hash('sha256', given, 'buffer'), expected) || isAlsoAccepted?.(given)) return next()

    throw new UsageError('TOKEN_REQUIRED', 'The token is missing or wrong.', {
      hint: 'Open the link that `dragoman serve` printed, or send its token as "Authorization: Bearer TOKEN".',
    })
  }
}
