/** Such as 01:02:03.450. */
export function formatTimestamp(ms: number, decimalMark = '.'): string {
  const part = (amount: number, digits = 2): string => String(Math.floor(amount)).padStart(digits, '0')
  return `${part(ms / 3_600_000)}:${part((ms / 60_000) % 60)}:${part((ms / 1000) % 60)}${decimalMark}${part(ms % 1000, 3)}`
}

/** Such as 02:10, or 01:02:10. */
export function clockTime(ms: number): string {
  return formatTimestamp(ms).replace(/^00:|\.\d+$/g, '')
}
