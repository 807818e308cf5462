import fc from 'fast-check'
import { expect, it } from 'vitest'
import { routeOf } from '../../../../src/runtime/service/server/openapi.js'
import { remoteOperations } from '../../../../src/runtime/service/server/operations.js'
import { simulator } from '../../../support/provider.js'
import { serve } from '../../../support/service.js'
import { Studio } from '../../../support/transcription.js'

const AWKWARD = [
  '',
  ' ',
  '.',
  '..',
  '/',
  '\0',
  'a\0b',
  '\ud800',
  '%',
  '*',
  '[',
  'x'.repeat(5000),
  '__proto__',
  'constructor',
]
const NUMBERS = [0, 1, 2, -1, 0.5, 2 ** 31, 2 ** 53 - 1, 1e308]

/** Inputs that are mostly right, so that they get past the schema and reach the work. */
function inputsFor(names: string[], known: Record<string, unknown[]>) {
  const anything = fc.oneof(fc.constantFrom<unknown>(...AWKWARD, ...NUMBERS), fc.jsonValue({ maxDepth: 2 }))
  const awkward = fc.constantFrom(...AWKWARD)
  const odd: Record<string, fc.Arbitrary<unknown>> = {
    paths: fc.array(awkward, { maxLength: 2 }),
    locales: fc.array(awkward, { maxLength: 2 }),
    model: fc.tuple(fc.constantFrom('openai/', 'counting/', 'counting/./'), awkward).map((parts) => parts.join('')),
    turns: fc.array(
      fc.record({ text: awkward, speaker: awkward, startMs: fc.constantFrom(...NUMBERS) }, { requiredKeys: ['text'] }),
    ),
    metadata: fc.dictionary(
      fc.constantFrom('title', 'tags', 'translation_language', 'translation_model', 'retention_days', 'toString'),
      anything,
      { maxKeys: 2 },
    ),
  }
  const anyValue = (name: string) =>
    fc.oneof(
      { arbitrary: fc.constantFrom(...(known[name] ?? []), ...(known[name] ? [] : [undefined])), weight: 6 },
      { arbitrary: odd[name] ?? fc.constantFrom<unknown>(...AWKWARD, ...NUMBERS, true), weight: 2 },
      { arbitrary: anything, weight: 1 },
    )

  return fc.record(Object.fromEntries(names.map((name) => [name, anyValue(name)])))
}

async function busyService() {
  const sim = await simulator()
  const studio = new Studio([1, 2]).forCommands({
    source_language: 'en',
    targets: ['de'],
    sources: { 'en.json': '{locale}.json' },
  })
  Object.assign(studio.env, sim.env)
  studio.write('en.json', '{ "open": "Open" }')

  const service = await serve(studio)
  const { job } = await service.api('jobs/transcribe', { path: 'audio', session: 'talk', wait: true })
  return { ...service, job }
}

async function expectNoFault(response: Response) {
  if (response.ok) return void (await response.arrayBuffer())

  const { error } = await response.json()
  expect([response.status < 500, error.code], error.message).toEqual([true, expect.stringMatching(/^[A-Z_]+$/)])
}

it('answers any input to any operation with its result or a coded refusal', async () => {
  const { url, headers, job } = await busyService()
  const known = {
    id: [job.id, job.recordingId],
    session: ['talk'],
    name: ['other'],
    path: ['audio', 'en.json'],
    language: ['de'],
    provider: ['openai'],
    turnId: [1, 2],
    text: ['Hello'],
    turns: [[{ text: 'Hello' }]],
    metadata: [{}],
  }
  // Last, since they take away what the others work on.
  const deletes = ({ name }: { name: string }) => Number(name.endsWith('.delete'))

  for (const operation of remoteOperations.toSorted((a, b) => deletes(a) - deletes(b))) {
    await fc.assert(
      fc.asyncProperty(inputsFor(Object.keys(operation.input.shape), known), async (input) => {
        await expectNoFault(
          await fetch(url + routeOf(operation), { method: 'POST', headers, body: JSON.stringify(input) }),
        )
      }),
      { numRuns: Math.ceil(fc.readConfigureGlobal().numRuns! / 4) },
    )
  }
})

it('refuses any bytes as a body, and any query, with a code', async () => {
  const { url, headers, job } = await busyService()
  const deep = (open: string, close: string) =>
    `{"session":"talk","metadata":{"tags":${open.repeat(200_000)}1${close.repeat(200_000)}}}`
  const body = fc.oneof(fc.uint8Array(), fc.json(), fc.constantFrom(deep('[', ']'), deep('{"a":', '}')))
  const query = inputsFor(['recording', 'atMs'], { recording: [job.recordingId], atMs: [0, 1500] })

  await fc.assert(
    fc.asyncProperty(
      body,
      query,
      fc.string({ unit: fc.constantFrom(...'bytes=0-9, ') }),
      async (sent, { recording, atMs }, range) => {
        const search = new URLSearchParams({
          recording: JSON.stringify(recording).replaceAll('"', ''),
          atMs: JSON.stringify(atMs),
        })

        await expectNoFault(await fetch(`${url}/api/sessions/set`, { method: 'POST', headers, body: sent }))
        await expectNoFault(await fetch(`${url}/api/audio?${search}`, { headers: { ...headers, range } }))
      },
    ),
  )
})
