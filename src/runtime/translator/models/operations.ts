import { resolve } from 'node:path'
import * as z from 'zod'
import { type ModelSpec, UsageError } from '../../contracts/index.js'
import { sum } from '../../core/collections.js'
import { defineOperation } from '../../core/operation.js'
import type { Workspace } from '../../core/workspace.js'
import { isModelFolder } from './folder.js'
import { ModelLayout } from './layout.js'
import { cacheDirectory, openModelStore } from './model-store.js'

const modelSchema = z.object({
  id: z.string(),
  kind: z.enum(['translation', 'transcription']),
  description: z.string(),
  repository: z.string(),
  downloaded: z.boolean(),
  bytes: z.number().describe('The whole download, with the runtime that models share'),
  missingBytes: z.number(),
  directory: z.string(),
})

const resultSchema = z.object({ cache: z.string(), models: z.array(modelSchema) })

export type ModelsResult = z.output<typeof resultSchema>

interface KnownModel {
  kind: z.output<typeof modelSchema>['kind']
  spec: ModelSpec
}

export const listModels = defineOperation({
  name: 'models.list',
  description: 'Lists the embedded models, and which of them are downloaded',
  writes: false,
  input: z.object({}),
  result: resultSchema,
  run: async (workspace) => describe(workspace, await knownModels(workspace)),
})

export const pullModels = defineOperation({
  name: 'models.pull',
  description: 'Downloads embedded models, so that later runs need no network',
  writes: true,
  input: z.object({ ids: z.array(z.string()).describe('None means those that the root L10N.md names') }),
  result: resultSchema,

  async run(workspace, { ids }) {
    const known = await knownModels(workspace)
    const chosen = await (ids.length > 0
      ? Promise.all([...new Set(ids)].map((id) => find(workspace, known, id)))
      : configured(workspace, known))
    const store = openModelStore(workspace)

    for (const { spec } of chosen) await store.ensure(spec, workspace.signal)
    return describe(workspace, chosen)
  },
})

export async function embeddedModels(workspace: Workspace, kind: KnownModel['kind']): Promise<ModelsResult['models']> {
  const chosen = (await knownModels(workspace)).filter((model) => model.kind === kind)
  return (await describe(workspace, chosen)).models
}

async function knownModels(workspace: Workspace): Promise<KnownModel[]> {
  const { providers, transcription } = await workspace.registry()
  const modelsOf = async (
    kind: KnownModel['kind'],
    entries: readonly { load(): Promise<{ models?: readonly ModelSpec[] }> }[],
  ): Promise<KnownModel[]> => {
    const plugins = await Promise.all(entries.map((entry) => entry.load()))
    return plugins.flatMap((plugin) => plugin.models ?? []).map((spec) => ({ kind, spec }))
  }

  return [...(await modelsOf('translation', providers)), ...(await modelsOf('transcription', transcription))]
}

/** The model that an id such as `whisper/./my-model` names. A relative path starts at `base`. */
async function inFolder(workspace: Workspace, id: string, base: string): Promise<KnownModel | undefined> {
  const [, engine, path = ''] = /^([^/]+)\/(.+)$/.exec(id) ?? []
  if (!isModelFolder(path)) return undefined

  const plugin = await (await workspace.registry()).transcription.find(({ name }) => name === engine)?.load()
  const spec = await plugin?.folderModel?.(resolve(base, path), workspace.signal)
  return spec && { kind: 'transcription', spec }
}

async function find(workspace: Workspace, known: KnownModel[], id: string): Promise<KnownModel> {
  const model = known.find(({ spec }) => spec.id === id) ?? (await inFolder(workspace, id, workspace.cwd))
  if (model) return model

  throw new UsageError('MODEL_UNSUPPORTED', `There is no embedded model named "${id}".`, { hint: choices(known) })
}

async function configured(workspace: Workspace, known: KnownModel[]): Promise<KnownModel[]> {
  const { model, transcription } = workspace.settings()
  const chosen = known.filter(({ spec }) => spec.id === model || spec.id === transcription?.model)
  const own = await inFolder(workspace, transcription?.model ?? '', workspace.root)
  if (own) chosen.push(own)
  if (chosen.length > 0) return chosen

  throw new UsageError('USAGE', 'Name a model to download: no L10N.md here names an embedded one.', {
    hint: choices(known),
  })
}

function choices(known: KnownModel[]): string {
  return `Choose from ${known.map(({ spec }) => spec.id).join(', ')}.`
}

async function describe(workspace: Workspace, chosen: KnownModel[]): Promise<ModelsResult> {
  const cache = cacheDirectory(workspace)
  const models = chosen.map(async ({ kind, spec }) => {
    const layout = new ModelLayout(cache, spec)
    const missing = await layout.missingDownloads(workspace.signal)

    return {
      id: spec.id,
      kind,
      description: spec.description,
      repository: spec.repository,
      downloaded: missing.length === 0,
      bytes: sum([...spec.files, ...layout.archives], (item) => item.bytes),
      missingBytes: sum(missing, (item) => item.bytes),
      directory: layout.directory,
    }
  })

  return { cache, models: await Promise.all(models) }
}
