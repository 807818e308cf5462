import type { Socket } from 'node:net'
import { expect, it } from 'vitest'
import { httpServer } from '../../support/http-server.js'
import { completion, connect, NEVER, requestFor } from './connect.js'

/** The server's name is never looked up: every request ends at the proxy. */
async function translateThrough(proxyUrl: string, scheme: string) {
  const env = { HTTP_PROXY: proxyUrl, HTTPS_PROXY: proxyUrl }
  const provider = await connect('my-server/m', env, { base_url: `${scheme}://provider.invalid:8000/v1` })

  return provider.translate(requestFor(['Save']), NEVER)
}

it.each([
  ['https', 407, 'PROVIDER_CONFIG'],
  ['https', 403, 'PROVIDER_CONFIG'],
  ['https', 503, 'PROVIDER_UNAVAILABLE'],
  ['http', 407, 'PROVIDER_CONFIG'],
  ['http', 403, 'PROVIDER_CONFIG'],
])("over %s, the proxy's %i is %s", async (scheme, status, code) => {
  const proxy = await httpServer(() => ({ status, body: '<html><title>ERROR: Access denied</title></html>' }))
  proxy.server.on('connect', (_, socket: Socket) => socket.end(`HTTP/1.1 ${status} No\r\n\r\n`))

  await expect(translateThrough(proxy.url, scheme)).rejects.toMatchObject({
    code,
    hint: expect.stringContaining('HTTPS_PROXY'),
  })
})

it('reaches a plain HTTP server through a proxy that opens no tunnel to its port', async () => {
  const proxy = await httpServer(() => ({ body: completion('["Speichern"]') }))
  proxy.server.on('connect', (_, socket: Socket) => socket.end('HTTP/1.1 403 Forbidden\r\n\r\n'))

  expect(await translateThrough(proxy.url.replace('//', '//me:word@'), 'http')).toMatchObject({
    strings: ['Speichern'],
  })
  expect(proxy.received).toMatchObject([
    {
      path: 'http://provider.invalid:8000/v1/chat/completions',
      headers: { 'proxy-authorization': `Basic ${btoa('me:word')}` },
    },
  ])
})
