// Most approvals change one word of one lockfile line. Making that change directly spares parsing a large file.
import { digest } from '../../core/digest.js'
import { isLive, lineOf, lockTextOf, salvageLock } from '../../project/locks/lockfile.js'
import type { Editor } from './changes.js'
import type { ChosenInTarget, ChosenUnit } from './choose.js'

/** Returns the units that it has approved. Undefined, with nothing done, where any needs more than its line changed. */
export async function approveInLock(
  editor: Editor,
  { target, table, chosen }: ChosenInTarget,
): Promise<ChosenUnit[] | undefined> {
  if (!chosen.every(({ row }) => table.isRecordedAt(row))) return undefined

  const waiting = new Map(chosen.map((unit) => [digest(unit.current.key), unit]))
  const lines = lockTextOf(editor.destination.read(target.lock))?.split('\n') ?? []
  const approved: ChosenUnit[] = []

  for (const [at, line] of lines.entries()) {
    const unit = line ? waiting.get(line.slice(0, line.indexOf(' '))) : undefined
    const [entry] = unit ? salvageLock(line) : []
    // A line of version 1 has yet to be given its source.
    if (!unit || !entry?.source || !isLive(entry)) continue

    waiting.delete(entry.id)
    if (entry.approved && !entry.flag) continue

    lines[at] = lineOf({ ...entry, approved: true, flag: undefined })
    approved.push(unit)
  }
  if (waiting.size > 0) return undefined
  if (approved.length === 0) return approved

  const text = lines.join('\n')
  await editor.saveLock(target.lock, target.locale, text)

  for (const { row } of approved) table.markApproved(row)
  editor.index.noteApproval(target, table, text)
  return approved.sort((a, b) => a.row - b.row)
}
