// A deterministic engine, for `plugins:` in L10N.md. A chunk whose first sample is 7 says "Chunk 7.", and 0 is silence.
// The environment scripts it: ENGINE_LOG, ENGINE_DELAY_MS, ENGINE_HANG_AT, ENGINE_DIE_AT and DIE_AT_COMMIT.
// ENGINE_EDIT names a file that a person edits meanwhile.
import { appendFileSync } from 'node:fs'
import { setTimeout as sleep } from 'node:timers/promises'
import { isNode20 } from 'dragoman-node20-sqlite'

const { default: Sqlite } = await import(isNode20 ? 'better-sqlite3' : 'better-sqlite3-13')

export function countingTranscript({ samples, language = 'en' }) {
  if (samples[0] === 0) return { segments: [] }
  return { language, segments: [{ start: 0, end: samples.length / 16_000, text: ` Chunk ${samples[0]}. ` }] }
}

function die() {
  process.kill(process.pid, 'SIGKILL')
}

/** `3 before` ends the process inside its third transaction, with all its writes made; `3 after`, just behind it. */
function dieAtCommit([number, side]) {
  const { transaction } = Sqlite.prototype
  let commits = 0

  Sqlite.prototype.transaction = function (work) {
    const isFatal = !this.inTransaction && ++commits === Number(number)
    if (!isFatal) return transaction.call(this, work)

    const fatal = transaction.call(this, () => {
      work()
      if (side === 'before') die()
    })
    return { immediate: () => die(fatal.immediate()) }
  }
}

if (process.env.DIE_AT_COMMIT) dieAtCommit(process.env.DIE_AT_COMMIT.split(' '))

async function open({ model, env }) {
  return {
    modelFingerprint: model,
    decoder: 'counting',
    close: async () => {},

    async transcribe(request, signal) {
      const mark = String(request.samples[0])
      if (env.ENGINE_LOG) appendFileSync(env.ENGINE_LOG, `${mark}\n`)
      if (env.ENGINE_EDIT) appendFileSync(env.ENGINE_EDIT, 'A correction\n')
      if (mark === env.ENGINE_DIE_AT) die()

      const delayMs = mark === env.ENGINE_HANG_AT ? 3_600_000 : Number(env.ENGINE_DELAY_MS ?? 0)
      if (delayMs > 0) await sleep(delayMs, undefined, { signal })
      return countingTranscript(request)
    },
  }
}

export default { transcription: [{ name: 'counting', example: 'counting/one', load: async () => ({ open }) }] }
