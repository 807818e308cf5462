import { once } from 'node:events'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { buffer } from 'node:stream/consumers'
import { execa } from 'execa'
import { onTestFinished } from 'vitest'
import { TOKEN } from '../../plugins/forges/loopback-forge.js'
import { CLEAN_ENV, type Project } from '../../support/project.js'

/** Git's own HTTP server, for /acme/shop.git. Anyone may read, and only the token may write. */
export async function serveGit(remote: Project, now = Date.now) {
  const pushes: { user: string | undefined; at: number }[] = []

  const server = createServer(async (request, response) => {
    const { pathname, search } = new URL(request.url!, 'http://git')
    const [user, password] = atob(request.headers.authorization?.slice(6) ?? '').split(':')
    if (request.url!.includes('receive-pack') && password !== TOKEN)
      return response.writeHead(password ? 403 : 401, { 'www-authenticate': 'Basic' }).end()
    if (pathname.endsWith('receive-pack')) pushes.push({ user, at: now() })

    const env = {
      ...CLEAN_ENV,
      GIT_HTTP_EXPORT_ALL: '1',
      GIT_PROJECT_ROOT: remote.root,
      PATH_INFO: pathname.replace('/acme/shop.git', ''),
      QUERY_STRING: search.slice(1),
      REQUEST_METHOD: request.method,
      CONTENT_TYPE: request.headers['content-type'],
      REMOTE_USER: 'someone',
    }
    const { stdout } = await execa('git', ['http-backend'], {
      env,
      input: await buffer(request),
      encoding: 'latin1',
      stripFinalNewline: false,
    })
    const type = /Content-Type: (.*)\r/.exec(stdout)![1]!
    return response.writeHead(200, { 'content-type': type }).end(stdout.slice(stdout.indexOf('\r\n\r\n') + 4), 'latin1')
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => server.close().closeAllConnections())

  return { host: `127.0.0.1:${(server.address() as AddressInfo).port}`, pushes }
}
