import { styleText } from 'node:util'
import type { Problem } from '../runtime/contracts/index.js'
import { widthOf } from '../runtime/contracts/text-width.js'

type Colour = 'red' | 'yellow' | 'green' | 'cyan' | 'dim' | 'bold'

/** Control characters and text direction overrides, but not tabs or line feeds. */
const UNPRINTABLE = /[^\P{Cc}\t\n]|[\u202A-\u202E\u2066-\u2069]/gu

/** Makes a user's or a model's text safe to print: it cannot move the cursor or recolour the terminal. */
export function printable(text: string): string {
  return text.replaceAll('\r\n', '\n').replace(UNPRINTABLE, '\uFFFD')
}

export function paint(colour: Colour, text: string, stream: NodeJS.WriteStream = process.stdout): string {
  const wanted = stream.isTTY && !process.env.NO_COLOR && process.env.TERM !== 'dumb'
  return wanted ? styleText(colour, text, { validateStream: false }) : text
}

/** "1 file", "2,048 files". */
export function counted(count: number, noun: string, plural = `${noun}s`): string {
  return `${grouped(count)} ${count === 1 ? noun : plural}`
}

export function grouped(count: number): string {
  // Not toLocaleString: its first call takes a tenth of a run with nothing to do.
  return String(count).replace(/\B(?=(\d{3})+$)/g, ',')
}

export function formatDuration(ms: number): string {
  const seconds = Math.round(ms / 1000)
  if (seconds < 60) return `${(ms / 1000).toFixed(1)} s`
  if (seconds < 3600) return `${Math.floor(seconds / 60)} min ${seconds % 60} s`
  return `${Math.floor(seconds / 3600)} h ${Math.floor((seconds % 3600) / 60)} min`
}

/** Left-aligned columns under a heading row. */
export function formatTable(heading: readonly string[], rows: readonly (readonly (string | number)[])[]): string {
  const cells = rows.map((row) =>
    row.map((cell) => (typeof cell === 'number' ? grouped(cell) : printable(cell).replace(/\s+/g, ' '))),
  )
  const widths = heading.map((title, column) =>
    cells.reduce((width, row) => Math.max(width, widthOf(row[column] ?? '')), title.length),
  )
  const line = (row: readonly string[]): string =>
    row
      .map((cell, column) => cell.padEnd((widths[column] ?? 0) + cell.length - widthOf(cell)))
      .join('  ')
      .trimEnd()

  return [paint('bold', line(heading)), ...cells.map(line)].join('\n')
}

export function formatProblem(
  problem: Problem & { check?: string },
  level: 'error' | 'warning' | 'review',
  stream: NodeJS.WriteStream,
): string {
  const place = problem.file === undefined ? '' : `${problem.file}${problem.line ? `:${problem.line}` : ''}: `
  // Indented, so that no line of quoted text can pass for a CI command.
  const message = printable(place + problem.message).replaceAll('\n', '\n  | ')
  const label = paint(level === 'error' ? 'red' : 'yellow', `${level}:`, stream)
  const codes = problem.check ? `${problem.code} ${printable(problem.check)}` : problem.code
  const hint = problem.hint ? `\n  ${printable(problem.hint).replaceAll('\n', '\n  | ')}` : ''

  return `${label} ${message} ${paint('dim', `[${codes}]`, stream)}${hint}`
}
