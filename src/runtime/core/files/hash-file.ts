import { createHash } from 'node:crypto'
import { createReadStream } from 'node:fs'

/** Memory does not grow with the file. */
export async function hashFile(path: string, algorithm: 'sha256' | 'sha512', signal: AbortSignal): Promise<Buffer> {
  const hash = createHash(algorithm)

  for await (const block of createReadStream(path, { highWaterMark: 1 << 20 })) {
    signal.throwIfAborted()
    hash.update(block as Buffer)
  }
  return hash.digest()
}
