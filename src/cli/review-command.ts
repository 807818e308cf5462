import { Flags } from '@oclif/core'
import { ExitCode } from '../runtime/contracts/index.js'
import { UNIT_STATES, type UnitState } from '../runtime/project/planning/tally.js'
import type { ActionInput, ReviewResult, UnitFilter } from '../runtime/runs/review/schemas.js'
import { BaseCommand } from './base-command.js'
import { formatPublication } from './print-runs.js'
import { formatRefusedUnit } from './print-units.js'
import { selectionFlags, selectionOf } from './selection-flags.js'
import { counted } from './terminal.js'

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
  search: Flags.string({ description: 'Only units with this text in their key, source, translation or note' }),
  publish: branchFlag,
}

export const actionFlags = {
  ...unitFlags,
  'if-version': Flags.string({
    description: 'Refuse if the unit has changed since `review list` showed this version',
    helpValue: 'VERSION',
  }),
}

interface UnitFlags {
  locale?: string[]
  key?: string[]
  state?: UnitState[]
  search?: string
  publish?: boolean
  'if-version'?: string
}

export abstract class ReviewCommand extends BaseCommand {
  protected filterOf(paths: unknown[], flags: UnitFlags): UnitFilter {
    const { key: keys = [], state: states = [], search, publish = false } = flags
    return { ...selectionOf(this.workspace, paths, flags), keys, states, search, publish }
  }

  protected choiceOf(paths: unknown[], flags: UnitFlags): ActionInput {
    return { ...this.filterOf(paths, flags), version: flags['if-version'] }
  }

  /** `whyNone` is said when nothing has happened and nothing has gone wrong. */
  protected concludeAction(verb: string, whyNone: string, result: ReviewResult): ReviewResult {
    const { units, refused, problems } = result
    const why = units.length + problems.length === 0 ? ` ${whyNone}` : ''

    for (const refusal of this.jsonEnabled() ? [] : refused) {
      this.printProblems([refusal])
      this.logToStderr('%s', formatRefusedUnit(refusal))
    }
    // The refusals come first among the problems.
    const others = problems.slice(this.jsonEnabled() ? 0 : refused.length)
    this.conclude(`${verb} ${counted(units.length, 'translation')}.${why}`, { ...result, problems: others })

    if (problems.length > 0) process.exitCode = ExitCode.failed
    return result
  }

  protected conclude(
    headline: string,
    { problems, publication }: Pick<ReviewResult, 'problems' | 'publication'>,
  ): void {
    this.printProblems(problems)
    this.print([headline, ...(publication ? formatPublication(publication) : [])].join('\n'))
    if (problems.length > 0) process.exitCode = ExitCode.failed
  }
}
