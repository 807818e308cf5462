import axe from 'axe-core'
import { execaSync } from 'execa'
import { type Browser, chromium, type Page } from 'playwright-core'
import { afterAll, onTestFinished, vi } from 'vitest'

export const PHONE = { width: 390, height: 780 }

// These limits only end a hang. A busy machine makes a browser ten times slower, and a busy page rests up to 15 s between looks.
const STEP_TIMEOUT_MS = 180_000
vi.setConfig({ testTimeout: 600_000 })

// The tests of one file share a browser. Each has storage of its own.
let launched: Promise<Browser> | undefined
afterAll(async () => (await launched)?.close())

/** A page in Chromium, with every request and error of its tabs. `openTab` opens another beside it. */
export async function browse(link: string, viewport = { width: 1280, height: 800 }) {
  launched ??= chromium.launch({
    executablePath: process.env.CHROMIUM ?? execaSync('which', ['chromium']).stdout,
    args: ['--disable-gpu', '--disable-quic'],
  })
  const context = await (await launched).newContext({ viewport })
  onTestFinished(() => context.close())

  const requested: string[] = []
  const errors: Error[] = []
  context.on('request', (request) => requested.push(request.url())).on('weberror', (own) => errors.push(own.error()))
  context.setDefaultTimeout(STEP_TIMEOUT_MS)

  async function openTab(address: string) {
    const page = await context.newPage()
    await page.goto(address)
    return page
  }

  return { page: await openTab(link), openTab, requested, errors }
}

/** What axe-core finds serious on the page as it is now, in light and in dark. */
export async function accessibilityFaults(page: Page) {
  const faults: string[] = []
  if (!(await page.evaluate('"axe" in window'))) await page.evaluate(axe.source)

  for (const colorScheme of ['dark', 'light'] as const) {
    await page.emulateMedia({ colorScheme })
    // Only the colours differ between the two.
    const options = {
      resultTypes: ['violations'],
      runOnly: colorScheme === 'dark' ? ['color-contrast', 'link-in-text-block'] : undefined,
    }
    const { violations } = await page.evaluate<axe.AxeResults>(`axe.run(${JSON.stringify(options)})`)

    for (const { id, impact, nodes } of violations) {
      if (impact === 'serious' || impact === 'critical')
        faults.push(...nodes.map(({ html }) => `${colorScheme}: ${id}: ${html}`))
    }
  }
  return faults
}
