// The process that runs the model.
import { DragomanError } from '../../../runtime/contracts/index.js'
import type { EngineReply, EngineRequest, EngineSetup } from './messages.js'
import { SentenceModel } from './t5/sentence-model.js'
import { translateItem } from './translate-item.js'

const { installed, shape } = JSON.parse(process.argv[2] ?? '') as EngineSetup
let loading: Promise<SentenceModel> | undefined

async function answer({ id, language, items }: EngineRequest): Promise<EngineReply> {
  try {
    loading ??= SentenceModel.load(installed, shape)
    const model = await loading

    return { id, strings: await Promise.all(items.map((item) => translateItem(item, language, model))) }
  } catch (error) {
    if (error instanceof DragomanError) return { id, problem: error.toProblem() }

    const message = `The embedded model failed: ${(error as Error).message}`
    const hint = `If it fails again, delete ${installed.directory} to download it afresh.`
    return { id, problem: { code: 'MODEL_FAILED', message, hint } }
  }
}

process.on('message', async (request: EngineRequest) => process.send?.(await answer(request), () => {}))
process.on('disconnect', () => process.kill(process.pid, 'SIGKILL'))

// These reach the whole process group. The parent decides what they mean, and this process ends with it.
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => {})
