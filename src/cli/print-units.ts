import type { UnitView } from '../runtime/runs/review/units.js'
import { paint, printable } from './terminal.js'

const COLOURS = { flagged: 'yellow', stale: 'red', missing: 'red', machine: 'cyan', approved: 'green' } as const

export function formatUnit({ file, line, key, state, author, reason, source, translation, earlier }: UnitView): string {
  const rows = [
    ['key', key === source ? undefined : key],
    ['source', source],
    ['translation', translation],
    ['was', earlier?.translation],
    ['for', earlier?.source],
    ['reason', reason],
  ] as const
  const place = printable(line ? `${file}:${line}` : file)
  const by = author ? paint('dim', ` by ${printable(author)}`) : ''

  return [
    `${paint('bold', place)}  ${paint(COLOURS[state], state)}${by}`,
    ...rows.flatMap(([label, texts]) => [texts ?? []].flat().map((text) => formatRow(label, text))),
  ].join('\n')
}

function formatRow(label: string, text: string): string {
  return `  ${paint('dim', label.padEnd(11))}  ${printable(text).replaceAll('\n', `\n${' '.repeat(13)}| `)}`
}
