// The App Store and Google Play refuse a listing with a text that is too long. A file's path says which text it is.
import type { Pair, Reading, Unit } from '../../../runtime/contracts/index.js'

/** Where fastlane and Gradle Play Publisher keep them. */
const PLAY = '(?:metadata/android|play/listings)/[^/]+'
const APP_STORE = 'fastlane/metadata/(?:(?!android/)[^/]+/)?[^/]+'

const LIMITS = Object.entries({
  [`${PLAY}/title`]: 30,
  [`${PLAY}/short[-_]description`]: 80,
  [`${PLAY}/full[-_]description`]: 4000,
  [`(?:${PLAY}/changelogs|play/release-notes/[^/]+)/[^/]+`]: 500,
  [`${APP_STORE}/(?:name|subtitle)`]: 30,
  [`${APP_STORE}/keywords`]: 100,
  [`${APP_STORE}/promotional_text`]: 170,
  [`${APP_STORE}/(?:description|release_notes)`]: 4000,
}).map(([path, limit]) => ({ path: new RegExp(`(?:^|/)${path}\\.txt$`), limit }))

const lengthOf = (text = ''): number => [...text.trim()].length

/** The limit is the whole file's, so each paragraph gets the share that it has of the source. */
export function withStoreLimit(reading: Reading, { source, target }: Pair<{ path: string; text: string }>): Reading {
  const limit = LIMITS.find(({ path }) => path.test(source.path))?.limit
  if (limit === undefined) return reading

  const sizeOf = ({ verbatim, forms }: Unit): number => (verbatim ? 0 : lengthOf(forms[0]?.text))
  const words = reading.units.reduce((sum, unit) => sum + sizeOf(unit), 0)
  const room = limit - (lengthOf(source.text) - words)
  const fits = lengthOf(target?.text) <= limit

  const units = reading.units.map((unit) => {
    // While the file fits, a paragraph that is done may have more than its share.
    const isDone = fits && unit.translation && !unit.formerId
    if (unit.verbatim) return unit

    return { ...unit, maxLength: isDone ? room : Math.max(1, Math.floor((room * sizeOf(unit)) / words)) }
  })
  return { ...reading, units }
}
