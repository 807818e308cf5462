import type { RefusedUnit, UnitText, UnitView } from '../runtime/runs/review/schemas.js'
import { writtenKey } from '../runtime/runs/review/written-key.js'
import { paint, printable } from './terminal.js'

const COLOURS = { flagged: 'yellow', stale: 'red', missing: 'red', machine: 'cyan', approved: 'green' } as const

export function formatUnit(unit: UnitView): string {
  const { file, line, key, state, author, reason, error, source, translation, note, earlier, version } = unit
  const rows = formatRows([
    ['key', key === source ? undefined : writtenKey(key)],
    ['source', source],
    ['note', note],
    ['translation', translation],
    ['was', earlier?.translation],
    ['for', earlier?.source],
    ['reason', reason],
    [error?.waived ? 'waived' : 'error', error?.message],
  ])
  const place = printable(line ? `${file}:${line}` : file)
  const standing = error && !error.waived ? paint('red', 'broken') : paint(COLOURS[state], state)
  const by = author ? paint('dim', ` by ${printable(author)}`) : ''

  return `${paint('bold', place)}  ${standing}${by}  ${paint('dim', version)}\n${rows}`
}

/** Both versions: the unit as it is, and the text that was not written. */
export function formatRefusedUnit({ key, text, current }: RefusedUnit): string {
  return formatRows([
    ['key', key === current?.source ? undefined : writtenKey(key)],
    ['source', current?.source],
    ['now', current?.translation],
    ['yours', text],
    ['version', current?.version],
  ])
}

function formatRows(rows: [label: string, texts: UnitText | undefined][]): string {
  return rows.flatMap(([label, texts]) => [texts ?? []].flat().map((text) => formatRow(label, text))).join('\n')
}

function formatRow(label: string, text: string): string {
  return `  ${paint('dim', label.padEnd(11))}  ${printable(text).replaceAll('\n', `\n${' '.repeat(13)}| `)}`
}
