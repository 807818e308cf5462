// The process that converts and runs T5.
import { DragomanError, type InstalledModel, type RequestItem } from '../../../runtime/contracts/index.js'
import { convertModel } from '../../embedded/convert.js'
import { serveTasks } from '../../embedded/model-process.js'
import type { Language } from './languages.js'
import type { T5Shape } from './t5/files.js'
import { buildGraphs } from './t5/graphs.js'
import { SentenceModel } from './t5/sentence-model.js'
import { translateItem } from './translate-item.js'

interface TranslationTask {
  installed: InstalledModel
  shape: T5Shape
  language: Language
  items: readonly RequestItem[]
}

let loading: Promise<SentenceModel> | undefined

async function translate({ installed, shape, language, items }: TranslationTask): Promise<string[]> {
  try {
    loading ??= SentenceModel.load(installed, shape)
    const model = await loading

    return await Promise.all(items.map((item) => translateItem(item, language, model)))
  } catch (error) {
    if (error instanceof DragomanError) throw error

    throw new DragomanError('MODEL_FAILED', `The embedded model failed: ${(error as Error).message}`, {
      hint: `If it fails again, delete ${installed.directory} to download it afresh.`,
    })
  }
}

function convert({ source, output, shape }: { source: string; output: string; shape: T5Shape }): void {
  convertModel(source, output, (published, graphs) => buildGraphs(published, graphs, shape))
}

const tasks = { convert, translate }
export type T5Tasks = typeof tasks

serveTasks(tasks)
