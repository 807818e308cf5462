import type { Workspace } from '../../core/workspace.js'
import { archivePath, archivesOf, parseArchive } from '../../project/locks/archive.js'
import { editOutputs } from './changes.js'
import type { PruneInput, PruneResult } from './operations.js'

/** Empties the archive first, so that the extra translations which then go into it outlive this command. */
export async function prune(workspace: Workspace, input: PruneInput): Promise<PruneResult> {
  const { paths, locales, only, dryRun } = input
  const result: Pick<PruneResult, 'deleted' | 'archived'> = { deleted: [], archived: [] }

  const changes = await editOutputs(workspace, { paths, locales, publish: input.publish, dryRun }, async (editor) => {
    const { destination, selected } = editor
    // Without paths, the archives of sources that are gone are meant too.
    const all = locales.length > 0 ? locales.flatMap((own) => archivesOf(destination, own)) : archivesOf(destination)
    const own = new Set(selected.map(archivePath))

    for (const file of only === 'extras' ? [] : all.filter((path) => paths.length === 0 || own.has(path))) {
      result.deleted.push({ file, texts: parseArchive(destination.read(file)).length })
      if (!dryRun) destination.remove(file)
    }

    for await (const { target, reading } of only === 'archive' ? [] : editor.inspections()) {
      if (!reading.extras?.length) continue

      const isDone = dryRun || (await editor.save(target, new Map(), { prunes: true }))
      if (isDone) result.archived.push({ file: target.output, keys: reading.extras.map(({ key, id }) => key ?? id) })
    }
  })
  return { ...result, ...changes }
}
