// The files that `review export` writes and `review import` reads.
import { readFileSync, statSync } from 'node:fs'
import { extname } from 'node:path'
import { UsageError } from '../runtime/contracts/index.js'
import type { ExchangeFormat } from '../runtime/runs/exchange/operations.js'

const FORMATS: Record<string, ExchangeFormat> = { '.xlf': 'xliff', '.xliff': 'xliff', '.csv': 'csv' }

export function formatOfPath(path: string): ExchangeFormat {
  const format = FORMATS[extname(path).toLowerCase()]
  if (format) return format

  throw new UsageError('USAGE', 'The format cannot be told from this name.', {
    file: path,
    hint: 'End it with .xlf or .csv, or give --format.',
  })
}

/** A slip in `--output` must replace neither a project's own XLIFF nor the file that a translator has sent back. */
export async function assertNothingToLose(path: string): Promise<void> {
  const found = statSync(path, { throwIfNoEntry: false })
  if (!found || (!found.isDirectory() && found.size === 0)) return

  const { isUntouchedExport } = await import('../runtime/runs/exchange/read-file.js')
  if (found.isFile() && isUntouchedExport(readFileSync(path))) return

  throw new UsageError('OUTPUT_IN_THE_WAY', 'It exists, and may hold work that an export would replace.', {
    file: path,
    hint: 'Give --output another name, or delete the file.',
  })
}

export function readReturnedFile(path: string): Buffer {
  const found = statSync(path, { throwIfNoEntry: false })
  if (found && !found.isDirectory()) return readFileSync(path)

  throw new UsageError('FILE_NOT_FOUND', 'There is no such file.', {
    file: path,
    hint: 'Name the XLIFF or CSV file first, before any path of the project.',
  })
}
