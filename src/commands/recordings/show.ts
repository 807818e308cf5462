import { BaseCommand } from '../../cli/base-command.js'
import { recordingArgs } from '../../cli/job-flags.js'
import { formatFields, formatJobs } from '../../cli/job-output.js'
import { counted, formatProblem, formatTable } from '../../cli/terminal.js'
import { showRecording } from '../../runtime/speech/transcription/operations/recordings.js'
import type { RecordingView } from '../../runtime/speech/transcription/operations/views.js'
import { clockTime } from '../../runtime/speech/transcripts/timestamps.js'

export default class RecordingsShow extends BaseCommand {
  static override summary = 'Show a recording, with its jobs and the versions of its text'
  static override examples = ['<%= config.bin %> recordings show rec_5d21b0e4aa']
  static override args = recordingArgs

  async run(): Promise<{ recording: RecordingView }> {
    const { args } = await this.parse(RecordingsShow)
    const result = await this.perform(showRecording, args)
    const { id, sessionName, source, folder, durationMs, turns, job } = result.recording
    const versions = result.versions.map((version) => [
      String(version.id),
      version.kind,
      version.jobId,
      version.segments,
    ])

    this.print(
      formatFields({
        Recording: `${id}, in ${sessionName}`,
        Source: source,
        Chunks: folder,
        Transcript: `${counted(turns, 'turn')} for ${clockTime(durationMs)} of audio`,
      }),
    )
    this.print(`\n${formatJobs(result.jobs)}`)
    if (versions.length > 0) this.print(`\n${formatTable(['Version', 'Text', 'Job', 'Turns'], versions)}`)
    if (job?.reason) this.print(`\n${formatProblem(job.reason, 'error', process.stdout)}`)

    return result
  }
}
