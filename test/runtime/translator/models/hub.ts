import { createHash, randomBytes } from 'node:crypto'
import { once } from 'node:events'
import { readFileSync } from 'node:fs'
import { createServer, type IncomingMessage, type RequestListener, type ServerResponse } from 'node:http'
import type { AddressInfo } from 'node:net'
import { create } from 'tar'
import { onTestFinished } from 'vitest'
import { Project } from '../../../support/project.js'

export const WEIGHTS = randomBytes(300_000)
export const WEIGHTS_PATH = '/maker/tiny/resolve/abc123/onnx/weights.bin'

export async function listen(handle?: RequestListener) {
  const server = createServer(handle).listen(0, '127.0.0.1')
  await once(server, 'listening')
  onTestFinished(() => void server.close().closeAllConnections())

  return { server, url: `http://127.0.0.1:${(server.address() as AddressInfo).port}` }
}

function runtimeTarball() {
  const folder = new Project({
    'package/package.json': JSON.stringify({ name: '@maker/engine', scripts: { postinstall: 'touch ran' } }),
    'package/index.js': 'module.exports = "engine"',
    'package/bin/other-platform.node': 'unwanted',
  })
  create({ cwd: folder.root, file: folder.path('engine.tgz'), gzip: true, sync: true }, ['package'])
  return readFileSync(folder.path('engine.tgz'))
}

type Fault = (response: ServerResponse, request: IncomingMessage) => unknown

/** A model hub and an npm registry in one. Each of `faults` answers one request for the weights. */
export async function startHub(...faults: Fault[]) {
  const tarball = runtimeTarball()
  const files = new Map([
    [WEIGHTS_PATH, WEIGHTS],
    ['/npm/@maker/engine/-/engine-1.0.0.tgz', tarball],
  ])
  const requests: IncomingMessage[] = []

  const { url } = await listen((request, response) => {
    requests.push(request)
    const fault = request.url === WEIGHTS_PATH && faults.shift()
    if (fault) return void fault(response, request)

    const file = files.get(request.url!)
    const start = Number(request.headers.range?.match(/\d+/) ?? 0)
    response.statusCode = file ? (start > 0 ? 206 : 200) : 404
    response.end(file?.subarray(start))
  })

  const digest = (algorithm: string, bytes: Buffer) => createHash(algorithm).update(bytes).digest()
  const spec = {
    id: 'tiny',
    description: 'A model for tests',
    repository: 'maker/tiny',
    revision: 'abc123',
    files: [{ path: 'onnx/weights.bin', bytes: WEIGHTS.length, sha256: digest('sha256', WEIGHTS).toString('hex') }],
    packages: [
      {
        name: '@maker/engine',
        version: '1.0.0',
        integrity: `sha512-${digest('sha512', tarball).toString('base64')}`,
        bytes: tarball.length,
      },
    ],
  }

  return {
    url,
    spec,
    requests,
    env: { HF_ENDPOINT: url, npm_config_registry: `${url}/npm` },
    weightRequests: () => requests.filter((request) => request.url === WEIGHTS_PATH),
  }
}

/** Promises the whole file, and sends only its start. */
export function sendStart(response: ServerResponse, then?: () => void) {
  response.writeHead(200, { 'content-length': WEIGHTS.length }).write(WEIGHTS.subarray(0, 100_000), then)
}
