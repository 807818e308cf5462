import type { VNode } from 'preact'
import { useEffect, useState } from 'preact/hooks'
import { clockTime } from '../../runtime/speech/transcripts/timestamps.js'

export const count = (amount: number): string => amount.toLocaleString('en')

/** Such as "1 file" or "2,000 files". */
export const counted = (amount: number, one: string, many = `${one}s`): string =>
  `${count(amount)} ${amount === 1 ? one : many}`

/** Such as "150 MB" or "1.2 GB". */
export function fileSize(bytes: number): string {
  if (bytes >= 1e9) return `${Number((bytes / 1e9).toFixed(1))} GB`
  return bytes >= 1e6 ? `${Math.round(bytes / 1e6)} MB` : `${Math.ceil(bytes / 1e3)} kB`
}

export function When({ at }: { at: string }): VNode {
  return (
    <time dateTime={at}>{new Date(at).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'short' })}</time>
  )
}

/** Only shows a stored deadline. The retry itself is the service's. */
export function Countdown({ to }: { to: string }): VNode {
  const [now, setNow] = useState(Date.now())
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), 500)
    return () => clearInterval(timer)
  }, [])

  const leftMs = Date.parse(to) - now
  return (
    <time dateTime={to} title={to}>
      {leftMs > 0 ? `in ${clockTime(leftMs + 999)}` : 'now'}
    </time>
  )
}
