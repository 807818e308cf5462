import { basename } from 'node:path'
import { SAMPLE_RATE } from '../../../contracts/index.js'
import type { Reporter } from '../../../core/reporter.js'
import type { Recording } from '../../transcripts/recordings.js'
import { clockTime } from '../../transcripts/timestamps.js'

const LONGEST_LABEL = 24

/** The bar of one job: chunks done, and once some have been timed, the speed and the time left. */
export class JobProgress {
  readonly #reporter: Reporter
  readonly #label: string
  #timedSamples = 0
  #timedMs = 0

  constructor(reporter: Reporter, recording: Recording) {
    const name = recording.kind === 'capture' ? 'Recording' : basename(recording.source)
    this.#reporter = reporter
    this.#label = name.length > LONGEST_LABEL ? `${name.slice(0, LONGEST_LABEL - 1)}…` : name
  }

  addTiming(samples: number, ms: number): void {
    this.#timedSamples += samples
    this.#timedMs += ms
  }

  show(done: number, total: number, samplesLeft = 0): void {
    this.#reporter.progress({ label: this.#label, done, total, detail: this.#pace(samplesLeft) })
  }

  #pace(samplesLeft: number): string | undefined {
    if (this.#timedSamples === 0 || this.#timedMs <= 0) return undefined

    const samplesAMs = this.#timedSamples / this.#timedMs
    const speed = `${((samplesAMs * 1000) / SAMPLE_RATE).toFixed(1)}× speed`
    return samplesLeft > 0 ? `${speed}, ${clockTime(samplesLeft / samplesAMs + 999)} left` : speed
  }
}
