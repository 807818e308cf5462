import type { Page } from 'playwright-core'
import { onTestFinished } from 'vitest'
import { DragomanError } from '../../src/runtime/contracts/index.js'
import { startService } from '../../src/runtime/service/server/service.js'
import { browse } from '../support/browser.js'
import { simulator } from '../support/provider.js'
import { Studio } from '../support/transcription.js'

export const GERMAN = { auto_translate: true, translation_language: 'de' }

export const panelOf = (page: Page) => page.getByRole('region', { name: 'Automatic translation' })
export const button = (page: Page, name: string) => page.getByRole('button', { name, exact: true })

/** Waits until the turn with this text is the current one, and has the keyboard. */
export const arrivedAtTurn = (page: Page, text: string) =>
  page.locator('.turn[aria-current]:focus', { has: page.getByText(text, { exact: true }) }).waitFor()

/** A service in this process, so that its engine can be scripted, with a provider and a signed-in browser. */
export async function servedStudio(viewport?: { width: number; height: number }) {
  const provider = await simulator()
  const studio = new Studio()
  Object.assign(studio.env, provider.env)
  studio.configure({ source_language: 'en', model: 'openai/sim' })

  async function start(port: number) {
    const stopping = new AbortController()
    const started = await startService(studio.open({ signal: stopping.signal }), { port, version: 'test' })
    const stop = () => {
      stopping.abort(new DragomanError('INTERRUPTED', 'Stopped.'))
      return started.stopped
    }

    onTestFinished(stop)
    return { ...started, stop }
  }

  let service = await start(0)
  const { url } = service
  const browser = await browse(service.link, viewport)
  await browser.page.getByText('live', { exact: true }).waitFor()

  async function api(route: string, input: object) {
    const headers = { authorization: `Bearer ${service.token}`, connection: 'close' }
    const result = await (
      await fetch(`${url}/api/${route}`, { method: 'POST', headers, body: JSON.stringify(input) })
    ).json()
    if (result.error) throw new Error(`${route}: ${result.error.message}`)
    return result
  }

  const append = (session: string, texts: string[]) =>
    api('sessions/append', { session, turns: texts.map((text) => ({ text })) })

  return {
    ...browser,
    studio,
    provider,
    url,
    api,
    append,
    visit: (path: string) => browser.page.goto(`${url}/#/${path}`),
    stop: () => service.stop(),

    async startAgain() {
      service = await start(Number(new URL(url).port))
    },

    async create(name: string, texts: string[], metadata: object = GERMAN) {
      await api('sessions/create', { name, metadata })
      await append(name, texts)
    },
  }
}
