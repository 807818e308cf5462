import { existsSync } from 'node:fs'
import { describe, expect, it } from 'vitest'
import { catalog, catalogProject, GERMAN, GERMAN_LOCK, SOURCE } from '../../support/catalogs.js'
import type { Exchange } from '../../support/simulator.js'

const shell = (script: string) => ['sh', '-c', script]
const NO_ACCENTS = shell('! grep -Hn é "$L10N_TARGET_PATH" 2>/dev/null')
const isRepair = ({ body }: Exchange) => body.messages.some(({ content }) => content.includes('validation rejected'))
const plainRepairs = (exchange: Exchange) =>
  isRepair(exchange) ? exchange.texts.map((text) => text.toUpperCase()) : undefined
const existing = { [GERMAN]: catalog([{ id: 'Quit', text: 'Beenden' }]) }

describe('commands', () => {
  it('see the candidate at its real path, from their own folder, with no key and no shell', async () => {
    const record =
      'echo "$PWD|$L10N_SOURCE_PATH|$L10N_TARGET_PATH|$L10N_DOC_PATH|$L10N_LOCALE|$OPENAI_API_KEY|$0|$(tail -1 de/app.po)" > ../seen'
    const nested = `---\nvalidation: ${JSON.stringify([['true'], [...shell(record), '$HOME;*']])}\n---\n`
    const { project, run } = await catalogProject(['Open'], { files: { 'po/L10N.md': nested } })
    await run()

    const paths = ['po', SOURCE, GERMAN, 'po/L10N.md'].map((path) => project.path(path))
    expect(project.read('seen')).toBe(`${paths.join('|')}|de||$HOME;*|msgstr "Ópén"\n`)
  })

  it('judge a file that came wholly from checkpoints, and judge it again for `check`', async () => {
    const { sim, project, run } = await catalogProject(['Open'], {
      settings: { validation: shell('test -e pass'), repairs: 0 },
    })
    expect(await run()).toMatchObject({ exitCode: 1 })
    expect(await run()).toMatchObject({ exitCode: 1, usage: { requests: 0 } })
    expect(existsSync(project.path('po/de'))).toBe(false)

    project.write('pass', '')
    expect([(await run()).exitCode, sim.strings()]).toEqual([0, []])

    project.edit('L10N.md', 'test -e pass', 'exit 3')
    expect(await project.json('check')).toMatchObject({ exitCode: 1, problems: [{ code: 'VALIDATION_FAILED' }] })
    expect(await project.json('status')).toMatchObject({ exitCode: 0 })
  })

  it('may leave a daemon behind', async () => {
    const { project, run } = await catalogProject(['Open'], {
      settings: { validation: shell('sleep 300 & echo $! > pid') },
    })

    expect(await run()).toMatchObject({ exitCode: 0 })
    process.kill(Number(project.read('pid')))
  })

  it('may format the file', async () => {
    const { project, run } = await catalogProject(['Open'], {
      settings: { validation: shell('echo "# formatted" >> "$L10N_TARGET_PATH"') },
    })
    await run()

    expect(project.read(GERMAN)).toMatch(/"Ópén"\n# formatted\n$/)
    expect(await run()).toMatchObject({ files: [] })
  })

  it.each([
    ['VALIDATION_NOT_STARTED', { validation: ['./missing.sh'] }],
    ['VALIDATION_TIMED_OUT', { validation: shell('sleep 60; true'), validation_timeout: 0.2 }],
    ['VALIDATION_ALREADY_FAILING', { validation: shell('echo "the build is broken ($$ ms)"; exit 1') }],
  ])('%s costs no repair', async (code, settings) => {
    const { sim, project, run } = await catalogProject(['Open', 'Quit'], { settings, files: existing })
    const before = project.snapshot()

    expect(await run()).toMatchObject({ exitCode: 1, problems: [{ code }], continuation: undefined })
    expect([sim.ledger.requests, project.snapshot()]).toEqual([1, before])
  })

  it('that fail alike for every new file cost the repairs of only one', async () => {
    const files = { 'po/b.pot': catalog(['Close']), 'po/c.pot': catalog(['Quit']) }
    const { sim, run } = await catalogProject(['Open'], { settings: { validation: ['false'] }, files })

    expect((await run()).problems).toHaveLength(3)
    expect(sim.ledger.billed.filter(isRepair)).toHaveLength(2)
  })
})

describe('a rejected file', () => {
  it('has the units that the output points at repaired', async () => {
    const { sim, run, german } = await catalogProject(['Cat', 'Open', 'Quit'], {
      settings: { validation: NO_ACCENTS },
      files: existing,
      provider: { answer: plainRepairs },
    })

    expect(await run()).toMatchObject({ exitCode: 0, files: [{ outcome: 'written', repairs: 1 }] })
    expect(german()).toEqual({ Cat: ['Cát'], Open: ['OPEN'], Quit: ['Beenden'] })
    expect(sim.ledger.billed[1]!.body.messages[1]!.content).toContain(`${GERMAN}:9:msgstr "Ópén"`)
  })

  it("is repaired with the project's terms in view", async () => {
    const { sim, run } = await catalogProject(['Quit the editor', 'Quit'], {
      settings: { validation: NO_ACCENTS },
      files: existing,
      provider: { answer: plainRepairs },
    })
    await run()

    expect(JSON.stringify(sim.ledger.billed.find(isRepair)!.body.messages)).toContain('Beenden')
  })

  it("has all of this run's units repaired when the output points at none, with secrets removed", async () => {
    const validation = shell('! grep -q é "$L10N_TARGET_PATH" || { cat key; exit 1; }')
    const { sim, project, run, german } = await catalogProject(['Cat', 'Open', 'Quit'], {
      settings: { validation },
      files: existing,
      provider: { answer: plainRepairs },
    })
    project.write('key', `token=${sim.env.OPENAI_API_KEY}`)
    await run()

    expect(german()).toEqual({ Cat: ['CAT'], Open: ['OPEN'], Quit: ['Beenden'] })
    expect(sim.ledger.billed[1]!.body.messages[1]!.content).toContain('token=[secret]')
  })

  it("is not repaired when the output points only at a person's text", async () => {
    const validation = shell('! grep -q Cát "$L10N_TARGET_PATH" || { echo \'clashes with "Beenden"\'; exit 1; }')
    const { sim, run } = await catalogProject(['Cat', 'Quit'], { settings: { validation }, files: existing })

    expect(await run()).toMatchObject({ exitCode: 1, files: [{ repairs: 0 }] })
    expect(sim.strings()).toEqual(['Cat'])
  })

  it('stays as it was when its repairs fail too, while other files go on', async () => {
    const { sim, project, run } = await catalogProject(['Open', 'Quit'], {
      settings: { validation: NO_ACCENTS },
      files: { ...existing, 'po/b.pot': catalog(['Cat']) },
    })

    expect(await run()).toMatchObject({
      exitCode: 1,
      problems: [{ code: 'VALIDATION_FAILED', file: GERMAN }],
      files: [{ outcome: 'failed', repairs: 2 }, { outcome: 'written' }],
    })
    expect([project.read(GERMAN), existsSync(project.path(GERMAN_LOCK))]).toEqual([existing[GERMAN], false])

    // The failed repairs left no checkpoints, so the model gets another chance.
    sim.options.answer = plainRepairs
    expect(await run()).toMatchObject({ exitCode: 0 })
    expect(sim.ledger.billed.map(isRepair)).toEqual([true])
  })
})
