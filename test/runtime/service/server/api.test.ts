import { once } from 'node:events'
import { symlinkSync } from 'node:fs'
import { request as plainRequest } from 'node:http'
import { request } from 'undici'
import { expect, it } from 'vitest'
import { catalogProject, GERMAN } from '../../../support/catalogs.js'
import { Project } from '../../../support/project.js'
import { barrier, simulator } from '../../../support/provider.js'
import { mcpClient, serve } from '../../../support/service.js'
import { Studio, said, until } from '../../../support/transcription.js'

it('refuses strangers, other sites, large bodies, outside paths and writes to the state', async () => {
  const project = new Project()
  const outside = new Project({ 'talk.wav': '' })
  symlinkSync(outside.root, project.path('link'))
  const { url, headers, api } = await serve(project)
  await api('sessions/create', { name: 'standup' })

  async function statusOf(own: Record<string, string>, body = '{}') {
    const response = await request(`${url}/api/sessions/list`, { method: 'POST', headers: own, body, reset: true })
    await response.body.dump()
    return response.statusCode
  }

  expect(await statusOf({ ...headers, origin: url })).toBe(200)
  expect(await statusOf({})).toBe(401)
  expect(await statusOf({ authorization: 'Bearer wrong' })).toBe(401)
  expect(await statusOf({ ...headers, host: 'example.com' })).toBe(403)
  expect(await statusOf({ ...headers, origin: 'http://example.com' })).toBe(403)
  expect(await statusOf({ ...headers, origin: 'http://127.0.0.1:1' })).toBe(403)
  expect(await statusOf(headers, '{')).toBe(400)

  // Only announced: the refusal comes before the body, and a client that is still writing may not get to read it.
  const announced = { method: 'POST', headers: { ...headers, 'content-length': 4 * 2 ** 20 + 1 } }
  const oversized = plainRequest(`${url}/api/sessions/list`, announced).on('error', () => {})
  oversized.flushHeaders()
  expect((await once(oversized, 'response'))[0].statusCode).toBe(413)
  oversized.destroy()

  for (const path of [outside.path('talk.wav'), '../talk.wav', 'link/talk.wav']) {
    expect(await api('jobs/transcribe', { path })).toMatchObject({ http: 403, error: { code: 'PATH_OUTSIDE_PROJECT' } })
  }
  for (const model of [`whisper/${outside.root}`, 'whisper/../model', 'whisper/./link']) {
    expect(await api('jobs/transcribe', { path: '.', model })).toMatchObject({ http: 403 })
  }
  expect(await api('project/status?paths=..')).toMatchObject({ http: 403 })
  expect(await api('sessions/delete?session=standup')).toMatchObject({ http: 404, error: { code: 'ROUTE_NOT_FOUND' } })
  expect(await api('sessions/show?session=nobody')).toMatchObject({ http: 404 })

  const forged = await api('sessions/set', {
    session: 'standup',
    metadata: { translation_automation: { state: 'completed' } },
  })
  expect(forged.http).toBe(400)
  expect((await api('sessions/show?session=standup&limit=0')).metadata.translation_automation).toBeNull()
})

it('describes every route in OpenAPI, and offers the same operations over MCP', async () => {
  const { project } = await catalogProject(['Open'])
  const { api } = await serve(project)
  const client = await mcpClient(project)
  const { '/api/sign-in': signIn, '/api/jobs/upload': upload, ...paths } = (await api('openapi.json')).paths
  const { tools } = await client.listTools()

  expect(paths['/api/sessions/append'].post.requestBody.content['application/json'].schema.required).toEqual([
    'session',
    'turns',
  ])
  expect(signIn.post.responses[200].content['application/json'].schema.required).toEqual(['key'])
  expect(upload.post.parameters).toContainEqual(expect.objectContaining({ name: 'name', required: true }))
  expect(tools).toHaveLength(Object.values<{ post?: object }>(paths).filter(({ post }) => post).length)

  expect(await client.callTool({ name: 'runs_start' })).toMatchObject({
    isError: false,
    structuredContent: { status: 'completed' },
  })
  expect(await api('project/status?locales=de')).toMatchObject({ files: [{ output: GERMAN, translated: 1 }] })
  expect(await client.callTool({ name: 'jobs_transcribe', arguments: { path: '..' } })).toMatchObject({
    isError: true,
    structuredContent: { error: { code: 'PATH_OUTSIDE_PROJECT' } },
  })
})

it('refuses an input that it does not know, rather than doing more than was asked', async () => {
  const { project, sim } = await catalogProject(['Open'])
  const { api } = await serve(project)
  const error = { code: 'INPUT_INVALID', message: expect.stringContaining('dryRun') }

  expect(await api('runs/start', { dryRun: true })).toMatchObject({ http: 400, error })
  expect(await api('project/status?locale=de')).toMatchObject({ http: 400 })
  expect(await (await mcpClient(project)).callTool({ name: 'runs_start', arguments: { dryRun: true } })).toMatchObject({
    structuredContent: { error },
  })
  expect(sim.ledger.requests).toBe(0)
})

it("says in its output why a session's translation failed, and what happens next", async () => {
  const sim = await simulator({ answer: () => ({ status: 503 }) })
  const { url, headers, api, stop } = await serve(new Project({}, sim.env))
  await api('sessions/create', { name: 'standup', metadata: { auto_translate: true, translation_language: 'de' } })
  const events = (await fetch(`${url}/api/events`, { headers })).body!.pipeThrough(new TextDecoderStream())

  await api('sessions/append', { session: 'standup', turns: [{ text: 'Hello' }] })
  for await (const text of events) if (text.includes('retry_wait')) break

  expect((await stop()).stderr).toMatch(
    /^warning: Session ses_\w+: .*503.*\n {2}`dragoman serve` .* tries again from 2/,
  )
})

it('translates what another process commits, tells of it in events, and stops cleanly', async () => {
  const sim = await simulator()
  const project = new Project({}, sim.env)
  const { url, headers, api, stop } = await serve(project)
  await api('sessions/create', { name: 'standup', metadata: { auto_translate: true, translation_language: 'de' } })
  const events = (await fetch(`${url}/api/events`, { headers })).body!.pipeThrough(new TextDecoderStream())

  // It has no key, so the service must be the one that translates.
  await new Project({}, {}, project.root).run('sessions', 'append', 'standup', 'We ship on Friday.')
  let heard = ''
  for await (const text of events.values({ preventCancel: true })) {
    heard += text
    if (
      heard.includes('"completed"') &&
      sim.strings().length > 0 &&
      (await api('sessions/show?session=standup')).turns[0].translation
    )
      break
  }

  expect(heard).toMatch(/^event: ready\n.*event: automation\ndata: \{"sessionId"/s)
  expect(await stop()).toMatchObject({ exitCode: 143, stderr: '' })
})

it('runs queued transcription and due continuations', async () => {
  const { sim, project } = await catalogProject(['Open'], {
    provider: { answer: () => ({ status: 503 }) },
    settings: { providers: { openai: { attempts: 1 } } },
  })
  expect((await project.run('translate')).exitCode).toBe(75)
  sim.options.answer = undefined
  ;(await project.workspace().database()).$client.exec(
    `update runs set run = json_set(run, '$.dueAt', '2000-01-01T00:00:00Z')`,
  )
  const { api } = await serve(project)
  await until(async () => (await api('runs/list')).runs[0].status === 'completed')
  expect(project.read(GERMAN)).toContain('Ópén')

  const studio = new Studio([1, 2]).forCommands()
  const service = await serve(studio)
  expect(await service.api('jobs/transcribe', { path: 'audio' })).toMatchObject({ job: { status: 'queued' } })
  await until(async () => (await service.api('jobs/list')).jobs[0].status === 'complete')
  expect(await studio.texts()).toEqual(said(1, 2))
})

it('cuts a result that is too large for an MCP client, and says so', async () => {
  const client = await mcpClient(new Project())
  const call = async (name: string, input: Record<string, unknown>) =>
    (await client.callTool({ name, arguments: input })).structuredContent
  const turns = Array.from({ length: 600 }, () => ({ text: 'word '.repeat(400) }))
  await call('sessions_create', { name: 'talk' })

  expect(await call('sessions_append', { session: 'talk', turns })).toMatchObject({
    omitted: { turns: 500 },
    session: { turnCount: 600 },
  })
  expect(await call('sessions_export', { session: 'talk' })).toMatchObject({ error: { code: 'RESULT_TOO_LARGE' } })
})

it('stops the work of a cancelled MCP call, keeps what is done, and goes on serving', async () => {
  const studio = new Studio([1, 2]).forCommands()
  studio.env.ENGINE_HANG_AT = '2'
  const client = await mcpClient(studio)
  const cancel = new AbortController()
  const call = client.callTool(
    { name: 'jobs_transcribe', arguments: { path: 'audio', wait: true } },
    {
      signal: cancel.signal,
    },
  )

  await until(() => studio.logged.includes(2))
  cancel.abort()
  await expect(call).rejects.toThrow()
  await until(async () => (await studio.jobs())[0]?.status === 'interrupted')

  expect(await client.callTool({ name: 'jobs_list' })).toMatchObject({
    structuredContent: { jobs: [{ chunksDone: 1 }] },
  })
})

it('ends a run whose MCP call is cancelled, and takes the next', async () => {
  const request = barrier()
  const { project } = await catalogProject(['Open'], { provider: { answer: request.wait } })
  const client = await mcpClient(project)
  const cancel = new AbortController()
  const call = client.callTool({ name: 'runs_start' }, { signal: cancel.signal })

  await request.reached
  cancel.abort()
  await expect(call).rejects.toThrow()
  await until(async () => (await project.json('runs', 'list')).runs[0].status === 'stopped')
  request.open()

  expect(await client.callTool({ name: 'runs_start' })).toMatchObject({ structuredContent: { status: 'completed' } })
})

it.each([
  ['2025-11-25', 'legacy' as const],
  ['2026-07-28', { pin: '2026-07-28' }],
])('tells an MCP client of %s that a call is at work while the model is silent', async (version, mode) => {
  const request = barrier()
  const { project } = await catalogProject(['Open'], { provider: { answer: request.wait } })
  const client = await mcpClient(project, { versionNegotiation: { mode } })
  const onprogress = ({ message }: { message?: string }) => message === 'de: 0/1' && request.open()

  expect(client.getNegotiatedProtocolVersion()).toBe(version)
  expect((await client.listTools()).tools).toContainEqual(expect.objectContaining({ name: 'runs_start' }))
  expect(await client.callTool({ name: 'runs_start' }, { onprogress })).toMatchObject({
    structuredContent: { status: 'completed' },
  })
})
