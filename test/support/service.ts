import { once } from 'node:events'
import { Client, type ClientOptions } from '@modelcontextprotocol/client'
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio'
import { execaSync } from 'execa'
import { chromium } from 'playwright-core'
import { onTestFinished } from 'vitest'
import type { Project } from './project.js'

/** Starts `dragoman serve` on a free port. */
export async function serve(project: Project) {
  const child = project.run('serve', '--port', '0', '--json')
  const ended = child.then(({ stderr, stdout }) => Promise.reject(new Error(`serve ended: ${stdout}${stderr}`)))
  const [printed] = await Promise.race([once(child.stdout, 'data'), ended])
  const { url, token, link } = JSON.parse(String(printed))
  const headers = { authorization: `Bearer ${token}` }

  /** Posts the input if there is one. Returns the JSON document, with the HTTP status as `http`. */
  async function api(route: string, input?: unknown) {
    const response = await fetch(`${url}/api/${route}`, {
      headers,
      ...(input === undefined ? {} : { method: 'POST', body: JSON.stringify(input) }),
    })
    return { ...(await response.json()), http: response.status }
  }

  async function stop(signal: NodeJS.Signals = 'SIGTERM') {
    child.kill(signal)
    return await child
  }

  return { url, token, link, headers, api, stop }
}

export async function mcpClient(project: Project, options?: ClientOptions) {
  const client = new Client({ name: 'test', version: '1' }, options)
  const env = project.env as Record<string, string>
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args: [project.cli, 'mcp'], cwd: project.root, env }),
  )
  onTestFinished(() => client.close())
  return client
}

/** A page in Chromium, with every request that it makes and every error that it throws. */
export async function browse(link: string, colorScheme: 'light' | 'dark' = 'light') {
  const executablePath = process.env.CHROMIUM ?? execaSync('which', ['chromium']).stdout
  const browser = await chromium.launch({ executablePath, args: ['--disable-gpu', '--disable-quic'] })
  onTestFinished(() => browser.close())

  const page = await browser.newPage({ colorScheme, viewport: { width: 1200, height: 720 } })
  const requested: string[] = []
  const errors: Error[] = []
  page.on('request', (request) => requested.push(request.url())).on('pageerror', (error) => errors.push(error))
  page.setDefaultTimeout(60_000)

  await page.goto(link)
  return { page, requested, errors }
}
