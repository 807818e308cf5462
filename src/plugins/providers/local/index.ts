import { type InstalledModel, ProviderError, type ProviderPlugin } from '../../../runtime/contracts/index.js'
import { targetLanguage } from './languages.js'
import { type LocalModel, MODELS, t5Process } from './models.js'

export const local: ProviderPlugin = {
  models: MODELS,

  connect({ model: name, models }) {
    const model = findModel(name)
    const worker = t5Process()
    let installing: Promise<InstalledModel> | undefined

    return {
      async translate({ sourceLocale, locale, items }, signal) {
        // An unsupported language is refused before the model is downloaded.
        const language = targetLanguage(sourceLocale, locale)

        installing ??= models.ensure(model, signal).catch((error: unknown) => {
          // A download that failed is not tried again for every request of the run.
          if (signal.aborted) installing = undefined
          throw error
        })

        const task = { installed: await installing, shape: model.shape, language, items }
        return { strings: await worker.perform('translate', task, signal) }
      },

      close: () => worker.close(),
    }
  },
}

function findModel(name: string): LocalModel {
  const id = name === '' ? 'local' : `local/${name}`
  const model = MODELS.find((candidate) => candidate.id === id)
  if (model) return model

  throw new ProviderError('PROVIDER_CONFIG', `There is no embedded model named "${id}".`, {
    hint: `Choose from ${MODELS.map((known) => known.id).join(', ')}.`,
  })
}
