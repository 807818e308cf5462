// Which language and model a session is translated with.
import { type Environment, localeKey, type ProviderEntry, type ProviderSettings } from '../../contracts/index.js'
import { defaultModel } from '../../translator/providers/model.js'
import type { Defaults } from './defaults.js'
import { localOnlyOf, type OwnSettings } from './settings.js'

export interface TranslatorChoice {
  language: string | undefined
  provider: string
  /** As `provider/name`. */
  modelId: string
  /** No setting names the provider: it follows from the keys in the environment. */
  implicit: boolean
  localOnly: boolean
  providerSettings: ProviderSettings | undefined
}

export interface ChoiceContext {
  defaults: Defaults
  providers: readonly ProviderEntry[]
  env: Environment
}

interface Naming {
  provider?: string
  model?: string
}

export function choose(own: OwnSettings, surroundings: ChoiceContext): TranslatorChoice {
  const { defaults, providers, env } = surroundings
  const { settings, overlays } = defaults
  const language = own.translation_language ?? settings.sessions?.translation_language
  const localOnly = localOnlyOf(own, settings)

  const projectModel = (language && overlays.get(localeKey(language))?.settings.model) || settings.model
  const nearestFirst = [
    namingOf(own, surroundings),
    namingOf(settings.sessions ?? {}, surroundings),
    projectModel ? split(projectModel) : {},
  ]

  const named = nearestFirst.find((naming) => naming.provider)?.provider
  // With `local_only`, a key that happens to be set does not make its provider the choice.
  const provider = named ?? split(defaultModel(localOnly ? {} : env, providers)).provider
  const example = split(providers.find(({ name }) => name === provider)?.example ?? provider).model
  // A model that was named for another provider is of no use to this one.
  const model =
    nearestFirst.find((naming) => naming.model && (naming.provider ?? provider) === provider)?.model ?? example

  return {
    language,
    provider,
    modelId: model ? `${provider}/${model}` : provider,
    implicit: named === undefined,
    localOnly,
    providerSettings: new Map(Object.entries(settings.providers ?? {})).get(provider),
  }
}

/** Whether a provider is the choice, or would become so once it had a key. */
export function dependsOn(choice: TranslatorChoice, provider: string, providers: readonly ProviderEntry[]): boolean {
  if (choice.provider === provider) return true
  if (!choice.implicit || choice.localOnly) return false

  const first = providers.find(
    ({ name, keyVariable }) => keyVariable && (name === provider || name === choice.provider),
  )
  return first?.name === provider
}

/** The provider of a complete id such as `provider/name` or `local`. A bare `mistral` is a model's name, not the provider. */
export function providerIn(modelId: string, { defaults, providers }: ChoiceContext): string | undefined {
  const { provider, model } = split(modelId)
  const entry = providers.find(({ name }) => name === provider)
  const isKnown = entry !== undefined || Object.hasOwn(defaults.settings.providers ?? {}, provider)

  return (model ? isKnown : entry?.example === provider) ? provider : undefined
}

function split(modelId: string): Required<Naming> {
  const [provider = '', ...rest] = modelId.split('/')
  return { provider, model: rest.join('/') }
}

function namingOf(settings: OwnSettings, surroundings: ChoiceContext): Naming {
  const { translation_provider: provider, translation_model: model } = settings
  if (model === undefined) return { provider }

  const whole = split(model)
  // A mistyped or removed provider, as in `olama/gemma3`, must be refused. It must not hand the text to the default one.
  const isWhole = whole.model !== '' || providerIn(model, surroundings) !== undefined
  const namesItsProvider = provider === undefined ? isWhole : whole.provider === provider
  return namesItsProvider ? whole : { provider, model }
}
