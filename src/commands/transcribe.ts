import { existsSync } from 'node:fs'
import { Args, Flags } from '@oclif/core'
import { JobCommand, type TranscriptOutput, type TranscriptResult } from '../cli/job-command.js'
import { durationFlags, engineFlags, outputFlags } from '../cli/job-flags.js'
import { counted, formatDuration, formatTable } from '../cli/terminal.js'
import { DragomanError, ExitCode, type Problem } from '../runtime/contracts/index.js'
import type { SoundChoice } from '../runtime/speech/audio/media-file.js'
import { type Benchmark, benchmarkEngine } from '../runtime/speech/transcription/engine/benchmark.js'
import { keepingEngine } from '../runtime/speech/transcription/engine/engine.js'
import { followFolder } from '../runtime/speech/transcription/intake/follow.js'
import {
  type PlannedTranscript,
  planOutputs,
  severalRecordings,
} from '../runtime/speech/transcription/intake/several.js'
import { type TranscribeOptions, whyUnfinished } from '../runtime/speech/transcription/intake/transcribe.js'
import { resultOf, startTranscription } from '../runtime/speech/transcription/operations/jobs.js'
import type { JobView } from '../runtime/speech/transcription/operations/views.js'

type RequestedOptions = Pick<TranscribeOptions, 'model' | 'language' | 'threads' | 'session' | keyof SoundChoice>

interface FileResult extends PlannedTranscript {
  outcome: 'written' | 'kept' | 'failed'
  job?: JobView
  problem?: Problem
}

/** Failures that concern one recording, so the rest go on. Any other, such as a wrong key, would fail them all. */
const OF_ONE_RECORDING = /^(AUDIO_|CHUNK_|NO_CHUNKS$|INPUT_NOT_FOUND$|JOB_UNFINISHED$|EDIT_CONFLICT$)/
const SOUND_FLAGS = ['track', 'channel', 'speakers']

export default class Transcribe extends JobCommand {
  static override summary = 'Transcribe audio or video, going on from where any earlier try stopped'
  static override usage = 'transcribe PATH... [FLAGS]'
  static override description =
    'With several files, or a folder of them, each transcript is written beside its recording, or into the folder that --output names. One that is there already is kept.'
  static override strict = false
  static override examples = [
    '<%= config.bin %> transcribe talk.mp4 --output talk.srt',
    '<%= config.bin %> transcribe talks/ --format srt',
    '<%= config.bin %> transcribe call.m4a --session sales --language de',
    '<%= config.bin %> transcribe call.wav --speakers channels',
    '<%= config.bin %> transcribe --follow chunks/ --output meeting.vtt',
    '<%= config.bin %> transcribe talk.mp4 --benchmark',
  ]
  static override args = {
    path: Args.string({
      required: true,
      ignoreStdin: true,
      description: 'An audio or video file, a folder of them, or a folder of chunks',
    }),
  }
  static override flags = {
    ...outputFlags,
    ...engineFlags,
    ...durationFlags,
    session: Flags.string({ char: 's', description: 'The session to join; by default a new one, named after PATH' }),
    track: Flags.integer({ min: 1, description: "Which of the file's sound tracks, from 1; its default otherwise" }),
    channel: Flags.integer({ min: 1, description: 'Only this channel, from 1, the left' }),
    speakers: Flags.option({ options: ['channels'] as const })({
      description: 'Label each channel as a speaker, as in a recorded call',
    }),
    follow: Flags.boolean({
      description: "Take a folder's chunks as another recorder finishes them, until Ctrl-C",
      exclusive: SOUND_FLAGS,
    }),
    benchmark: Flags.boolean({
      description: 'Report the speed by thread count, and store nothing',
      exclusive: ['follow', 'output', 'format', 'session', 'threads', ...SOUND_FLAGS],
    }),
  }

  async run(): Promise<TranscriptResult | Benchmark | { files: FileResult[] }> {
    const { args, argv, flags } = await this.parse(Transcribe)
    const { model, language, threads, session, track, channel, speakers } = flags
    const requested = { model, language, threads, session, track, channel, speakers }
    const takesOne = flags.follow || flags.benchmark
    if (takesOne && argv.length > 1) this.error('--follow and --benchmark take one PATH.')
    this.interruptAfter(flags['max-duration'])

    const several = takesOne ? undefined : severalRecordings(this.workspace, argv.map(String))
    if (several) return { files: await this.#transcribeSeveral(several, requested, flags) }

    const destination = this.destinationOf(flags)
    if (flags.benchmark) return this.#printBenchmark(await this.perform(benchmarkEngine, { ...requested, ...args }))

    const { job } = flags.follow
      ? await resultOf(
          this.workspace,
          await followFolder(this.workspace, args.path, { ...requested, stop: this.stopOnCtrlC() }),
        )
      : await this.perform(startTranscription, { ...requested, path: args.path, wait: true })

    return this.deliver(job, destination)
  }

  async #transcribeSeveral(
    paths: string[],
    requested: RequestedOptions,
    { output, format = 'txt' }: Partial<TranscriptOutput>,
  ): Promise<FileResult[]> {
    const planned = planOutputs(this.workspace, paths, format, output)
    const files: FileResult[] = []

    await keepingEngine(this.workspace, async () => {
      for (const file of planned) files.push({ ...file, ...(await this.#transcribeOneOf(file, requested, format)) })
    })

    const count = (wanted: FileResult['outcome']): number => files.filter(({ outcome }) => outcome === wanted).length
    const summary = [
      `Wrote ${counted(count('written'), 'transcript')}.`,
      count('kept') > 0 &&
        `Kept ${counted(count('kept'), 'that was', 'that were')} there; delete one to have it written again.`,
      count('failed') > 0 && `${counted(count('failed'), 'recording')} failed.`,
    ]
    this.print(summary.filter(Boolean).join(' '))
    if (count('failed') > 0) process.exitCode = ExitCode.failed
    return files
  }

  async #transcribeOneOf(
    { path, output }: PlannedTranscript,
    requested: RequestedOptions,
    format: TranscriptOutput['format'],
  ): Promise<Omit<FileResult, keyof PlannedTranscript>> {
    // The user did not name this output, and it may hold their own subtitles, so it is not replaced.
    if (existsSync(output)) return { outcome: 'kept' }

    try {
      const { job } = await this.perform(startTranscription, { ...requested, path, wait: true })
      if (job.status !== 'complete') throw whyUnfinished(job, path)

      await this.deliver(job, { output, format })
      return { outcome: 'written', job }
    } catch (error) {
      if (!(error instanceof DragomanError && OF_ONE_RECORDING.test(error.code))) throw error

      this.printProblems([error.toProblem()])
      return { outcome: 'failed', problem: error.toProblem() }
    }
  }

  #printBenchmark(result: Benchmark): Benchmark {
    const rows = result.timings.map(({ threads, ms, speed }) => [
      threads === result.defaultThreads ? `${threads} (default)` : String(threads),
      formatDuration(ms),
      `${speed.toFixed(1)}×`,
    ])

    this.print(formatTable(['Threads', `Time for ${formatDuration(result.audioMs)} of audio`, 'Speed'], rows))
    return result
  }
}
