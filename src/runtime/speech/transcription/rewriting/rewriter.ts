// Polish and titles both ask a language model to rewrite text in its own language.
import { UsageError } from '../../../contracts/index.js'
import type { Brief } from '../../../core/config/brief.js'
import { CONFIG_FILE, type Workspace } from '../../../core/workspace.js'
import { connectProvider, openTranslator, type TranslatorOptions } from '../../../translator/open-translator.js'
import { resolveModel } from '../../../translator/providers/model.js'
import type { UnitTranslator } from '../../../translator/unit-translator.js'
import type { Assignment } from '../../../translator/work.js'
import type { Drafts } from '../../transcripts/drafts.js'

export interface RewriterOptions extends Pick<TranslatorOptions, 'signal' | 'download' | 'attempts'> {
  checkpoints: Drafts
  /** Asked before each request, since a person may turn it on meanwhile. */
  isLocalOnly(): boolean
}

/** Opens the model that a key under `transcription` names. Close it when done. */
export async function openRewriter(
  workspace: Workspace,
  key: 'polish' | 'title_model',
  { isLocalOnly, ...options }: RewriterOptions,
): Promise<UnitTranslator> {
  const settings = workspace.settings()
  const named = settings.transcription?.[key]
  const id = typeof named === 'string' ? named : settings.model
  const place = { file: CONFIG_FILE, line: workspace.rootDocument()?.lineOf('transcription', key) }
  const model =
    id === undefined ? undefined : resolveModel(id, (await workspace.registry()).providers, settings.providers, place)

  // A provider without models to choose from is a translation engine, which follows no instructions.
  if (!model?.model) {
    const message = `transcription.${key} needs a language model${id ? `, which ${id} is not` : ''}.`
    throw new UsageError('CONFIG_INVALID', message, {
      ...place,
      hint: `Name one there as provider/name, or remove \`${key}\`.`,
    })
  }

  const localOnly = isLocalOnly()
  const beforeRequest = async (): Promise<void> => {
    if (localOnly || !isLocalOnly()) return
    // This refuses a model that is not on this machine.
    const provider = await connectProvider(workspace, { model, localOnly: true, download: false })
    await provider.close?.()
  }
  return openTranslator(workspace, { ...options, model, localOnly, beforeRequest })
}

export function rewriting(
  document: string,
  language: string | null,
  brief: Pick<Brief, 'instructions' | 'batch'>,
  texts: readonly string[],
): Assignment {
  const locale = language ?? 'und'

  return {
    document,
    brief: { ...brief, sourceLocale: locale, locale, guidance: '', anyLength: true },
    messages: texts.map((text) => ({ forms: [{ text }], variables: { printf: 'off', braces: 'off' } })),
  }
}
