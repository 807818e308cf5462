import * as z from 'zod'
import { LOCALE_PATTERN } from '../../contracts/index.js'
import { subtitlesSchema } from './subtitles.js'

export const localeSchema = z
  .string({ error: 'must be a locale such as de, pt_BR or zh-Hant' })
  .regex(LOCALE_PATTERN, { error: ({ input }) => `"${input}" is not a locale such as de, pt_BR or zh-Hant` })

const count = z.int().positive()
const amount = z.number().positive()
/** A day: far more than any command needs, and within what a timer can hold. */
const seconds = amount.max(86_400)
const text = z.string().min(1)
const texts = z.union([z.array(text), text.transform((only) => [only])], { error: 'must be a list of strings' })
const targets = z.array(localeSchema, { error: 'must be a list of locales, such as [de, pt_BR]' })

const inherits = z
  .record(localeSchema, localeSchema, { error: 'must map a locale to the one that it overrides, such as en-GB: en' })
  .describe('Locales that only override another, and so are neither filled nor counted')

const COMMAND_SHAPE = 'must be a list of a program and its arguments, such as ["make", "check"]; no shell is used'
const argument = z.union([z.string(), z.number().transform(String), z.boolean().transform(String)])
const command = z.array(argument, { error: COMMAND_SHAPE }).min(1, { error: COMMAND_SHAPE })
const commands = z.union([z.array(command), command.transform((only) => [only])], { error: COMMAND_SHAPE })

const model = text.describe('provider/name, such as openai/gpt-6.1-terra; or deepl, local or pseudo')
const validation = commands.describe('A command, or a list of commands, that must accept each translated file')

const pattern = text.refine(isRegularExpression, { error: 'must be a regular expression, such as "__\\w+__"' })
const messageSettings = {
  syntax: text.optional().describe('The syntax of the messages, such as icu or i18next; detected by default'),
  variables: z
    .union([z.array(pattern), pattern.transform((only) => [only])], { error: 'must be a list of regular expressions' })
    .optional()
    .describe("Regular expressions for the project's own variables"),
}

function isRegularExpression(source: string): boolean {
  try {
    return !new RegExp(source).test('')
  } catch {
    return false
  }
}

const keysSchema = z
  .object({
    copy: texts.describe("Keys that get the source's value"),
    ignore: texts.describe('Keys that are never written, dropped or counted'),
    notes: z.record(text, text).describe('Notes for the model, by key'),
    max_length: z.record(text, count).describe('The most characters that a translation may have, by key'),
  })
  .partial()
  .describe('Settings for single strings, by globs over their dotted keys')

const catalogSchema = z.object({
  pattern: text.describe('A glob with {locale} in it'),
  targets: targets.optional(),
  inherits: inherits.optional(),
  keys: keysSchema.optional(),
  ...messageSettings,
})
const catalog = z.union([text.transform((only): CatalogRule => ({ pattern: only })), catalogSchema])

const ruleSchema = z.object({
  output: text.describe('The output template'),
  targets: targets.optional(),
  inherits: inherits.optional(),
  validation: validation.optional(),
  format: text.optional().describe("The format's name, where the extension does not tell"),
  locales: z.record(localeSchema, text).optional().describe("How this rule's paths spell a locale"),
  keys: keysSchema.optional(),
  ...messageSettings,
})

const providerSchema = z.object({
  rpm: amount.optional().describe('Requests a minute'),
  tpm: amount.optional().describe('Tokens a minute'),
  concurrency: count.optional().describe('Requests at once'),
  attempts: count.optional().describe('Failures of one request before the run stops; 8 by default'),
  timeout: seconds.optional().describe('Seconds for one request'),
  price: z
    .object({ input: z.number().nonnegative(), output: z.number().nonnegative() })
    .optional()
    .describe('The price of a million tokens'),
  options: z.record(z.string(), z.unknown()).optional().describe('Extra fields for each request'),
  base_url: z
    .url({ protocol: /^https?$/ })
    .optional()
    .describe('For a provider of your own'),
})

const inlineGlossarySchema = z.object({
  keep: texts.optional().describe('Terms that stay as they are'),
  terms: z.record(text, z.record(localeSchema, text)).optional().describe('Fixed translations, by term and locale'),
})

export const overlaySchema = z.object({
  locale: localeSchema.optional().describe('The language that this overlay refines; its file name by default'),
  model: model.optional(),
  validation: validation.optional(),
  subtitles: subtitlesSchema.optional(),
})

export const settingsSchema = z
  .object({
    source_language: localeSchema.describe('The language of the sources'),
    targets: targets.describe('The locales to translate into'),
    inherits,
    model,
    sources: z
      .record(
        text,
        z.union([text.transform((output): Rule => ({ output })), ruleSchema], {
          error: 'must be an output template, or a map with `output`',
        }),
        { error: 'must map a glob to an output template, such as "docs/*.md": "i18n/{locale}/{relpath}"' },
      )
      .describe('Globs of source files, each with its output template'),
    catalogs: z
      .union([z.array(catalog), text.transform((only): CatalogRule[] => [{ pattern: only }])], {
        error: 'must be a list of globs, or of maps with `pattern`',
      })
      .describe('Catalogs to fill in place from their own message ids'),
    exclude: texts.describe('Globs to skip'),
    extract: commands.describe('A command, or a list of commands, to run before planning, such as makemessages'),
    validation,
    validation_timeout: seconds.describe('Seconds for one command; 600 by default'),
    validation_concurrency: count.describe('Files validated at once; 1 by default'),
    repairs: z.int().nonnegative().describe('Repair attempts after a file fails validation; 2 by default'),
    batch: z.object({ strings: count, bytes: count }).partial().describe('The size of a request'),
    providers: z.record(text, providerSchema).describe('Limits and options, by provider'),
    glossary: z
      .union([text, inlineGlossarySchema], {
        error: 'must be the path of a CSV file, or a map with `keep` and `terms`',
      })
      .describe('Terms to keep and fixed translations, or the path of a CSV file'),
    reference_locales: targets.describe("Targets that people have translated, to show the model a short label's sense"),
    keys: keysSchema,
    mark_fuzzy: z.boolean().describe('Flag new translations for review'),
    publish: z
      .object({ branch: text, remote: text, base: text, pull_request: z.boolean(), labels: texts })
      .partial()
      .describe('Where `translate --publish` puts its work'),
    local_only: z.boolean().describe('Refuse any provider that is not embedded or on loopback'),
    transcription: z
      .object({
        model: text,
        language: localeSchema,
        polish: z.union([z.boolean(), model]).describe('true to clean transcripts with `model`, or another model'),
        title_model: model,
        notify: command,
      })
      .partial()
      .describe('How recordings are transcribed'),
    subtitles: subtitlesSchema,
    sessions: z
      .object({
        auto_translate: z.boolean(),
        translation_language: localeSchema,
        translation_provider: text,
        translation_model: text,
        local_only: z.boolean(),
        retention_days: amount,
      })
      .partial()
      .describe('Defaults for sessions'),
    plugins: texts.describe('npm packages or relative paths'),
  })
  .partial()

export type Rule = z.output<typeof ruleSchema>
export type CatalogRule = z.output<typeof catalogSchema>
export type KeySettings = z.output<typeof keysSchema>
export type Settings = z.output<typeof settingsSchema>
export type OverlaySettings = z.output<typeof overlaySchema>
