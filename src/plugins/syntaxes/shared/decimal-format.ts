// The number patterns of java.text.DecimalFormat, such as `#,##0.00`.
const QUOTED = /'[^']*'/g
const EXPONENT = /(?<=[#0,.])E0*/
/** Optional digits stand outside required ones, and a group is never empty or in the fraction. */
const DIGITS = /^(?:,*#)*(?:,*0)*(?:\.0*#*)?$/

/** False where DecimalFormat throws. A name such as `percent` has no special character, and passes. */
export function isNumberPattern(pattern: string): boolean {
  const [positive = '', ...negative] = pattern.replace(QUOTED, ' ').split(';')
  const digits = positive.replace(EXPONENT, '').replace(/[^#0,.]/g, '')
  const [exponent] = EXPONENT.exec(positive) ?? []

  if (negative.length > 1 || (negative.length === 1 && digits === '')) return false
  if (exponent === 'E' || (exponent && !/[#0]/.test(digits))) return false

  return DIGITS.test(digits) && [positive, ...negative].every((own) => !/[%‰].*[%‰]/s.test(own))
}
