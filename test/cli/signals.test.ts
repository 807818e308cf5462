import { describe, expect, it } from 'vitest'
import { hosted, pot } from '../runtime/publishing/hosted.js'
import { Desk } from '../runtime/speech/tracks/desk.js'
import { catalogProject, numbered } from '../support/catalogs.js'
import { httpServer } from '../support/http-server.js'
import type { Project } from '../support/project.js'
import { barrier } from '../support/provider.js'
import { serve } from '../support/service.js'
import { type Answer, accent } from '../support/simulator.js'
import { concatenate, silence, tone } from '../support/speech.js'
import { Studio, until } from '../support/transcription.js'

type Child = ReturnType<Project['run']>

/** Sends the signals, and resolves once the command has said that it waits for replies. */
async function stop(child: Child, ...signals: NodeJS.Signals[]) {
  let said = ''
  child.stderr.on('data', (text) => (said += text))

  for (const signal of signals) child.kill(signal)
  await until(() => said.includes('Nothing new is sent'))
}

/** Five requests' worth of messages. The provider holds two requests, and the others wait for a place. */
async function heldProject(answer?: Answer) {
  const gate = barrier()
  const setUp = await catalogProject(numbered(40), {
    settings: { providers: { openai: { concurrency: 2 } } },
    provider: { answer: () => gate.wait().then(() => answer) },
  })
  const { sim, project, run } = setUp

  return {
    ...setUp,
    gate,
    isFull: () => until(() => sim.ledger.billed.length === 2),
    status: async () => (await project.json('runs', 'list')).runs.at(-1).status,

    /** How many requests were sent before the next run, and how many strings that one asks for. */
    async resume() {
      const sent = sim.ledger.requests
      sim.options.answer = undefined
      await run()
      return { sent, askedAfterwards: sim.strings().length }
    },
  }
}

describe('translate', () => {
  it.each([
    [['SIGTERM'], 143],
    // One Ctrl-C under a launcher that passes it on. Two signals of one name might be merged on the way.
    [['SIGINT', 'SIGTERM'], 130],
  ] as const)('keeps the replies in flight after %s, and sends nothing new', async (signals, exitCode) => {
    const { project, gate, isFull, status, resume } = await heldProject()
    const child = project.run('translate', '--wait')
    await isFull()
    await stop(child, ...signals)
    gate.open()

    expect([(await child).exitCode, await status()]).toEqual([exitCode, 'stopped'])
    expect(await resume()).toEqual({ sent: 2, askedAfterwards: 24 })
  })

  it.each([
    ['fails', { status: 503 }],
    ['is malformed', { content: 'Sorry.' }],
  ])('does not ask again for a reply that %s after the signal', async (_, answer) => {
    const { project, sim, gate, isFull } = await heldProject(answer)
    const child = project.run('translate', '--json')
    await isFull()
    await stop(child, 'SIGINT')
    gate.open()

    expect(JSON.parse((await child).stdout)).toMatchObject({ status: 'stopped', exitCode: 130 })
    expect(sim.ledger.requests).toBe(2)
  })

  it('gives up the replies at a second signal, and still records the run as stopped', async () => {
    const { project, gate, isFull, status, resume } = await heldProject()
    const child = project.run('translate')
    await isFull()
    await stop(child, 'SIGINT')

    // The replies are let go as soon as the command has reported, well within the time that it would have waited.
    child.stdout.once('data', gate.open)
    child.kill('SIGINT')

    expect([(await child).exitCode, await status()]).toEqual([130, 'stopped'])
    expect(await resume()).toEqual({ sent: 2, askedAfterwards: 40 })
  })

  it('keeps a reply for the branch', async () => {
    const gate = barrier()
    const { user, sim } = await hosted({ 'po/app.pot': pot('Wait for me') }, { answer: gate.wait })
    const child = user.run('translate', '--publish')
    await gate.reached
    await stop(child, 'SIGINT')
    gate.open()
    expect((await child).exitCode).toBe(130)

    expect(await user.json('translate', '--publish')).toMatchObject({ publication: { pushed: true } })
    expect(sim.strings()).toEqual(['Wait for me'])
  })
})

it('serve keeps the replies of its run, which it leaves to be continued', async () => {
  const { project, gate, isFull, status, resume } = await heldProject()
  const { child, api } = await serve(project)
  await api('runs/launch', {})
  await isFull()
  await stop(child, 'SIGTERM')
  gate.open()

  expect([(await child).exitCode, await status()]).toEqual([143, 'interrupted'])
  expect(await resume()).toEqual({ sent: 2, askedAfterwards: 24 })
})

it('mcp keeps the replies when its client leaves, and then sends a signal', async () => {
  const { project, gate, isFull, resume } = await heldProject()
  const child = project.run('mcp')
  const send = (message: object) => child.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`)
  const client = { protocolVersion: '2025-06-18', capabilities: {}, clientInfo: { name: 'test', version: '1' } }

  send({ id: 1, method: 'initialize', params: client })
  send({ method: 'notifications/initialized' })
  send({ id: 2, method: 'tools/call', params: { name: 'runs_start' } })
  await isFull()
  child.stdin.end()
  await stop(child, 'SIGTERM')
  gate.open()
  await child

  expect(await resume()).toEqual({ sent: 2, askedAfterwards: 24 })
})

it("a session keeps a turn's translation that was on its way", async () => {
  const desk = await Desk.withTalk()
  const request = desk.holdRequest()
  const child = desk.run('sessions', 'append', 'talk', 'Hello')
  await request.reached
  await stop(child, 'SIGINT')
  request.open()
  await child

  expect(await desk.translations()).toEqual([accent('Hello')])
})

it('hosted transcription keeps the chunk that was on its way, and sends no other', async () => {
  const gate = barrier()
  const { url, received } = await httpServer(() => gate.wait().then(() => ({ body: { text: 'Hello.' } })))
  const studio = new Studio()
  studio.addChunks([concatenate(tone(1), silence(1)), concatenate(silence(1), tone(1))])
  Object.assign(studio.env, { OPENAI_BASE_URL: url, OPENAI_API_KEY: 'sk-test-key' })
  const transcribe = () => studio.run('transcribe', 'audio', '--model', 'openai/gpt-transcribe')

  const child = transcribe()
  await gate.reached
  await stop(child, 'SIGINT')
  gate.open()

  expect([(await child).exitCode, received.length]).toEqual([130, 1])
  expect([(await transcribe()).stdout, received.length]).toEqual(['Hello.\nHello.', 2])
})
