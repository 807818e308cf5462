import { Args, Errors, Flags } from '@oclif/core'
import { TRANSCRIPTION_MODELS } from '../plugins/suggested-models.js'
import { TRANSCRIPT_FORMATS } from '../runtime/speech/transcripts/render.js'

const DURATION = /^(?:([\d.]+)h)?(?:([\d.]+)m(?:in)?)?(?:([\d.]+)s?)?$/
/** Within what a timer can hold. */
const LONGEST_MS = 24 * 24 * 3_600_000

export const jobArgs = { id: Args.string({ required: true, description: 'The job, from `jobs list`' }) }

export const recordingArgs = {
  id: Args.string({ required: true, description: 'The recording, or a session that has no other' }),
}

export const listFlags = {
  session: Flags.string({ description: "Only this session's" }),
  limit: Flags.integer({ min: 1, description: 'At most this many', default: 50 }),
}

export const engineFlags = {
  model: Flags.string({ char: 'm', description: `Such as whisper/small, or ${TRANSCRIPTION_MODELS.openai}` }),
  language: Flags.string({ char: 'l', description: 'The spoken language, such as de; detected by default' }),
  threads: Flags.integer({ min: 1, max: 1024, description: 'Chosen from the processor by default' }),
}

export const outputFlags = {
  output: Flags.string({ char: 'o', helpValue: 'FILE', description: 'A .txt, .srt, .vtt or .json file to write' }),
  format: Flags.option({ options: TRANSCRIPT_FORMATS })({ description: 'By default from --output, or else txt' }),
}

export const durationFlags = {
  'max-duration': Flags.custom<number>({ parse: async (text) => parseDuration(text) })({
    helpValue: 'TIME',
    description: 'Stop after this long, such as 90s or 1h30m, and keep what is done',
  }),
}

function parseDuration(text: string): number {
  const [, hours = 0, minutes = 0, seconds = 0] = DURATION.exec(text.replaceAll(' ', '').toLowerCase()) ?? []
  const ms = 1000 * (3600 * Number(hours) + 60 * Number(minutes) + Number(seconds))
  if (ms > 0) return Math.min(ms, LONGEST_MS)

  throw new Errors.CLIError(`Expected a time such as 90s, 10m or 1h30m, not "${text}".`)
}
