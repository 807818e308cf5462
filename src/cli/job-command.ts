import { DragomanError, ExitCode } from '../runtime/contracts/index.js'
import { rememberExport } from '../runtime/core/store/exported-subtitles.js'
import { exportRecording } from '../runtime/speech/transcription/operations/recordings.js'
import type { JobView } from '../runtime/speech/transcription/operations/views.js'
import { formatOfPath, type TranscriptFormat } from '../runtime/speech/transcripts/render.js'
import { clockTime } from '../runtime/speech/transcripts/timestamps.js'
import { BaseCommand } from './base-command.js'
import { chunksOf, stateOf } from './job-output.js'
import { formatDuration, printable } from './terminal.js'
import { assertReplaceable, writeTranscript } from './transcript-file.js'

/** Where a transcript goes: a file, or else stdout. */
export interface TranscriptOutput {
  output?: string
  format: TranscriptFormat
}

export interface TranscriptResult {
  job: JobView
  /** The file that was written. */
  output?: string
  /** The transcript, when no file was asked for. */
  content?: string
}

/** An abandoned inference would keep the process alive until it ends. */
const GRACE_MS = 1000

/** A command that runs a transcription job, or hands out its transcript. */
export abstract class JobCommand extends BaseCommand {
  protected interruptAfter(ms: number | undefined): void {
    if (ms === undefined) return

    const exit = ExitCode.terminated
    const hint = 'Finished work is saved. Run the command again to go on.'
    setTimeout(() => {
      this.stopSignals.abort(new DragomanError('INTERRUPTED', `Stopped after ${formatDuration(ms)}.`, { exit, hint }))
      setTimeout(() => process.exit(exit), GRACE_MS).unref()
    }, ms).unref()
  }

  /** Turns the first Ctrl-C into Stop. The next one interrupts, as usual. */
  protected stopOnCtrlC(): AbortSignal {
    const stop = new AbortController()

    this.stopSignals.divertCtrlC(() => {
      this.reporter.info('Stopped. Finishing the transcript; Ctrl-C again leaves that for later.')
      stop.abort()
    })
    return stop.signal
  }

  /** Call it before any work, so that a wrong name costs no wait. */
  protected destinationOf({ output, format }: Partial<TranscriptOutput>): TranscriptOutput {
    if (output === undefined || output === '-') return { format: format ?? 'txt' }

    const destination = { output, format: format ?? formatOfPath(output) }
    assertReplaceable(output)
    return destination
  }

  /** Hands out the transcript of a job that is complete, and otherwise says why there is none. */
  protected async deliver(job: JobView, destination: TranscriptOutput): Promise<TranscriptResult> {
    if (job.status !== 'complete') return this.conclude(job)

    const { content, turns, durationMs } = await this.perform(exportRecording, {
      id: job.recordingId,
      format: destination.format,
    })

    if (turns === 0) this.reporter.warn('No speech was found, so the transcript is empty.')
    const summary = `Transcribed ${clockTime(durationMs)} into the session ${job.sessionName}.`
    return { job, ...this.handOut(content, destination, summary) }
  }

  /** Writes or prints the transcript, then reports the summary and the file's name. */
  protected handOut(
    content: string,
    { output, format }: TranscriptOutput,
    summary?: string,
  ): Omit<TranscriptResult, 'job'> {
    this.reporter.settle()

    if (output !== undefined) writeTranscript(output, content)
    else if (!this.jsonEnabled()) process.stdout.write(process.stdout.isTTY ? printable(content) : content)

    if (format === 'srt' || format === 'vtt') rememberExport(this.workspace, content, output)

    const said = [summary, output && `Wrote ${output}.`].filter(Boolean).join(' ')
    if (said !== '') this.reporter.info(said)
    return output === undefined ? { content } : { output }
  }

  /** Says how a job ended, and sets the exit code. */
  protected conclude(job: JobView): { job: JobView } {
    if (job.reason) this.printProblems([job.reason])
    this.reporter.settle()
    this.reporter.info(`${job.id}, of ${job.recordingId}: ${stateOf(job)}, ${chunksOf(job)} chunks.`)

    if (job.status === 'waiting') {
      this.reporter.info(`It has caught up. \`dragoman recordings finish ${job.recordingId}\` ends the recording.`)
    } else if (job.status !== 'complete') {
      process.exitCode = job.reason?.exit ?? ExitCode.failed
    }
    return { job }
  }
}
