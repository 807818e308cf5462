import { once } from 'node:events'
import { Client, type ClientOptions } from '@modelcontextprotocol/client'
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio'
import { onTestFinished } from 'vitest'
import type { Project } from './project.js'

/** Starts `dragoman serve` on a free port, or on the port of an earlier one. */
export async function serve(project: Project, earlier?: { url: string }) {
  const child = project.run('serve', '--port', earlier ? new URL(earlier.url).port : '0', '--json')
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

  return { child, url, token, link, headers, api, stop }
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
