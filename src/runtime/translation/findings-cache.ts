// Most files are the same from one run to the next, and hashing one costs far less than parsing it.
import { createHash, hash } from 'node:crypto'
import { getOrCreate } from '../collections.js'
import type { FormatEntry } from '../contracts/index.js'
import { StateCache } from '../store/state-cache.js'
import type { Workspace } from '../workspace.js'
import type { Destination } from './destination.js'
import type { Job } from './job.js'

export interface JobFiles {
  source: Buffer
  target: Buffer | undefined
  /** With LF line ends. */
  lockText: string | undefined
}

/** What was found in each job's files, for as long as their bytes and the job's settings stay the same. */
export class FindingsCache<Findings> {
  readonly #cache: StateCache<Findings>
  readonly #builtinFormats: readonly FormatEntry[]
  readonly #sourceHashes = new Map<string, string>()

  constructor(workspace: Workspace, name: string) {
    this.#cache = new StateCache(workspace.stateDirectory, name)
    this.#builtinFormats = workspace.builtinRegistry().formats
  }

  get(job: Job, files: Pick<Destination, 'read'>): Findings | undefined {
    if (!this.#builtinFormats.includes(job.format)) return undefined

    return this.#cache.get(job.lock, () => {
      const sourceHash = getOrCreate(this.#sourceHashes, job.source, () => hash('sha256', files.read(job.source) ?? ''))
      return fingerprintOf(
        job,
        sourceHash,
        files.read(job.output),
        files.read(job.lock)?.toString().replaceAll('\r\n', '\n'),
      )
    })
  }

  set(job: Job, { source, target, lockText }: JobFiles, findings: Findings): void {
    // A project's own plugin can change unnoticed, and so can a lockfile that is read from git's history.
    if (!this.#builtinFormats.includes(job.format) || (target && lockText === undefined)) return
    this.#cache.set(job.lock, fingerprintOf(job, hash('sha256', source), target, lockText), findings)
  }

  save(): void {
    this.#cache.save()
  }
}

function fingerprintOf(job: Job, sourceHash: string, target: Buffer | undefined, lockText = ''): string {
  const { source, output, locale, format, catalog, policy } = job
  const settings = [
    source,
    output,
    locale,
    format.name,
    catalog,
    policy.brief.sourceLocale,
    policy.guidanceId,
    job.neighbours.identity,
    policy.model?.id,
  ]

  return createHash('sha256')
    .update(JSON.stringify([settings, sourceHash, target?.length]))
    .update(target ?? '')
    .update(lockText)
    .digest('base64url')
}
