import { readFileSync, symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { setImmediate } from 'node:timers/promises'
import { execaSync } from 'execa'
import { beforeAll, describe, expect, it } from 'vitest'
import { CHECKPOINT_FILES } from '../../../../src/plugins/transcription/whisper/checkpoint.js'
import { SIZES } from '../../../../src/plugins/transcription/whisper/models.js'
import { perform } from '../../../../src/runtime/core/operation.js'
import { pullModels } from '../../../../src/runtime/translator/models/operations.js'
import { l10n, Project, temporaryFolder } from '../../../support/project.js'
import { narrate, SENTENCES, silence, speak } from '../../../support/speech.js'
import { engineForTest, models, NEVER, openEngine, textOf } from './engine.js'

const short = { samples: speak('Thank you very much for listening.') }
const long = { samples: narrate(SENTENCES).samples }

let downloaded: string

beforeAll(async () => {
  downloaded = (await models.ensure(SIZES[0]!, NEVER)).directory
})

function workers() {
  const { stdout } = execaSync('pgrep', ['-P', String(process.pid), '-f', 'workers/whisper'], { reject: false })
  return stdout.split('\n').filter(Boolean).map(Number)
}

describe('the worker', () => {
  it('starts for the first chunk, serves every later one, and ends on close', async () => {
    const engine = await engineForTest('tiny')
    expect(workers()).toEqual([])

    await engine.transcribe(short, NEVER)
    const started = workers()
    await engine.transcribe(short, NEVER)
    expect(started).toHaveLength(1)
    expect(workers()).toEqual(started)

    await engine.close()
    expect(workers()).toEqual([])
  })

  it('finishes a running call before it closes', async () => {
    const engine = await engineForTest('tiny')
    const [transcript] = await Promise.all([engine.transcribe(short, NEVER), engine.close()])

    expect(textOf(transcript)).toContain('Thank you')
  })

  it('rejects an aborted call, and never gives its result to the next', async () => {
    const engine = await engineForTest('tiny')
    const expected = await engine.transcribe(short, NEVER)
    const controller = new AbortController()

    const abandoned = engine.transcribe(long, controller.signal)
    // By then it has been sent.
    await setImmediate()
    controller.abort(new Error('stop'))

    await expect(abandoned).rejects.toThrow('stop')
    expect(await engine.transcribe(short, NEVER)).toEqual(expected)
    expect(workers()).toHaveLength(1)
  })

  it('drops a call that is aborted while it waits, without harm to the running one', async () => {
    const engine = await engineForTest('tiny')
    const controller = new AbortController()

    const running = engine.transcribe(short, NEVER)
    const waiting = engine.transcribe(long, controller.signal)
    controller.abort(new Error('stop'))

    await expect(waiting).rejects.toThrow('stop')
    expect(textOf(await running)).toContain('Thank you')
  })

  it('reports being killed, and starts again for the next chunk', async () => {
    const engine = await engineForTest('tiny')
    await engine.transcribe({ samples: silence(1) }, NEVER)

    const doomed = engine.transcribe(long, NEVER)
    process.kill(workers()[0]!, 'SIGKILL')

    await expect(doomed).rejects.toMatchObject({ code: 'ENGINE_FAILED', message: expect.stringContaining('SIGKILL') })
    expect(textOf(await engine.transcribe(short, NEVER))).toContain('Thank you')
  })
})

describe('a folder as the model', () => {
  function copyOfTiny(changes: Record<string, string | Buffer | null> = {}) {
    const folder = temporaryFolder()

    for (const name of CHECKPOINT_FILES) {
      const change = changes[name]
      if (change === undefined) symlinkSync(join(downloaded, name), join(folder, name))
      else if (change !== null) writeFileSync(join(folder, name), change)
    }
    return folder
  }

  it('transcribes as the download does, and is identified by its contents alone', async () => {
    const config = readFileSync(join(downloaded, 'config.json'), 'utf8')
    const engine = await engineForTest(copyOfTiny())
    const moved = await engineForTest(copyOfTiny())
    const resaved = await engineForTest(copyOfTiny({ 'config.json': `\uFEFF${config.replaceAll('\n', '\r\n')}` }))

    expect(await engine.transcribe(short, NEVER)).toEqual(await (await engineForTest('tiny')).transcribe(short, NEVER))
    expect(moved.modelFingerprint).toBe(engine.modelFingerprint)
    expect(resaved.modelFingerprint).not.toBe(engine.modelFingerprint)
  })

  it('is made ready by `models pull`, named there or in L10N.md', async () => {
    const id = `whisper/${copyOfTiny()}`
    const project = new Project({ 'L10N.md': l10n({ source_language: 'en', transcription: { model: id } }) })

    for (const ids of [[id], []]) {
      expect((await perform(project.workspace(), pullModels, { ids })).models).toMatchObject([{ id, downloaded: true }])
    }
  })

  it('times words when it lists no alignment heads', async () => {
    const generation = JSON.parse(readFileSync(join(downloaded, 'generation_config.json'), 'utf8'))
    const folder = copyOfTiny({ 'generation_config.json': JSON.stringify({ ...generation, alignment_heads: null }) })
    const startsBy = async (model: string) => {
      const { segments } = await (await engineForTest(model)).transcribe(short, NEVER)
      return segments.flatMap(({ words = [] }) => words.map(({ start }) => start))
    }

    const listed = await startsBy('tiny')
    expect(listed).toHaveLength(6)
    expect(await startsBy(folder)).toEqual(
      listed.map((start) => expect.toSatisfy((own) => Math.abs(own - start) < 0.2)),
    )
  })

  it.each([
    ['it has no tokenizer.json', { 'tokenizer.json': null }],
    ['config.json is not JSON', { 'config.json': '{' }],
    ['another kind of model', { 'config.json': '{"model_type": "t5"}' }],
    ['config.json is incomplete', { 'config.json': '{"model_type": "whisper"}' }],
    ['has no no_timestamps_token_id', { 'generation_config.json': '{}' }],
    ['model.safetensors is in another format', { 'model.safetensors': 'version https://git-lfs.github.com/spec/v1' }],
  ])('is refused with "%s"', async (reason, changes) => {
    await expect(openEngine(copyOfTiny(changes))).rejects.toMatchObject({
      code: 'MODEL_UNSUPPORTED',
      exit: 2,
      message: expect.stringContaining(reason),
    })
  })

  it('lists the sizes when the name is neither', async () => {
    await expect(openEngine('huge')).rejects.toMatchObject({ exit: 2, hint: expect.stringContaining('whisper/small') })
  })
})
