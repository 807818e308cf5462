import type { Progress, Reporter } from '../runtime/core/reporter.js'
import { grouped, paint, printable } from './terminal.js'

const REDRAW_MS = 80
const PLAIN_LINE_MS = 5000
const BAR_CELLS = 24

/** Progress on stderr: live bars on a terminal, and a plain line now and then elsewhere. */
export class TerminalReporter implements Reporter {
  readonly #stream: NodeJS.WriteStream
  readonly #live: boolean
  readonly #bars = new Map<string, Progress>()
  readonly #printed = new Map<string, { at: number; done: number }>()
  #drawnLines = 0
  #redraw: NodeJS.Timeout | undefined

  constructor(stream: NodeJS.WriteStream) {
    this.#stream = stream
    this.#live = Boolean(stream.isTTY) && process.env.TERM !== 'dumb'
  }

  progress(progress: Progress): void {
    if (!this.#live) {
      this.#printLine(progress)
      return
    }
    this.#bars.set(progress.label, progress)
    this.#redraw ??= setTimeout(() => this.#draw(), REDRAW_MS).unref()
  }

  info(message: string): void {
    this.#draw(`${printable(message)}\n`)
  }

  warn(message: string): void {
    this.#draw(`${paint('yellow', 'warning:', this.#stream)} ${printable(message)}\n`)
  }

  /** Leaves the bars as they stand, so that other output can follow. */
  settle(): void {
    if (this.#bars.size > 0) this.#draw()
    this.#bars.clear()
    this.#printed.clear()
    this.#drawnLines = 0
  }

  #printLine(progress: Progress): void {
    const last = this.#printed.get(progress.label)
    const due = !last || progress.done === progress.total || performance.now() - last.at >= PLAIN_LINE_MS
    if (!due || last?.done === progress.done) return

    this.#printed.set(progress.label, { at: performance.now(), done: progress.done })
    this.#stream.write(`${printable(progress.label)}: ${amountOf(progress)}\n`)
  }

  #draw(above = ''): void {
    clearTimeout(this.#redraw)
    this.#redraw = undefined

    // The cursor cannot go back above the top of the screen.
    const bars = [...this.#bars.values()].slice(-Math.max(1, (this.#stream.rows || 24) - 2))
    const labelWidth = Math.max(0, ...bars.map(({ label }) => label.length))
    const erase = this.#drawnLines > 0 ? `\x1b[${this.#drawnLines}F\x1b[J` : ''

    this.#stream.write(erase + above + bars.map((bar) => `${this.#bar(bar, labelWidth)}\n`).join(''))
    this.#drawnLines = bars.length
  }

  #bar(progress: Progress, labelWidth: number): string {
    const filled = Math.floor(BAR_CELLS * Math.min(1, progress.total > 0 ? progress.done / progress.total : 0))
    const cells = '█'.repeat(filled) + '░'.repeat(BAR_CELLS - filled)
    const line = `${printable(progress.label).padEnd(labelWidth)}  ${cells}  ${amountOf(progress)}`

    return line
      .slice(0, (this.#stream.columns || 80) - 1)
      .replace(cells, paint(filled === BAR_CELLS ? 'green' : 'cyan', cells, this.#stream))
  }
}

function amountOf({ done, total, unit, detail }: Progress): string {
  const megabytes = (bytes: number): string => (bytes / 1e6).toFixed(1)
  const amount = unit === 'bytes' ? `${megabytes(done)}/${megabytes(total)} MB` : `${grouped(done)}/${grouped(total)}`

  return detail ? `${amount}  ${printable(detail)}` : amount
}
