/** Such as 01:02:03.450. */
export function formatTimestamp(ms: number, decimalMark = '.'): string {
  const part = (amount: number, digits = 2): string => String(Math.floor(amount)).padStart(digits, '0')
  return `${part(ms / 3_600_000)}:${part((ms / 60_000) % 60)}:${part((ms / 1000) % 60)}${decimalMark}${part(ms % 1000, 3)}`
}
