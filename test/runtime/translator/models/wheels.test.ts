import { createHash } from 'node:crypto'
import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { zipSync } from 'fflate'
import { expect, it } from 'vitest'
import { silentReporter } from '../../../../src/runtime/core/reporter.js'
import { systemClock } from '../../../../src/runtime/core/system-clock.js'
import { openModelStore } from '../../../../src/runtime/translator/models/model-store.js'
import { Project } from '../../../support/project.js'
import { listen } from './hub.js'

const FILENAME = 'ear-1.0-py3-none-any.whl'
const WHEEL = zipSync({ 'ear/model.onnx': Buffer.from('weights'), 'ear/__init__.py': Buffer.from('code') })
const sha256 = createHash('sha256').update(WHEEL).digest('hex')

const SPEC = {
  id: 'ear',
  description: 'A model for tests',
  repository: 'maker/ear',
  revision: 'abc123',
  files: [],
  packages: [],
  wheels: [{ name: 'ear', filename: FILENAME, bytes: WHEEL.length, sha256, members: ['ear/model.onnx'] }],
}

/** A package index under /simple, to which /moved redirects. */
async function startIndex({ link = `../../files/${FILENAME}#sha256=${sha256}`, wheel = WHEEL } = {}) {
  const requests: [string?, string?][] = []

  const { url } = await listen(({ url: path, headers }, response) => {
    requests.push([path, headers.authorization])

    if (path === '/moved/far/ear/') response.writeHead(302, { location: '/simple/ear/' }).end()
    else if (path === '/simple/ear/') response.end(`<a href="ear-0.9.tar.gz">old</a><a href="${link}">new</a>`)
    else if (path?.startsWith(`/files/${FILENAME}`)) response.end(wheel)
    else response.writeHead(404).end()
  })
  return { url, requests }
}

function ensure(home: Project, variables: Record<string, string>, download = true) {
  const env = { HOME: home.root, DRAGOMAN_CACHE_DIR: 'cache', ...variables }
  const store = openModelStore({ cwd: home.root, env, reporter: silentReporter, clock: systemClock }, { download })
  return store.ensure(SPEC, new AbortController().signal)
}

it('takes the named files from a wheel, once, and only where downloads are on', async () => {
  const { url, requests } = await startIndex()
  const [home, env] = [new Project(), { PIP_INDEX_URL: `${url}/simple` }]

  await expect(ensure(home, env, false)).rejects.toMatchObject({ code: 'MODEL_NOT_DOWNLOADED' })
  const { packages } = await ensure(home, env)

  expect(readdirSync(join(packages.ear, 'ear'))).toEqual(['model.onnx'])
  expect(readFileSync(join(packages.ear, 'ear/model.onnx'), 'utf8')).toBe('weights')
  expect((await ensure(home, env, false)).packages).toEqual(packages)
  expect(requests).toHaveLength(2)
})

it.each([
  ['.config/pip/pip.conf', '[global]\nindex-url = INDEX/simple/\n'],
  ['.config/pip/pip.conf', '\uFEFF[global]\r\ntimeout: 60\r\nindex_url: INDEX/simple\r\n'],
  ['.pip/pip.conf', '[install]\nindex-url =\n    INDEX/simple\n[global]\nindex-url = INDEX/wrong\n'],
])('follows the index in %s: %j', async (path, settings) => {
  const { url, requests } = await startIndex()
  await ensure(new Project({ [path]: settings.replaceAll('INDEX', url) }), {})

  expect(requests.map(([path]) => path)).toEqual(['/simple/ear/', `/files/${FILENAME}`])
})

it("prefers PIP_INDEX_URL to PIP_CONFIG_FILE, and that to the user's file", async () => {
  const { url, requests } = await startIndex()
  const home = new Project({
    '.config/pip/pip.conf': `[global]\nindex-url = ${url}/user`,
    'named.conf': `[global]\nindex-url = ${url}/named`,
  })
  const env = { PIP_CONFIG_FILE: home.path('named.conf') }

  await expect(ensure(home, env)).rejects.toMatchObject({ hint: expect.stringContaining('PIP_INDEX_URL') })
  await ensure(home, { ...env, PIP_INDEX_URL: `${url}/moved/far` })

  expect(requests.map(([path]) => path)).toEqual([
    '/named/ear/',
    '/moved/far/ear/',
    '/simple/ear/',
    `/files/${FILENAME}`,
  ])
})

it("gives the index's password to no other host, and keeps a link's signature", async () => {
  const storage = await startIndex()
  const index = await startIndex({ link: `${storage.url}/files/${FILENAME}?expires=1&amp;signed=2` })
  await ensure(new Project(), { PIP_INDEX_URL: `${index.url.replace('//', '//me:secret@')}/simple` })

  expect(index.requests).toEqual([['/simple/ear/', `Basic ${btoa('me:secret')}`]])
  expect(storage.requests).toEqual([[`/files/${FILENAME}?expires=1&signed=2`, undefined]])
})

it.each([
  ['MODEL_CORRUPT', { wheel: WHEEL.toReversed() }],
  ['MODEL_DOWNLOAD_FAILED', { link: 'ear-2.0-py3-none-any.whl' }],
])('gives %s for an index that lacks the pinned wheel', async (code, fault) => {
  const { url } = await startIndex(fault)
  await expect(ensure(new Project(), { PIP_INDEX_URL: `${url}/simple` })).rejects.toMatchObject({ code })
})
