// A run brings a whole output up to date. A reviewer's text is written with the rest only where it cannot be written alone.
import { isAscii } from 'node:buffer'
import type { Change } from '../../contracts/index.js'
import { encodeText, type TextStyle } from '../../core/files/text.js'
import { isPersons, isSameText } from '../locks/lockfile.js'
import { bearsMark } from '../planning/flags.js'
import type { InspectedUnit, Inspection } from '../planning/inspect.js'
import type { Results } from '../planning/tasks.js'

export interface WayToWrite {
  /** What code would rewrite is left for the next run. */
  keepsRest: boolean
  /** Takes over when this way gives no sound output. */
  fallback?: WayToWrite
  /** Undefined if the output cannot be written this way. */
  write(inspection: Inspection, changes: ReadonlyMap<string, Change>): Promise<Buffer | undefined>
}

const WHOLE_FILE: WayToWrite = {
  keepsRest: false,
  write: (inspection, changes) => encoded(inspection, inspection.format.write(inspection.pair, changes)),
}

const CHANGES_ALONE: WayToWrite = {
  keepsRest: true,
  fallback: WHOLE_FILE,
  write: async (inspection, changes) =>
    encoded(inspection, (await import('./write-alone.js')).writeAlone(inspection, changes)),
}

const AS_IT_IS: WayToWrite = { keepsRest: true, write: async ({ output }) => output?.bytes }

export function wayToWrite(inspection: Inspection, results: Results): WayToWrite {
  const isReview = results.size > 0 && [...results.values()].every(({ over }) => over)
  if (!isReview) return WHOLE_FILE

  return isOnlyApproval(inspection, results) ? AS_IT_IS : CHANGES_ALONE
}

/** Accepting texts as they stand concerns only the lockfile, however much else in the output is pending. */
function isOnlyApproval({ target, units }: Inspection, results: Results): boolean {
  const staysAsItIs = ({ unit: { key, translation } }: InspectedUnit): boolean => {
    const result = results.get(key)
    if (!result) return true

    const isSame = result.over && isSameText(result.over, result.forms)
    const needsMark = bearsMark(result.flag) || (target.policy.markFuzzy && !isPersons(result))
    return Boolean(isSame && !needsMark && !translation?.draft && !translation?.source)
  }
  return units.every(staysAsItIs)
}

export async function encoded(inspection: Inspection, text: string | undefined): Promise<Buffer | undefined> {
  return text === undefined ? undefined : encodeText(text, styleFor(inspection, text))
}

/** An existing file keeps its style. A new one takes its source's line ends, and the encoding that it declares or shares. */
function styleFor({ format, source, output }: Inspection, text: string): TextStyle {
  const shared = format.sharesEncoding && !source.style.bom ? source.style.encoding : undefined
  if (output) return shared && isAscii(output.bytes) ? { ...output.style, encoding: shared } : output.style

  const encoding = shared ?? format.encodingOf?.(Buffer.from(text)) ?? 'utf-8'
  return { encoding, bom: /^utf-?16/i.test(encoding), crlf: source.style.crlf }
}
