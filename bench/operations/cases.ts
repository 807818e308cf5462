// What to ask of each operation. A case runs before each call and is not timed, so it may prepare what the call uses up.
import { newSession, showSession } from '../../src/runtime/speech/sessions/operations.js'
import { PROJECT_CASES } from './project-cases.js'
import type { Bench } from './workspace.js'

/** The operation's input, and the same as a command line if there is one. */
export type Call = [input: Record<string, unknown>, command?: string]

export type Case = (bench: Bench, round: number) => Call | Promise<Call>

const session = 'talk'

async function lastTurn(bench: Bench) {
  return (await bench.perform(showSession, { session, last: true, limit: 1 })).turns[0]!
}

/** In the order in which they run. A name in brackets is another use of the same operation. */
export const CASES: Record<string, Case> = {
  ...PROJECT_CASES,

  'jobs.choices': () => [{}],
  'jobs.list': () => [{}, 'jobs list'],
  'jobs.show': ({ talk: { id } }) => [{ id }, `jobs show ${id}`],
  'jobs.transcribe'(bench) {
    const path = bench.newFolder()
    return [{ path, wait: true }, `transcribe ${path}`]
  },
  async 'jobs.retry'(bench) {
    const { id } = await bench.newPausedJob()
    return [{ id, wait: true }, `jobs retry ${id}`]
  },
  async 'jobs.cancel'(bench) {
    const { id } = await bench.newPausedJob()
    return [{ id }, `jobs cancel ${id}`]
  },
  async 'jobs.restart'(bench) {
    const { id } = await bench.newRecording()
    return [{ id, wait: true }, `jobs restart ${id}`]
  },

  'sessions.list': () => [{}, 'sessions list'],
  'sessions.show': () => [{ session, last: true }, 'sessions show talk --last'],
  'sessions.export': () => [{ session, language: 'de' }, 'sessions export talk --language de'],
  'sessions.export (srt)': () => [
    { session, language: 'de', format: 'srt' },
    'sessions export talk -l de --format srt',
  ],
  'sessions.create'(bench) {
    const name = bench.name()
    return [{ name }, `sessions create ${name}`]
  },
  'sessions.set'(bench) {
    const title = bench.name()
    return [{ session, metadata: { title } }, `sessions set talk title=${title}`]
  },
  'sessions.append'(bench) {
    const text = bench.name()
    return [{ session, turns: [{ text }] }, `sessions append talk ${text}`]
  },
  async 'sessions.correct'(bench) {
    const [{ id: turnId, position }, text] = [await lastTurn(bench), bench.name()]
    return [{ session, turnId, text }, `sessions correct talk ${position} ${text}`]
  },
  async 'sessions.editTranslation'(bench) {
    const [{ id: turnId, position }, text] = [await lastTurn(bench), bench.name()]
    return [{ session, turnId, text, language: 'de' }, `sessions correct talk ${position} ${text} --language de`]
  },
  async 'sessions.translate'(bench) {
    await bench.append(1)
    return [{ session }, 'sessions translate talk']
  },
  async 'sessions.retry'(bench) {
    const { name } = await bench.perform(newSession, { name: bench.name(), metadata: { translation_language: 'de' } })
    return [{ session: name }, `sessions set ${name} auto_translate=true`]
  },
  'sessions.cancel': () => [{ session }, 'sessions cancel talk'],
  async 'sessions.delete'(bench) {
    const { sessionId } = await bench.newRecording()
    return [{ session: sessionId }, `sessions delete ${sessionId}`]
  },
  'providers.repair': () => [{ provider: 'openai' }, 'providers repair openai'],
  'models.list': () => [{}, 'models list'],

  'recordings.list': () => [{}, 'recordings list'],
  'recordings.show': ({ talk: { recordingId: id } }) => [{ id }, `recordings show ${id}`],
  'recordings.export': ({ talk: { recordingId: id } }) => [
    { id, format: 'srt' },
    `recordings export ${id} --format srt`,
  ],
  'recordings.repair': ({ talk: { recordingId: id } }) => [{ id }, `recordings repair ${id}`],
  async 'recordings.finish'(bench) {
    const { recordingId: id } = await bench.newPausedJob()
    return [{ id, wait: true }, `recordings finish ${id}`]
  },
  async 'recordings.delete'(bench) {
    const { recordingId: id } = await bench.newRecording()
    return [{ id }, `recordings delete ${id}`]
  },
  'recordings.adopt': ({ talk: { recordingId: id } }, round) =>
    round % 2 ? [{ id, version: 'raw' }, `recordings adopt ${id} --raw`] : [{ id }, `recordings adopt ${id}`],
  'recordings.move'({ talk: { recordingId: id } }, round) {
    const to = round % 2 ? session : 'elsewhere'
    return [{ id, session: to }, `recordings move ${id} ${to}`]
  },
}
