import { inputsIn } from '../locks/lockfile.js'
import { blockMapOf } from './excerpts/block-map.js'
import type { SettledOutput } from './excerpts/settled-files.js'
import type { Inspection } from './inspect.js'
import { keyedSamplesIn, type Sample } from './samples.js'

/** What a settled target has for the others of its locale, so that they need not read its files. */
export interface Offer {
  samples: Sample[]
  /** Of its lockfile's lines. */
  inputs: string[]
}

/** What findings were made from. It holds no parsed file. */
export interface Evidence {
  source: Buffer
  output: Buffer | undefined
  /** With LF line ends. */
  lockText: string | undefined
  linksToOthers: boolean
  /** As JSON, which takes far less memory. Undefined where it is not kept. */
  offer: string | undefined
  /** For a large output that the next edit of its source can do with an excerpt of. */
  settled: SettledOutput | undefined
}

export function evidenceOf(inspection: Inspection, { isSettled }: { isSettled: boolean }): Evidence {
  const { target, source, output, lockText, linksToOthers } = inspection
  const blocks = isSettled ? blockMapOf(inspection) : undefined
  const isOffered = isSettled && !target.neighbours.isAlone
  const { keys, samples } = blocks || isOffered ? keyedSamplesIn(inspection) : { keys: [], samples: [] }

  return {
    source: source.bytes,
    output: output?.bytes,
    lockText,
    linksToOthers,
    offer: isOffered ? JSON.stringify({ samples, inputs: inputsIn(lockText ?? '') } satisfies Offer) : undefined,
    settled: blocks && { blocks, keys, samples },
  }
}
