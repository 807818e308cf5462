// A project that people have translated, for tests of what becomes of their words.
import { perform } from '../../../src/runtime/core/operation.js'
import { listUnits } from '../../../src/runtime/runs/review/operations.js'
import { catalogProject } from '../../support/catalogs.js'

const asText = (content: string | object) =>
  typeof content === 'string' ? content : `${JSON.stringify(content, null, 2)}\n`

/** After its first run. Sources are under en/, and objects are written as JSON. */
export async function adopted(files: Record<string, string | object>, settings: object = {}) {
  const { sim, project, run } = await catalogProject([], {
    settings: { sources: { 'en/*': '{locale}/' }, ...settings },
  })
  const write = (changes: typeof files) => {
    for (const [path, content] of Object.entries(changes)) project.write(path, asText(content))
  }
  const units = async () => (await perform(project.workspace(), listUnits, {})).units

  write(files)
  await run()

  return {
    sim,
    project,
    run,
    write,
    units,
    json: (path = 'de/app.json') => JSON.parse(project.read(path)),
    states: async () => Object.fromEntries((await units()).map(({ key, state, flag }) => [key, flag ?? state])),

    /** Runs, and checks that a second run has nothing to do. Returns what the model was asked. */
    async settle() {
      const { exitCode, problems } = await run()
      const asked = sim.strings()
      const before = project.snapshot()
      await run()

      if (exitCode !== 0) throw new Error(JSON.stringify(problems))
      if (JSON.stringify(project.snapshot()) !== JSON.stringify(before)) throw new Error('A second run changed a file.')
      return asked
    },
  }
}
