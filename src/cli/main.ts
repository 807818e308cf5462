import { flush, handle, run, settings } from '@oclif/core'
import { packagePath } from '../runtime/package-path.js'

export async function main(args: string[]): Promise<void> {
  settings.enableAutoTranspile = false

  try {
    await run(args, packagePath())
    await flush()
  } catch (error) {
    await handle(error as Error)
  }
}
