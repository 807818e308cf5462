import { formatTimestamp } from '../../contracts/timestamps.js'

/** Such as 02:10, or 01:02:10. */
export function clockTime(ms: number): string {
  return formatTimestamp(ms).replace(/^00:|\.\d+$/g, '')
}
