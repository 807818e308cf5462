// A file that holds every locale is written and read back once for all of them.
import { letOthersRun } from '../../core/event-loop.js'
import type { Inspection, Inspector } from '../planning/inspect.js'
import { parseFile } from '../planning/parsed-file.js'
import type { Results } from '../planning/tasks.js'
import type { Target } from '../targets/target.js'
import { type Candidate, candidateFrom } from './assemble.js'
import { type Revision, revisionOf } from './revision.js'
import { encoded } from './ways-to-write.js'

/** A project's commands judge one locale at a time, so that they can tell which is at fault. */
export function isWrittenWithOtherLocales({ format, policy }: Target): boolean {
  return Boolean(format.holdsAllLocales) && !policy.validation
}

/**
 * A candidate for each target that has something to write, all with the same output. None where the format cannot write
 * them together, or the file changes while it is being read.
 */
export async function assembleTogether(
  inspector: Inspector,
  results: ReadonlyMap<Target, Results>,
): Promise<Map<Inspection, Candidate>> {
  const candidates = new Map<Inspection, Candidate>()
  const revisions: Revision[] = []

  for (const [target, own] of results) {
    const revision = revisionOf(await inspector.inspect(target), own)
    if (revision.texts.size > 0 && !revision.inspection.reading.doubt) revisions.push(revision)
    await letOthersRun()
  }

  const first = revisions[0]?.inspection
  if (!first || revisions.some(({ inspection }) => inspection.source !== first.source)) return candidates

  const { target, format, source } = first
  const writes = revisions.map(({ inspection, changes }) => ({ pair: inspection.pair, changes }))
  const bytes = await encoded(first, format.writeLocales?.(writes))
  // With no change to the output, each locale has only its own lockfile to save.
  if (!bytes || bytes.equals(source.bytes)) return candidates

  const written = parseFile(format, bytes, target.output, target.locale, source)
  for (const revision of revisions) {
    candidates.set(revision.inspection, await candidateFrom(inspector, revision, written))
    await letOthersRun()
  }
  return candidates
}
