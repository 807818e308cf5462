// Lists the suggested models that have an announced shutdown, and fails if one is near. Needs npm, pip and unzip.
import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { execa } from 'execa'
import { extract } from 'tar'
import { TRANSCRIPTION_MODELS, TRANSLATION_MODELS } from '../src/plugins/suggested-models.js'
import { anthropicShutdowns, type LiteLlmModels, liteLlmEntry, openaiShutdowns } from './model-shutdowns.js'

/** Azure gives every model a last day from the start, so only a near one is a reason to act. */
const NEAR_MS = 180 * 24 * 3_600_000

const folder = mkdtempSync(join(tmpdir(), 'dragoman-models-'))
process.on('exit', () => rmSync(folder, { recursive: true }))
const run = execa({ cwd: folder })

/** `@latest`, since a bare name gets the newest version that supports this Node, which may be long out of date. */
async function sdkSource(name: string, paths: string[]): Promise<string> {
  const { stdout: tarball } = await run`npm pack --silent ${name}@latest`
  const files = paths.map((path) => `package/src/${path}`)

  await extract({ file: join(folder, tarball), cwd: folder }, files)
  return files.map((file) => readFileSync(join(folder, file), 'utf8')).join('\n')
}

async function liteLlmModels(): Promise<LiteLlmModels> {
  await run`python3 -m pip download --quiet --no-deps --only-binary :all: litellm`
  const wheels = readdirSync(folder).filter((name) => name.endsWith('.whl'))
  const { stdout } = await run`unzip -p ${wheels} litellm/model_prices_and_context_window_backup.json`

  return JSON.parse(stdout)
}

const [openai, anthropic, liteLlm] = await Promise.all([
  sdkSource('openai', ['resources/shared.ts', 'resources/audio/audio.ts']).then(openaiShutdowns),
  sdkSource('@anthropic-ai/sdk', ['internal/data/deprecated-models.ts']).then(anthropicShutdowns),
  liteLlmModels(),
])
if (openai.length === 0 || anthropic.length === 0) throw new Error('An SDK has changed how it announces shutdowns.')

for (const model of [...Object.values(TRANSLATION_MODELS), ...Object.values(TRANSCRIPTION_MODELS)]) {
  const listed = liteLlmEntry(liteLlm, model)
  const date = [...openai, ...anthropic].find((shutdown) => shutdown.model === model)?.date ?? listed?.deprecation_date

  if (date) console.log(`${model}: shuts down on ${date}`)
  else console.log(`${model}: no shutdown announced${listed ? '' : ' (LiteLLM does not list it)'}`)

  if (date && Date.parse(date) - Date.now() < NEAR_MS) process.exitCode = 1
}
