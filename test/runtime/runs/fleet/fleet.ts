// A hosted project whose clones and workers all use one database.
import { expect, vi } from 'vitest'
import { numbered } from '../../../support/catalogs.js'
import { type Cluster, query } from '../../../support/postgres.js'
import { Project, temporaryFolder } from '../../../support/project.js'
import { barrier } from '../../../support/provider.js'
import type { SimulatorOptions } from '../../../support/simulator.js'
import { BRANCH, config, hosted, pot, SOURCE } from '../../publishing/hosted.js'

const messages = (name: string) => numbered(14, name).map((text) => text + ', and so on'.repeat(16))

/** At one string a request, each file is a part of its own. */
const FILES = { [SOURCE]: pot(...messages('App')), 'po/web.pot': pot(...messages('Web')) }
export const STRINGS = 28

export function until(check: () => unknown) {
  return vi.waitFor(async () => expect(await check()).toBeTruthy(), { timeout: 90_000, interval: 100 })
}

export async function fleet(cluster: Cluster, settings: object = {}, provider: Partial<SimulatorOptions> = {}) {
  const url = await cluster.database()
  const host = await hosted({ ...FILES, 'L10N.md': config({ batch: { strings: 1 }, ...settings }) }, provider)
  const { sim, remote, user } = host
  const shared = { DRAGOMAN_DATABASE_URL: url, DRAGOMAN_CACHE_DIR: temporaryFolder() }
  Object.assign(user.env, shared)

  return {
    ...host,
    url,
    cache: shared.DRAGOMAN_CACHE_DIR,
    distribute: (...args: string[]) => user.json('translate', '--publish', '--distribute', ...args),
    content: () => remote.git('rev-parse', `${BRANCH}^{tree}`),

    runner(env: Record<string, string> = {}) {
      const project = host.clone()
      Object.assign(project.env, shared, env)
      return project
    },

    worker({ args = [remote.root], env = {} }: { args?: string[]; env?: Record<string, string> } = {}) {
      const child = new Project({}, { ...sim.env, ...shared, ...env }).run('worker', ...args)
      let said = ''
      for (const stream of [child.stdout, child.stderr]) stream.on('data', (text) => (said += text))

      return { child, says: (text: string) => until(() => said.includes(text)) }
    },

    /** Answers this many requests, and holds the rest until it is opened. */
    holdAfter(count: number) {
      const gate = { ...barrier(), held: 0 }
      let seen = 0
      sim.options.answer = () => {
        if (++seen <= count) return undefined
        gate.held++
        return gate.wait()
      }
      return Object.assign(gate, {
        letOthersPass() {
          sim.options.answer = undefined
        },
      })
    },

    checkpoints: async () => (await query(url, 'select from dragoman.checkpoints')).length,

    async ended(runId: string) {
      const stored = async () => (await query(url, 'select run from dragoman.runs where id = $1', [runId]))[0].run
      await until(async () => JSON.parse(await stored()).status !== 'running')
      return JSON.parse(await stored())
    },
  }
}
