import {
  type Environment,
  type ErrorDetails,
  languageOf,
  type ProviderEntry,
  type ProviderSettings,
  UsageError,
} from '../../contracts/index.js'

/** What translation providers and transcription engines have in common. */
interface Entry {
  name: string
  example: string
  custom?: boolean
}

export interface ResolvedModel<Chosen extends Entry> {
  /** As the user wrote it: `provider/name`. */
  id: string
  name: string
  model: string
  entry: Chosen
  settings: ProviderSettings
}

export function listChoices(entries: readonly Entry[]): string {
  const examples = entries.filter((entry) => !entry.custom).map((entry) => entry.example)
  return `Choose one such as ${examples.join(', ')}; or name a server of your own under \`providers\`, with its \`base_url\`.`
}

/** Finds the plugin for a `provider/name` setting without loading it. `place` is where the setting was written. */
export function resolveModel<Chosen extends Entry>(
  id: string,
  entries: readonly Chosen[],
  providers: Readonly<Record<string, ProviderSettings>> = {},
  place: Pick<ErrorDetails, 'file' | 'line'> = {},
): ResolvedModel<Chosen> {
  const [name = '', ...rest] = id.split('/')
  const model = rest.join('/')
  const settings = (Object.hasOwn(providers, name) && providers[name]) || {}
  const named = entries.find((entry) => entry.name === name && !entry.custom)
  const entry = named ?? (settings.base_url ? entries.find((candidate) => candidate.custom) : undefined)

  if (!entry) {
    throw new UsageError('MODEL_UNSUPPORTED', `The model "${id}" is not supported.`, {
      ...place,
      hint: listChoices(entries),
    })
  }
  if (model === '' && entry.example.includes('/')) {
    const hint = `Write it as ${entry.custom ? `${name}/<model>` : entry.example}.`
    throw new UsageError('MODEL_UNSUPPORTED', `"${id}" names a provider but no model.`, { ...place, hint })
  }
  if (named && settings.base_url) {
    throw new UsageError('CONFIG_INVALID', `A repository's files cannot set \`base_url\` for the built-in "${name}".`, {
      file: 'L10N.md',
      hint: 'Set the base URL in the environment, or give the server a name of its own under `providers`.',
    })
  }
  return { id, name, model, entry, settings }
}

/** The model of the first provider whose key is set, or else the one that needs no key. */
export function defaultModel(env: Environment, providers: readonly ProviderEntry[]): string {
  const entry =
    providers.find(({ keyVariable }) => keyVariable && env[keyVariable]) ??
    providers.find(({ fallbackKeyVariable }) => fallbackKeyVariable && env[fallbackKeyVariable]) ??
    providers.find(({ keyless }) => keyless)
  return entry?.example ?? ''
}

/** Says which of the locales a model cannot translate into, if there are any. */
export function describeUnknownLanguages(
  { id, entry: { languages } }: ResolvedModel<ProviderEntry>,
  sourceLocale: string,
  locales: readonly string[],
): string | undefined {
  if (!languages) return undefined

  const { from, into } = languages
  const unknown = locales.filter((own) => !from.includes(languageOf(sourceLocale)) || !into.includes(languageOf(own)))
  if (unknown.length === 0) return undefined

  return `The model ${id} cannot translate ${sourceLocale} into ${unknown.join(', ')}: it knows only ${from.join(', ')} into ${into.join(', ')}.`
}
