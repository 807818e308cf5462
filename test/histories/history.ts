// What every history has: a seed, a format, and a list of steps.
import { Dice } from './dice.js'
import { EDIT_WEIGHTS } from './edits.js'
import { FORMATS, type TeamFormat } from './formats.js'
import type { Tree } from './tree.js'

export interface Step {
  /** Its place in the history as that was first made. */
  id: number
  kind: string
}

export interface History {
  seed: number
  format: TeamFormat
  /** It goes through real git and `--publish`. */
  publishes: boolean
  /** Every command is run whole, on real files. */
  isOnDisk: boolean
  steps: Step[]
}

/** Told of the tree that each step leaves. */
export type Observer = (title: string, tree: Tree) => void

const RUNS = { run: 22, stop: 3, kill: 6, approve: 3, restore: 4 }
const IN_WORKING_TREE = { ...EDIT_WEIGHTS, ...RUNS, edit: 4, redo: 3, switchBranch: 8, merge: 10, revert: 2 }
const PUBLISHED = { ...EDIT_WEIGHTS, ...RUNS, mergePullRequest: 10 }

/** One history in so many is published, since those cost far more. */
export const PUBLISHED_EVERY = 200
const ON_DISK_EVERY = 10

export function historyOf(seed: number): History {
  const dice = new Dice(seed)
  const publishes = seed % PUBLISHED_EVERY === 0
  const format = FORMATS[dice.weighted({ json: 3, yaml: 1, xliff: 2, gettext: 3, markdown: 2 })]
  const weights = { ...(publishes ? PUBLISHED : IN_WORKING_TREE) }

  if (format.name !== 'gettext') weights.msgmerge = 0
  if (format.name !== 'gettext' && format.name !== 'xliff') weights.toggleMark = 0
  if (!format.isKeyed) weights.renameKey = 0

  const kinds = ['run', ...Array.from({ length: 6 + dice.below(9) }, () => dice.weighted(weights)), 'run']
  return {
    seed,
    format,
    publishes,
    isOnDisk: seed % ON_DISK_EVERY === 0,
    steps: kinds.map((kind, index) => ({ id: index + 1, kind })),
  }
}
