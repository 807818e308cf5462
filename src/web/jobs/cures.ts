// What helps a job that has stopped. A plain Retry is offered only where it can end differently.
import type { Problem } from '../../runtime/contracts/index.js'
import type { JobView } from '../../runtime/speech/transcription/operations/views.js'

export type Cure = 'retry' | 'download' | 'skip' | 'restart' | 'overwrite' | 'move' | 'finish' | 'otherModel'

export interface Diagnosis extends Omit<Problem, 'code'> {
  /** The likeliest first. */
  cures: Cure[]
}

/** The exit code of a wrong setting or key, which is put right outside the page. */
const WRONG_SETTING = 2
/** Only a change to the user's folder, or to the provider's account or policy, ends these. */
const MENDED_ELSEWHERE =
  /^(CHUNK_(DUPLICATE|FORMAT|TOO_LARGE)|PROVIDER_(POLICY|REQUEST_TOO_LARGE)|MODEL_(CORRUPT|RUNTIME_FAILED))$/

/** Undefined for a job that needs no help. */
export function diagnose(job: JobView): Diagnosis | undefined {
  const { status, reason, cutOff } = job
  const isStopped = status === 'paused' || status === 'cancelled'

  if (cutOff && (isStopped || status === 'waiting')) return ofCutOff(job)
  if (!isStopped) return undefined
  if (reason) return { message: reason.message, ...ofReason(job, reason) }

  return { message: 'It was cancelled. What it had transcribed is kept.', cures: ['retry', ...otherModel(job)] }
}

/** Another model is no help to a job that is saving or polishing its text. */
export function otherModel({ stage }: JobView): Cure[] {
  return stage === 'transcribing' || stage === 'complete' ? ['otherModel'] : []
}

function ofCutOff({ recordingKind, recordingId }: JobView): Diagnosis {
  if (recordingKind === 'capture') {
    return {
      message: 'The recorder stopped before the recording was finished. Its sound is kept.',
      hint: `To record more instead, run \`dragoman recordings repair ${recordingId}\`, then \`dragoman record --resume ${recordingId}\`.`,
      cures: ['finish'],
    }
  }

  return {
    message: 'The command that followed this folder stopped before the recording was finished.',
    hint: 'Finishing takes the chunks that are in the folder now.',
    cures: ['finish'],
  }
}

function ofReason(job: JobView, reason: NonNullable<JobView['reason']>): Partial<Diagnosis> & Pick<Diagnosis, 'cures'> {
  const { code, file, line, exit, hint = '' } = reason

  switch (code) {
    case 'CHUNK_BROKEN':
    case 'CHUNK_MISSING':
    case 'CHUNK_CHANGED':
      return ofLostSound(job, reason)
    case 'CHUNK_ADDED':
      return { file, hint: 'Starting again takes the new chunks in, and reuses the finished ones.', cures: ['restart'] }
    case 'EDIT_CONFLICT':
      return {
        hint: `The session still has the earlier text. If you use the new text, their work is kept as a version, which \`dragoman recordings show ${job.recordingId}\` lists.`,
        cures: ['overwrite'],
      }
    case 'MEMBERSHIP_CHANGED':
      return { cures: ['move'] }
    case 'MODEL_CHANGED':
    case 'DECODER_CHANGED':
    case 'VERSION_CONFLICT':
      // Where only a command's flag differed, the job can still go on as it began.
      return { cures: hint.includes('jobs retry') ? ['retry', 'otherModel'] : ['restart'] }
    case 'MODEL_NOT_DOWNLOADED':
      return { cures: ['download', ...otherModel(job)] }
    case 'CRASH_LOOP':
      return { hint: 'The usual cause is too little memory for the model.', cures: ['retry', ...otherModel(job)] }
  }

  const isAboutModel = /^(PROVIDER|MODEL|ENGINE|LANGUAGE|LOCAL_ONLY)/.test(code)
  const others = isAboutModel ? otherModel(job) : []
  if (exit !== WRONG_SETTING && !MENDED_ELSEWHERE.test(code)) return { file, line, hint, cures: ['retry', ...others] }

  // A job keeps its model and language, so it would be refused again whatever else was changed.
  if (code.endsWith('_UNSUPPORTED') && others.length > 0) return { cures: others }

  // A hint that names a flag is meant for `transcribe`. Here the choice of another model stands for it.
  const advice = hint.includes('`--') ? '' : hint
  const command = `When that is put right, run \`dragoman jobs retry ${job.id}\`.`

  return { file, line, hint: `${advice} ${command}`.trim(), cures: others }
}

function ofLostSound(job: JobView, { code, file = '', message }: Problem): Diagnosis {
  const { id, recordingId, recordingKind, sourceName } = job
  const mending = {
    import: 'To lose nothing, transcribe the same file again, which mends this recording.',
    folder: 'If you put the chunk back first, it is used.',
    capture: '',
  }[recordingKind]

  if (!/\.wav$/i.test(file)) {
    const retry = recordingKind === 'import' ? mending : `Put it back, then run \`dragoman jobs retry ${id}\`.`
    return { file, message, hint: `${retry} \`dragoman recordings delete ${recordingId}\` gives it up.`, cures: [] }
  }

  const hint = `Going on without it marks the gap in the transcript. ${mending}`.trim()
  if (recordingKind === 'folder')
    return { file, message, hint, cures: code === 'CHUNK_CHANGED' ? ['restart', 'skip'] : ['skip'] }

  const fault = code === 'CHUNK_MISSING' ? 'missing' : 'damaged'
  const what = recordingKind === 'import' ? sourceName : 'this recording'
  return {
    message: `A stored chunk of ${what} is ${fault}, and there is no other copy at hand.`,
    hint,
    cures: ['skip'],
  }
}
