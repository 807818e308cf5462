// `init`: recognises the project's locale files, and writes an L10N.md for them.
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import * as z from 'zod'
import { type Layout, languageName, localeKey, UsageError } from '../../contracts/index.js'
import { localeSchema } from '../../core/config/schema.js'
import { withLocale } from '../../core/config/templates.js'
import { writeAtomically } from '../../core/files/atomic.js'
import { foldersUpward, isInGit, listFiles } from '../../core/files/listing.js'
import { readTextBytes } from '../../core/files/text.js'
import { defineOperation } from '../../core/operation.js'
import { secretsOf } from '../../core/process/secrets.js'
import { CONFIG_FILE, type Workspace } from '../../core/workspace.js'
import { defaultModel, describeUnknownLanguages, resolveModel } from '../../translator/providers/model.js'
import { SyntaxFinder } from '../syntax/syntax-finder.js'
import { detectSyntax } from './detect-syntax.js'
import { formatConfig, type ProposedRule } from './first-config.js'

const NOT_THE_PROJECTS = /(^|\/)(\.|vendor\/)/
/** A tool's own hidden folder says where the project keeps its pages. */
const TOOL_CONFIG = /\.\w+\/config(\/index)?\.[cm]?[jt]s$/

const resultSchema = z.object({
  path: z.string(),
  model: z.string(),
  targets: z.array(z.string()),
  rules: z.array(z.object({ source: z.string().optional(), output: z.string(), syntax: z.string().optional() })),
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

    const registry = workspace.builtinRegistry()
    const layouts = await findLayouts(workspace, sourceLanguage)

    const spellings = given.targets.length > 0 ? given.targets : layouts.flatMap(({ locales }) => locales).sort()
    const targets = spellings.filter(
      (locale, index) =>
        localeKey(locale) !== localeKey(sourceLanguage) &&
        spellings.findIndex((other) => localeKey(other) === localeKey(locale)) === index,
    )
    const model = resolveModel(given.model ?? defaultModel(workspace.env, registry.providers), registry.providers)
    given.targets.forEach(assertKnownLocale)

    writeAtomically(path, formatConfig({ sourceLanguage, targets, model: model.id, layouts }))

    const top = foldersUpward(workspace.cwd).at(-1)
    const elsewhere = top !== workspace.cwd && isInGit(workspace.cwd) ? `, or delete it and run this in ${top}` : ''
    const unknown = describeUnknownLanguages(model, sourceLanguage, targets)
    const steps = [
      layouts.length === 0 && `No locale files were found. Add \`sources\` to L10N.md${elsewhere}.`,
      targets.length === 0 && 'List the languages to translate into under `targets` in L10N.md.',
      unknown && `${unknown} Set another \`model\` in L10N.md, and its key in the environment.`,
      ...layouts.map(({ firstStep }) => firstStep && withLocale(firstStep, firstFolder(layouts, targets))),
    ].filter((step) => typeof step === 'string')

    return {
      path,
      model: model.id,
      targets,
      rules: layouts.map(({ source, output, syntax }) => ({ source, output, syntax })),
      next: [...steps, `${steps.length > 0 ? 'Then run' : 'Run'} \`dragoman translate\`.`],
    }
  },
})

async function findLayouts(workspace: Workspace, sourceLanguage: string): Promise<ProposedRule[]> {
  const { cwd, env } = workspace
  const registry = workspace.builtinRegistry()
  const listed = await listFiles(cwd, secretsOf(env, registry).childEnvironment)
  const files = listed.filter((file) => !NOT_THE_PROJECTS.test(file.replace(TOOL_CONFIG, '')))
  const read = (file: string): Buffer | undefined => readTextBytes(join(cwd, file))
  const textOf = (file: string): string => read(file)?.toString() ?? ''

  const formats = await Promise.all(registry.formats.map((entry) => entry.load()))
  const found = [...new Set(formats)].flatMap((format) => format.findLayouts?.(files, sourceLanguage, textOf) ?? [])
  const sure = found.filter(({ lastResort }) => !lastResort)
  const layouts = new Map((sure.length > 0 ? sure : found).map((own) => [own.source ?? own.output, own]))

  const syntaxes = new SyntaxFinder(registry.syntaxes, cwd, files)
  const project = { paths: files, read, formats: registry.formats, syntaxes, sourceLocale: sourceLanguage }
  return Promise.all([...layouts.values()].map(async (own) => ({ ...own, syntax: await detectSyntax(own, project) })))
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
