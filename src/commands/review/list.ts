import { Flags } from '@oclif/core'
import { formatUnit } from '../../cli/print-units.js'
import { ReviewCommand, unitFlags } from '../../cli/review-command.js'
import { pathArgs } from '../../cli/selection-flags.js'
import { counted, grouped } from '../../cli/terminal.js'
import { listUnits } from '../../runtime/runs/review/operations.js'
import type { UnitList } from '../../runtime/runs/review/schemas.js'

const SHOWN = 50

export default class ReviewList extends ReviewCommand {
  static override summary = 'Show units with their source, translation and state, flagged ones first'
  static override strict = false
  static override args = pathArgs
  static override flags = {
    ...unitFlags,
    limit: Flags.integer({ description: `How many to show: ${SHOWN}, or all with --json`, min: 1 }),
    offset: Flags.integer({ description: 'How many to pass over first', min: 0 }),
  }
  static override examples = [
    '<%= config.bin %> review list --state flagged',
    '<%= config.bin %> review list --locale de --key "checkout.*" --json',
    '<%= config.bin %> review list --search invoice',
  ]

  async run(): Promise<UnitList> {
    const { argv, flags } = await this.parse(ReviewList)
    const limit = flags.limit ?? (this.jsonEnabled() ? undefined : SHOWN)
    const list = await this.perform(listUnits, { ...this.filterOf(argv, flags), limit, offset: flags.offset })
    const { units, total } = list

    if (!this.jsonEnabled()) for (const unit of units) this.print(`${formatUnit(unit)}\n`)
    const rest = total > units.length ? `, of which ${grouped(units.length)} are shown. --limit shows more` : ''
    this.conclude(`${counted(total, 'unit')}${rest}.`, list)
    return list
  }
}
