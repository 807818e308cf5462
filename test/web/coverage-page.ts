import { onTestFinished } from 'vitest'
import { DragomanError } from '../../src/runtime/contracts/index.js'
import { startService } from '../../src/runtime/service/server/service.js'
import { browse } from '../support/browser.js'
import type { Project } from '../support/project.js'

/** The service in this process, which starts faster than the command, and its first screen. */
export async function openCoverage(project: Project, viewport?: { width: number; height: number }) {
  const stop = new AbortController()
  const workspace = project.workspace({ signal: stop.signal })
  const { url, link, stopped } = await startService(workspace, { port: 0, version: 'test' })
  onTestFinished(() => {
    stop.abort(new DragomanError('INTERRUPTED', 'The test has ended.'))
    return stopped
  })

  return { ...partsOf(await browse(link, viewport)), workspace, url }
}

export function partsOf(browsing: Awaited<ReturnType<typeof browse>>) {
  const { page } = browsing
  const button = (name: string) => page.getByRole('button', { name, exact: true })

  return {
    ...browsing,
    button,
    currentRun: page.getByRole('region', { name: 'Current run' }),
    tiles: page.getByRole('list', { name: 'Locales' }),
    listed: (title: string) => page.getByRole('region', { name: title, exact: true }).getByRole('listitem'),
    goTo: (name: string) => page.getByRole('navigation', { name: 'Views' }).getByRole('link', { name }).click(),

    async translateNow() {
      await button('Translate now').click()
      await page.getByRole('button', { name: 'Start' }).click()
    },
  }
}
