// The catalogs of a plugin or a theme. WordPress loads `de_DE`, and never falls back on `de`.
import type { Ecosystem } from '../../runtime/contracts/index.js'
import { withChineseRegion } from './shared/spelling.js'

/** The two-letter languages that WordPress names without a region. */
const WITHOUT_REGION = new Set(
  'af am ar as az bo ca cy el eo et eu fi fy gd gu hr hy ja kk km kn lo lv mn mr ps sq sw te th tl uk ur vi'.split(' '),
)

export const wordpress: Ecosystem = {
  spellLocale(locale) {
    const spelling = withChineseRegion(locale)
    if (spelling.length !== 2 || WITHOUT_REGION.has(spelling)) return spelling

    const region = spelling === 'pt' ? 'PT' : new Intl.Locale(spelling).maximize().region
    return region ? `${spelling}_${region}` : spelling
  },
}
