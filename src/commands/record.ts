import { Flags } from '@oclif/core'
import { JobCommand, type TranscriptResult } from '../cli/job-command.js'
import { durationFlags, engineFlags, outputFlags } from '../cli/job-flags.js'
import { record } from '../runtime/speech/transcription/intake/record.js'
import { resultOf } from '../runtime/speech/transcription/operations/jobs.js'

export default class Record extends JobCommand {
  static override summary = 'Record from a microphone or standard input, and transcribe while it goes on'
  static override description = 'Ctrl-C stops the recording and finishes the transcript.'
  static override usage = 'record [FLAGS]'
  static override examples = [
    '<%= config.bin %> record --session standup --output standup.txt',
    '<%= config.bin %> record --input-format pulse --device default',
    'arecord -f S16_LE -r 16000 | <%= config.bin %> record --stdin',
    '<%= config.bin %> record --resume standup',
  ]
  static override flags = {
    ...outputFlags,
    ...engineFlags,
    ...durationFlags,
    session: Flags.string({ char: 's', description: 'The session to join; by default a new one' }),
    resume: Flags.string({
      helpValue: 'RECORDING',
      description: 'Add to an earlier recording',
      exclusive: ['session'],
    }),
    stdin: Flags.boolean({ description: 'Read WAV, or raw 16 kHz mono 16-bit samples, from standard input' }),
    device: Flags.string({ description: 'The microphone, as ffmpeg names it', exclusive: ['stdin'] }),
    'input-format': Flags.string({ description: "ffmpeg's name for the input's format, such as pulse or mp3" }),
  }

  async run(): Promise<TranscriptResult> {
    const { flags } = await this.parse(Record)
    const { model, language, threads, session, resume, device } = flags
    const destination = this.destinationOf(flags)
    if (flags.stdin && process.stdin.isTTY) this.error('--stdin needs audio from a pipe or a file, not a terminal.')

    const input = { stream: flags.stdin ? process.stdin : undefined, device, format: flags['input-format'] }
    this.interruptAfter(flags['max-duration'])

    const options = { model, language, threads, session, resume, input, stop: this.stopOnCtrlC() }
    const { job } = await resultOf(this.workspace, await record(this.workspace, options))

    return this.deliver(job, destination)
  }
}
