import { readFileSync, statSync } from 'node:fs'
import { expect, it, vi } from 'vitest'
import { sendStart, startHub, WEIGHTS } from '../runtime/translator/models/hub.js'
import { l10n, Project } from '../support/project.js'
import { barrier } from '../support/provider.js'

const WEIGHTS_IN_CACHE = 'cache/models/maker/tiny/abc123/onnx/weights.bin'

/** A project whose own plugin has a transcription model on the hub. */
function projectOn(hub, settings = {}) {
  const engine = `{ name: 'tiny', example: 'tiny', load: async () => ({ models: [${JSON.stringify(hub.spec)}] }) }`

  return new Project(
    {
      'L10N.md': l10n({ source_language: 'en', plugins: ['./plugin.mjs'], ...settings }),
      'plugin.mjs': `export default { transcription: [${engine}] }`,
    },
    { ...hub.env, DRAGOMAN_CACHE_DIR: 'cache' },
  )
}

it('lists a model without contacting anyone, before and after it is pulled', async () => {
  const hub = await startHub()
  const project = projectOn(hub)
  const listed = async () => (await project.json('models', 'list')).models.find(({ id }) => id === 'tiny')

  expect(await listed()).toMatchObject({ kind: 'transcription', downloaded: false })
  expect(hub.requests).toEqual([])

  const { stdout, stderr } = await project.run('models', 'pull', 'tiny')
  expect(stdout).toContain('tiny is ready')
  expect(stderr).toContain('Downloading tiny: 0.3/0.3 MB')
  expect(await listed()).toMatchObject({ downloaded: true, missingBytes: 0 })
})

it('pulls the models that L10N.md names', async () => {
  const project = projectOn(await startHub(), { transcription: { model: 'tiny' } })

  expect(await project.json('models', 'pull')).toMatchObject({
    exitCode: 0,
    models: [{ id: 'tiny', downloaded: true }],
  })
})

it.each([[[]], [['tiny', 'huge']]])('lists the choices for `pull` with %j, and downloads nothing', async (ids) => {
  const hub = await startHub()
  const { exitCode, error } = await projectOn(hub).json('models', 'pull', ...ids)

  expect([exitCode, hub.requests]).toEqual([2, []])
  expect(error.hint).toContain('tiny')
})

it('downloads once for two processes', async () => {
  const held = barrier()
  const hub = await startHub((response) => held.wait().then(() => response.end(WEIGHTS)))
  const project = projectOn(hub)

  const first = project.run('models', 'pull', 'tiny')
  await held.reached
  const second = project.run('models', 'pull', 'tiny')
  second.stderr.on('data', (text) => String(text).includes('Waiting') && held.open())

  expect([(await first).exitCode, (await second).exitCode]).toEqual([0, 0])
  expect(hub.requests).toHaveLength(2)
})

it.each([
  ['SIGKILL', undefined],
  ['SIGINT', 130],
] as const)('goes on from where %s stopped it', async (signal, exitCode) => {
  const hub = await startHub((response) => sendStart(response))
  const project = projectOn(hub)

  const stopped = project.run('models', 'pull', 'tiny')
  await vi.waitFor(() => expect(statSync(project.path(`${WEIGHTS_IN_CACHE}.part`)).size).toBe(100_000), 60_000)
  stopped.kill(signal)
  expect((await stopped).exitCode).toBe(exitCode)

  await project.run('models', 'pull', 'tiny')
  expect(hub.weightRequests().map(({ headers }) => headers.range)).toEqual([undefined, 'bytes=100000-'])
  expect(readFileSync(project.path(WEIGHTS_IN_CACHE)).equals(WEIGHTS)).toBe(true)
})
