import { localeKey, UsageError } from '../contracts/index.js'
import type { Inspector } from '../project/planning/inspect.js'
import type { Target } from '../project/targets/target.js'

/** The private-use codes that Android, Chrome, Windows and CLDR set aside: en-XA, ar-XB, en-XC and qps-ploc. */
export function isPseudoLocale(locale: string): boolean {
  return /^qps(-|$)|-(x[abc]|ps(accent|bidi|crack)|pseudo)(-|$)/.test(localeKey(locale))
}

export function assertNoPseudoModel(targets: readonly Target[], inspector: Inspector): void {
  const target = targets.find((candidate) => inspector.isPseudo(candidate) && !isPseudoLocale(candidate.locale))
  if (!target) return

  throw new UsageError(
    'PSEUDO_NOT_PUBLISHED',
    `Pseudo-localised text is not published for ${target.locale}, a real locale.`,
    {
      hint: 'Use a real model, leave out --publish, or publish a pseudo-locale such as en-XA.',
    },
  )
}
