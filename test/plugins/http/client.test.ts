import { getEventListeners, once } from 'node:events'
import { connect, createServer, type Socket } from 'node:net'
import { setImmediate } from 'node:timers/promises'
import { describe, expect, it, onTestFinished } from 'vitest'
import { HttpClient, type HttpRequest } from '../../../src/plugins/http/index.js'
import { httpServer } from '../../support/http-server.js'
import { barrier } from '../../support/provider.js'

function client(env = {}) {
  const opened = new HttpClient(env)
  onTestFinished(() => opened.close())
  return opened
}

const to = (url: string, rest: Partial<HttpRequest> = {}) => ({
  url: new URL(url),
  signal: new AbortController().signal,
  ...rest,
})

describe('sending', () => {
  it('names itself, and returns any status with its text', async () => {
    const server = await httpServer(() => ({ status: 418, body: '\uFEFFKäse' }))

    expect(await client().send(to(`${server.url}/a?b=c`))).toMatchObject({ status: 418, text: 'Käse' })
    expect(server.received[0]).toMatchObject({
      path: '/a?b=c',
      headers: { 'user-agent': expect.stringMatching(/^dragoman\/\d/) },
    })
  })

  it('runs many requests at once on one signal, and reuses their connections', async () => {
    const all = barrier()
    const server = await httpServer(async () => {
      if (server.received.length === 200) all.open()
      return (await all.wait()) ?? { body: 'ok' }
    })
    const http = client()
    const request = to(server.url)
    const wave = (size: number) => Promise.all(Array.from({ length: size }, () => http.send(request)))

    await wave(200)
    // undici frees a connection one turn of the event loop after its reply.
    await setImmediate()
    await wave(50)

    expect(server.connections()).toBe(200)
    expect(getEventListeners(request.signal, 'abort')).toHaveLength(0)
  })

  it("sends Node's own FormData", async () => {
    const server = await httpServer(() => ({}))
    const body = new FormData()
    body.set('file', new Blob(['sound']), 'chunk.wav')
    await client().send(to(server.url, { method: 'POST', body }))

    expect(server.received[0]!.text).toMatch(/filename="chunk.wav".*sound/s)
  })

  it('refuses a reply past the bound', async () => {
    const server = await httpServer(() => ({ body: 'x'.repeat(2000) }))

    await expect(client().send(to(server.url), 1000)).rejects.toMatchObject({ kind: 'too-large' })
  })

  it('holds a body that trickles in to the deadline', async () => {
    const server = await httpServer((_, response) => {
      const timer = setInterval(() => response.write(' '), 5)
      response.on('close', () => clearInterval(timer))
      return undefined
    })

    await expect(client().send(to(server.url, { timeoutSeconds: 0.1 }))).rejects.toMatchObject({ kind: 'timeout' })
  })

  it('takes a timeout longer than a timer can hold', async () => {
    const server = await httpServer(() => new Promise((resolve) => setTimeout(resolve, 20, { body: 'ok' })))

    expect((await client().send(to(server.url, { timeoutSeconds: 1e9 }))).text).toBe('ok')
  })

  it('gives up at once when aborted during a handshake', async () => {
    const silent = createServer().listen(0, '127.0.0.1')
    await once(silent, 'listening')
    const controller = new AbortController()
    const { port } = silent.address() as { port: number }

    const sent = client().send(to(`https://127.0.0.1:${port}`, { signal: controller.signal }))
    const [socket] = await once(silent, 'connection')
    onTestFinished(() => void silent.close(socket.destroy() && undefined))
    controller.abort('stopped')

    await expect(sent).rejects.toBe('stopped')
  })

  it('tells a server without TLS from a passing failure', async () => {
    const server = await httpServer(() => ({}))

    await expect(client().send(to(server.url.replace('http', 'https')))).rejects.toMatchObject({ kind: 'certificate' })
  })
})

describe('redirects', () => {
  const headers = { authorization: 'Bearer key', 'private-token': 'key', range: 'bytes=5-' }

  it('follows a read to another origin without its credentials', async () => {
    const other = await httpServer(() => ({ body: 'file' }))
    const first = await httpServer(() => ({ status: 302, headers: { location: other.url } }))

    expect((await client().send(to(first.url, { headers }))).text).toBe('file')
    expect(other.received[0]!.headers.range).toBe('bytes=5-')
    expect(JSON.stringify(other.received[0]!.headers)).not.toContain('key')
  })

  it('never sends a body on to another origin', async () => {
    const other = await httpServer(() => ({}))
    const first = await httpServer(() => ({ status: 307, headers: { location: other.url } }))

    expect((await client().send(to(first.url, { method: 'POST', body: 'text', headers }))).status).toBe(307)
    expect(other.received).toEqual([])
  })

  it('repeats a request in full within its origin', async () => {
    const server = await httpServer(({ path }) => (path === '/' ? { status: 308, headers: { location: '/new' } } : {}))
    await client().send(to(server.url, { method: 'POST', body: 'text', headers }))

    expect(server.received[1]).toMatchObject({ method: 'POST', path: '/new', text: 'text', headers })
  })

  it('leaves a loop', async () => {
    const server = await httpServer(() => ({ status: 302, headers: { location: '/' } }))

    expect((await client().send(to(server.url))).status).toBe(302)
    expect(server.received).toHaveLength(6)
  })
})

describe('proxies', () => {
  /** Leads every tunnel to the test's own server, whatever host was asked for. */
  async function proxied() {
    const origin = await httpServer(() => ({ body: 'ok' }))
    const port = Number(new URL(origin.url).port)
    const proxy = await httpServer(() => ({ body: 'passed on' }))
    const tunnels: string[] = []

    proxy.server.on('connect', (request, socket: Socket) => {
      tunnels.push(request.url!)
      const upstream = connect(port, '127.0.0.1').on('error', () => {})
      socket.on('error', () => {}).write('HTTP/1.1 200 OK\r\n\r\n')
      socket.pipe(upstream).pipe(socket)
      onTestFinished(() => void socket.destroy())
    })
    return { origin, port, proxy, tunnels }
  }

  it('sends plain HTTP to HTTP_PROXY, also one written without a scheme', async () => {
    const { proxy, tunnels } = await proxied()
    const reply = await client({ http_proxy: new URL(proxy.url).host }).send(to('http://provider.invalid/'))

    expect([reply.text, tunnels]).toEqual(['passed on', []])
  })

  it('tunnels HTTPS through HTTPS_PROXY', async () => {
    const { proxy, tunnels } = await proxied()

    await expect(client({ HTTPS_PROXY: proxy.url }).send(to('https://provider.invalid/'))).rejects.toThrow()
    expect(tunnels).toEqual(['provider.invalid:443'])
  })

  it('goes straight to loopback', async () => {
    const { origin, proxy, tunnels } = await proxied()
    const reply = await client({ HTTP_PROXY: proxy.url, HTTPS_PROXY: proxy.url }).send(to(origin.url))

    expect([reply.text, tunnels]).toEqual(['ok', []])
  })

  it('goes straight to a host in NO_PROXY', async () => {
    const { port, proxy } = await proxied()
    // This spelling reaches the test's server without counting as loopback.
    const url = `http://0.0.0.0:${port}/`

    await client({ HTTP_PROXY: proxy.url, NO_PROXY: 'example.com, 0.0.0.0' }).send(to(url))
    expect(proxy.received).toEqual([])

    await client({ HTTP_PROXY: proxy.url, NO_PROXY: 'example.com' }).send(to(url))
    expect(proxy.received).toHaveLength(1)
  })

  it('names a proxy variable that is not a URL, without its value', () => {
    expect(() => new HttpClient({ HTTPS_PROXY: 'http://me:secret@' })).toThrow(/^HTTPS_PROXY is not a URL\.$/)
  })
})
