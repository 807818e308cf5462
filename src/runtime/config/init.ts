// `init`: recognises the project's locale files, and writes an L10N.md for them.
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import * as z from 'zod'
import { type Layout, localeKey, UsageError } from '../contracts/index.js'
import { writeAtomically } from '../files/atomic.js'
import { listFiles } from '../files/listing.js'
import { defineOperation } from '../operation.js'
import { secretsOf } from '../process/secrets.js'
import { defaultModel, resolveModel } from '../providers/model.js'
import { CONFIG_FILE } from '../workspace.js'
import { localeSchema } from './schema.js'

const resultSchema = z.object({
  path: z.string(),
  model: z.string(),
  targets: z.array(z.string()),
  rules: z.array(z.object({ source: z.string().optional(), output: z.string() })),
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
    const files = (await listFiles(workspace.cwd, secretsOf(workspace.env, registry).childEnvironment)).filter(
      (file) => !/(^|\/)(\.|vendor\/)/.test(file),
    )
    const formats = await Promise.all(registry.formats.map((entry) => entry.load()))
    const found = [...new Set(formats)].flatMap((format) => format.findLayouts?.(files, sourceLanguage) ?? [])
    const layouts = [...new Map(found.map((layout) => [layout.source ?? layout.output, layout])).values()]

    const spellings = given.targets.length > 0 ? given.targets : layouts.flatMap(({ locales }) => locales).sort()
    const targets = spellings.filter(
      (locale, index) =>
        localeKey(locale) !== localeKey(sourceLanguage) &&
        spellings.findIndex((other) => localeKey(other) === localeKey(locale)) === index,
    )
    const model = given.model
      ? resolveModel(given.model, registry.providers).id
      : defaultModel(workspace.env, registry.providers)

    writeAtomically(path, formatConfig({ sourceLanguage, targets, model, layouts }))
    const next = [
      layouts.length === 0 && 'No locale files were found. Add `sources` to L10N.md.',
      targets.length === 0 && 'List the languages to translate into under `targets` in L10N.md.',
      layouts.some(({ extract, locales }) => extract && locales.length === 0) &&
        'There are no catalogs yet. Create one with your extraction command, such as `makemessages -l de`.',
      'Run `dragoman translate`.',
    ]
    return {
      path,
      model,
      targets,
      rules: layouts.map(({ source, output }) => ({ source, output })),
      next: next.filter((step) => step !== false),
    }
  },
})

/** The folders of translations that lie among a rule's sources. Only a target's folder is known to be an output. */
function translationsAmongSources({ source, output, locales }: Layout, targets: readonly string[]): string[] {
  const parent = /^(.*)\{locale\}\/\{relpath\}$/.exec(output)?.[1]
  if (parent === undefined || !source?.startsWith(`${parent}**/`)) return []

  const wanted = new Set(targets.map(localeKey))
  return locales.filter((locale) => !wanted.has(localeKey(locale))).map((locale) => `${parent}${locale}/**`)
}

function formatConfig({
  sourceLanguage,
  targets,
  model,
  layouts,
}: {
  sourceLanguage: string
  targets: string[]
  model: string
  layouts: Layout[]
}): string {
  const quote = JSON.stringify
  const sources = layouts.filter(({ source }) => source !== undefined)
  const catalogs = layouts.filter(({ source }) => source === undefined)
  const extract = layouts.find((layout) => layout.extract)?.extract
  const excluded = [...new Set(layouts.flatMap((layout) => translationsAmongSources(layout, targets)))]

  const rule = ({ source, output, locales }: Layout): string => {
    // Where this rule's files spell a locale in their own way.
    const own = targets.flatMap((target) =>
      locales
        .filter((locale) => locale !== target && localeKey(locale) === localeKey(target))
        .map((locale) => `${target}: ${locale}`),
    )
    return own.length === 0
      ? `  ${quote(source)}: ${quote(output)}`
      : `  ${quote(source)}:\n    output: ${quote(output)}\n    locales: { ${own.join(', ')} }`
  }

  return [
    '---',
    `source_language: ${sourceLanguage}`,
    `targets: [${targets.join(', ')}]`,
    `model: ${model}`,
    ...(sources.length > 0 ? ['sources:', ...sources.map(rule)] : []),
    ...(catalogs.length > 0 ? ['catalogs:', ...catalogs.map(({ output }) => `  - ${quote(output)}`)] : []),
    ...(excluded.length > 0 ? ['exclude:', ...excluded.map((glob) => `  - ${quote(glob)}`)] : []),
    ...(layouts.length === 0 ? ['# sources:', '#   "locales/en/*.json": "locales/{locale}/{relpath}"'] : []),
    // Left off, since it works only where the project's own tools are installed.
    ...(extract
      ? [
          '# To refresh the catalogs from the code before each run:',
          `# extract: [${extract.map((word) => quote(word)).join(', ')}]`,
        ]
      : []),
    '# Write guidance for the model below the next line: the audience, the tone, what your terms mean.',
    '---',
    '',
  ].join('\n')
}
