// `init`: recognises the project's locale files, and writes an L10N.md for them.
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import * as z from 'zod'
import { DragomanError, type Layout, languageName, localeKey, UsageError } from '../../contracts/index.js'
import { sum } from '../../core/collections.js'
import { isConfigFile } from '../../core/config/project-config.js'
import { localeSchema } from '../../core/config/schema.js'
import { withLocale } from '../../core/config/templates.js'
import { writeAtomically } from '../../core/files/atomic.js'
import { foldersUpward, isInGit, listFiles } from '../../core/files/listing.js'
import { defineOperation } from '../../core/operation.js'
import { secretsOf } from '../../core/process/secrets.js'
import type { Registry } from '../../core/registry.js'
import { CONFIG_FILE, type Workspace } from '../../core/workspace.js'
import { defaultModel, describeUnknownLanguages, resolveModel } from '../../translator/providers/model.js'
import { workingTree } from '../delivery/working-tree.js'
import { findOldCatalogs, oldCatalogSchema } from '../ecosystems/old-catalogs.js'
import { Inspector } from '../planning/inspect.js'
import { formatConfig } from './first-config.js'
import { leftOutSchema } from './left-out.js'
import { propose } from './propose.js'

const resultSchema = z.object({
  path: z.string(),
  model: z.string(),
  targets: z.array(z.string()),
  inherits: z.record(z.string(), z.string()),
  rules: z.array(
    z.object({
      source: z.string().optional(),
      output: z.string(),
      targets: z.array(z.string()),
      syntax: z.string().optional(),
    }),
  ),
  leftOut: z.array(leftOutSchema),
  outOfDate: z.array(oldCatalogSchema),
  firstRun: z.object({ files: z.number(), strings: z.number(), words: z.number() }),
  /** What the user still has to do. */
  next: z.array(z.string()),
})

export type InitResult = z.output<typeof resultSchema>

export const initProject = defineOperation({
  name: 'project.init',
  description: 'Finds the locale files and writes an L10N.md',
  writes: true,
  input: z.object({
    sourceLanguage: localeSchema.default('en'),
    targets: z.array(localeSchema).default([]),
    model: z.string().optional(),
    force: z.boolean().default(false),
  }),
  result: resultSchema,

  async run(workspace, { sourceLanguage, force, ...given }) {
    const path = join(workspace.cwd, CONFIG_FILE)
    if (existsSync(path) && !force) {
      throw new UsageError('CONFIG_EXISTS', 'This project is already set up.', {
        file: CONFIG_FILE,
        hint: 'Edit the file, or pass --force to replace it.',
      })
    }

    const { cwd, signal } = workspace
    const { registry, plugins } = await pluginsToKeep(workspace)
    const model = resolveModel(given.model ?? defaultModel(workspace.env, registry.providers), registry.providers)
    given.targets.forEach(assertKnownLocale)

    const env = secretsOf(workspace.env, registry).childEnvironment
    const files = (await listFiles(cwd, env)).filter((file) => !isConfigFile(file))
    const inspector = new Inspector(workingTree(cwd, env), registry.providers)
    const proposal = await propose({ root: cwd, files, sourceLanguage, registry, inspector, signal }, given.targets)
    const { rules, locales, inherits, leftOut, trials } = proposal

    writeAtomically(path, formatConfig({ ...proposal, sourceLanguage, model: model.id, plugins }))

    const top = foldersUpward(cwd).at(-1)
    const elsewhere = top !== cwd && isInGit(cwd) ? `, or delete it and run this in ${top}` : ''
    const unknown = describeUnknownLanguages(model, sourceLanguage, locales)
    const unreadable = new Set(trials.flatMap(({ failure }) => failure?.file ?? []))
    const steps = [
      rules.length === 0 && `No locale files were found. Add \`sources\` to L10N.md${elsewhere}.`,
      locales.length === 0 && 'List the languages to translate into under `targets` in L10N.md.',
      unknown && `${unknown} Set another \`model\` in L10N.md, and its key in the environment.`,
      unreadable.size > 0 &&
        `Correct what cannot be read: ${[...unreadable].join(', ')}. \`dragoman status\` says why.`,
      ...rules.map(({ firstStep }) => firstStep && withLocale(firstStep, firstFolder(rules, locales))),
    ].filter((step) => typeof step === 'string')

    const sizes = new Map(trials.flatMap((trial) => (trial.failure ? [] : [[trial.target, trial] as const])))
    const pending = trials.filter(({ strings }) => strings > 0)
    return {
      path,
      model: model.id,
      targets: locales,
      inherits,
      rules: rules.map(({ source, output, targets, syntax }) => ({ source, output, targets, syntax })),
      leftOut,
      outOfDate: findOldCatalogs([...sizes.keys()], sizes, inspector.files),
      firstRun: {
        files: new Set(pending.map(({ target }) => target.output)).size,
        strings: sum(pending, ({ strings }) => strings),
        words: sum(pending, ({ words }) => words),
      },
      next: [...steps, `${steps.length > 0 ? 'Then run' : 'Run'} \`dragoman translate\`.`],
    }
  },
})

/** The plugins of the L10N.md that is being replaced may know the project's files. A broken one must not stop `init`. */
async function pluginsToKeep(workspace: Workspace): Promise<{ registry: Registry; plugins: string[] }> {
  try {
    if (workspace.root === workspace.cwd)
      return { registry: await workspace.registry(), plugins: workspace.settings().plugins ?? [] }
  } catch (error) {
    if (!(error instanceof DragomanError)) throw error
  }
  return { registry: workspace.builtinRegistry(), plugins: [] }
}

/** A target to start with, as the project's own settings spell it. */
function firstFolder(layouts: readonly Layout[], [target = 'de']: readonly string[]): string {
  return layouts.flatMap(({ locales }) => locales).find((own) => localeKey(own) === localeKey(target)) ?? target
}

function assertKnownLocale(locale: string): void {
  if (languageName(locale) !== undefined) return

  throw new UsageError('LOCALE_UNKNOWN', `The locale "${locale}" is not a known language.`, {
    hint: "Give a language's code, not a country's: such as ja, zh-Hans or pt_BR. Add a rare one to L10N.md afterwards.",
  })
}
