// Kills the real command at seeded random moments. SOAK_KILLS sets how often for each scenario, and SEED when.
import { setTimeout as sleep } from 'node:timers/promises'
import { openSqlite } from '../../src/runtime/core/store/sqlite/driver.js'
import type { Project } from '../support/project.js'
import { type Answer, accent, type Exchange, seededRandom } from '../support/simulator.js'

export const KILLS = Number(process.env.SOAK_KILLS ?? 6)
export const TIMEOUT_MS = 240_000 + KILLS * 20_000
export const random = seededRandom(Number(process.env.SEED ?? 1))

/** Returns whether the command was still running when its time was up. */
export async function killWithin(child: ReturnType<Project['run']>, longestMs: number) {
  await Promise.race([child, sleep(random() * longestMs, undefined, { ref: false })])
  child.kill('SIGKILL')
  return (await child).signal === 'SIGKILL'
}

/** What is on disk after a kill. Empty while the table does not exist yet. */
export function committed(project: Project, query: string): string[] {
  if (!project.workspace().hasDatabase()) return []

  const database = openSqlite(project.path('.dragoman/state/state.db'))
  try {
    return database.pragma('user_version', { simple: true }) === 0
      ? []
      : (database.prepare(query).pluck().all() as string[])
  } finally {
    database.close()
  }
}

/** Translations that name their language, so that a stored one tells which request it answers. */
function answersTo({ body, texts }: Exchange) {
  const language = /to (\w+)/.exec(body.messages[0]!.content)![1]
  return texts.map((text) => `${accent(text)} ${language}`)
}

/** A provider whose every tenth reply fails, is malformed or loses a variable. It lists the answers that it gave whole. */
export function faultyProvider() {
  const provider = {
    isFaulty: true,
    asked: [] as string[],
    given: [] as string[],

    async answer(exchange: Exchange): Promise<Answer> {
      const answers = answersTo(exchange)
      const luck = provider.isFaulty ? random() : 1
      provider.asked.push(...answers)
      await sleep(20)

      if (luck < 0.02) return { status: 503 }
      if (luck < 0.06) return answers.slice(1)
      if (luck < 0.1) return answers.map((text) => text.replace('%(who)s', ''))
      provider.given.push(...answers)
      return answers
    },
  }
  return provider
}
