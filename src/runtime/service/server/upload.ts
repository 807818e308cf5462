// The one route whose body is a file. It is streamed to the disk, and its other input is in the query.
import type { HonoRequest } from 'hono'
import { UsageError } from '../../contracts/index.js'
import { parseInput } from '../../core/operation.js'
import type { Workspace } from '../../core/workspace.js'
import type { JobResult } from '../../speech/transcription/operations/jobs.js'
import {
  LARGEST_UPLOAD,
  transcribeUpload,
  uploadInput,
  uploadTooLarge,
} from '../../speech/transcription/operations/upload.js'
import { queryReader } from './openapi.js'
import { modelInside } from './operations.js'

export async function receiveUpload(workspace: Workspace, request: HonoRequest): Promise<JobResult> {
  if (Number(request.header('content-length')) > LARGEST_UPLOAD) throw uploadTooLarge()

  // Stopping the service must not wait for a sender that has stalled.
  const body = request.raw.body?.pipeThrough(new TransformStream<Uint8Array>(), { signal: workspace.signal })

  try {
    const input = parseInput({ input: uploadInput.strict() }, queryReader(uploadInput)(request.queries()))
    const model = input.model && (await modelInside(workspace, input.model))

    return await transcribeUpload(workspace, { ...input, model }, partsOf(workspace, body))
  } catch (error) {
    // A browser reads no answer until it has sent everything, and would report a lost connection instead.
    await body?.pipeTo(new WritableStream()).catch(() => {})
    throw error
  }
}

async function* partsOf(
  { signal }: Workspace,
  body: ReadableStream<Uint8Array> | undefined,
): AsyncGenerator<Uint8Array> {
  try {
    yield* body?.values({ preventCancel: true }) ?? []
  } catch (cause) {
    signal.throwIfAborted()
    throw new UsageError('UPLOAD_CUT_OFF', 'The file did not arrive whole.', { hint: 'Send it again.', cause })
  }
}
