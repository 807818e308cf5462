import { Flags } from '@oclif/core'
import { ExitCode } from '../runtime/contracts/index.js'
import { UNIT_STATES, type UnitState } from '../runtime/project/planning/tally.js'
import type { ReviewResult } from '../runtime/runs/review/operations.js'
import type { UnitFilter } from '../runtime/runs/review/units.js'
import { BaseCommand } from './base-command.js'
import { formatPublication } from './print-runs.js'
import { selectionFlags, selectionOf } from './selection-flags.js'

export const branchFlag = Flags.boolean({
  description: 'Work on the translation branch, and leave the working tree alone',
})

export const unitFlags = {
  locale: selectionFlags.locale,
  key: Flags.string({
    char: 'k',
    description: 'Only these keys; * stands for anything',
    multiple: true,
    multipleNonGreedy: true,
  }),
  state: Flags.option({
    description: 'Only units in these states',
    options: UNIT_STATES,
    multiple: true,
    multipleNonGreedy: true,
    delimiter: ',',
  })(),
  publish: branchFlag,
}

interface UnitFlags {
  locale?: string[]
  key?: string[]
  state?: UnitState[]
  publish?: boolean
}

export abstract class ReviewCommand extends BaseCommand {
  protected filterOf(paths: unknown[], flags: UnitFlags): UnitFilter {
    const { key: keys = [], state: states = [], publish = false } = flags
    return { ...selectionOf(this.workspace, paths, flags), keys, states, publish }
  }

  protected conclude(headline: string, { problems, publication }: Omit<ReviewResult, 'units'>): void {
    this.printProblems(problems)
    this.print([headline, ...(publication ? formatPublication(publication) : [])].join('\n'))
    if (problems.length > 0) process.exitCode = ExitCode.failed
  }
}
