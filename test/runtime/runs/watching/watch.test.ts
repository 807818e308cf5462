import { expect, onTestFinished, test, vi } from 'vitest'
import { Project } from '../../../support/project.js'
import { accent, startSimulator } from '../../../support/simulator.js'
import { config, GERMAN, pot, SOURCE } from '../../publishing/hosted.js'

const PATIENTLY = { timeout: 60_000, interval: 100 }

async function watching(files: Record<string, string> = {}) {
  const sim = await startSimulator({ poison: 'poison' })
  onTestFinished(async () => void (await sim.close()))

  const project = new Project({ 'L10N.md': config(), [SOURCE]: pot('Open the door'), ...files }, sim.env)
  const run = project.run('translate', '--watch')
  let stderr = ''
  run.stderr.on('data', (chunk) => {
    stderr += chunk
  })

  const rests = (count: number) => vi.waitFor(() => expect(stderr.match(/Watching/g)).toHaveLength(count), PATIENTLY)
  await rests(1)
  return { sim, project, run, rests, stderr: () => stderr }
}

test('translates edits and new files, outlives a mistake, and ends on a signal', async () => {
  const { sim, project, run, rests, stderr } = await watching()

  project.write('L10N.md', '---\nsource_language: [\n---\n')
  await rests(2)
  expect(stderr()).toContain('L10N.md')

  project.write('po/new.pot', pot('Feed the cat'))
  project.write('L10N.md', config())
  await vi.waitFor(() => expect(project.read('po/de/new.po')).toContain(accent('Feed the cat')), PATIENTLY)

  run.kill('SIGINT')
  expect((await run).exitCode).toBe(130)
  expect(sim.strings()).toEqual(['Open the door', 'Feed the cat'])
})

test('picks up edits that are made during runs', async () => {
  const { sim, project } = await watching()
  const later = ['Close the window', 'Feed the cat']
  const messages = ['Open the door', 'Ring the bell']
  sim.options.answer = () => {
    messages.push(...later.splice(0, 1))
    project.write(SOURCE, pot(...messages))
    return undefined
  }

  project.write(SOURCE, pot(...messages))
  await vi.waitFor(() => expect(project.read(GERMAN)).toContain(accent('Feed the cat')), PATIENTLY)
})

test('comes to rest although its commands change files and a string keeps failing', async () => {
  const extract = ['sh', '-c', `echo "# $$" >> ${SOURCE}; echo $$ > extract.log`]
  const { stderr } = await watching({ 'L10N.md': config({ extract }), [SOURCE]: pot('Open the door', 'The poison') })

  expect(stderr().match(/UNIT_REJECTED/g)!.length).toBeLessThanOrEqual(2)
})
