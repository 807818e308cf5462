// Sends a file to the service. Its state is outside the screen, so that it goes on while another is shown.
import type * as z from 'zod'
import type { Problem } from '../../runtime/contracts/index.js'
import type { JobResult } from '../../runtime/speech/transcription/operations/jobs.js'
import type { uploadInput } from '../../runtime/speech/transcription/operations/upload.js'
import { STORED_KEY } from '../service/api.js'
import { Signal } from '../service/signal.js'
import { address, goTo, linkTo } from '../shell/address.js'

type UploadOptions = Omit<z.input<typeof uploadInput>, 'name'>
export type ChosenSound = Pick<UploadOptions, 'track' | 'channel' | 'speakers'>

export interface UploadState {
  file?: File
  sound?: ChosenSound
  problem?: Omit<Problem, 'code'>
  sending?: { sentBytes: number; stop(): void }
}

const CUT_OFF = {
  message: 'The file did not reach the service.',
  hint: 'Check that the file is still there and that `dragoman serve` is running, then send it again.',
}

export const upload = new Signal<UploadState>({})

addEventListener('beforeunload', (event) => upload.value.sending && event.preventDefault())

/** `fetch` tells nothing of an upload's progress, and `XMLHttpRequest` does. */
export function sendFile(file: File, options: UploadOptions): void {
  if (upload.value.sending) return

  const request = new XMLHttpRequest()
  const given = Object.entries({ ...options, name: file.name }).filter(([, value]) => value !== undefined)
  const showProgress = (sentBytes: number): void => {
    upload.value = { ...upload.value, problem: undefined, sending: { sentBytes, stop: () => request.abort() } }
  }

  request.open('POST', `/api/jobs/upload?${new URLSearchParams(given.map(([name, value]) => [name, String(value)]))}`)
  request.setRequestHeader('authorization', `Bearer ${localStorage.getItem(STORED_KEY)}`)
  request.setRequestHeader('content-type', 'application/octet-stream')
  request.responseType = 'json'

  request.upload.onprogress = ({ loaded }) => showProgress(loaded)
  request.onabort = () => backToForm()
  request.onerror = () => backToForm(CUT_OFF)
  request.onload = () => conclude(request.response)

  showProgress(0)
  request.send(file)
}

function backToForm(problem?: UploadState['problem']): void {
  upload.value = { ...upload.value, sending: undefined, problem }
}

function conclude(answer: JobResult | { error: Problem } | null): void {
  if (!answer || 'error' in answer) {
    backToForm(answer?.error ?? CUT_OFF)
    return
  }

  upload.value = {}
  // Someone who has gone on to other work is not pulled away from it.
  if (address.value.screen === 'jobs') goTo(linkTo(`sessions/${answer.job.sessionId}`))
}
