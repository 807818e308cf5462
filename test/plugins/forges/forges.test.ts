import { describe, expect, test } from 'vitest'
import { forges } from '../../../src/plugins/forges/index.js'
import { KINDS, loopbackForge, TOKEN } from './loopback-forge.js'

const plugins = await Promise.all(forges.map((entry) => entry.load()))
const detect = (url: string, env = {}) => plugins.map((plugin) => plugin.detect(url, env)).find(Boolean)
const ALL_TOKENS = { GITHUB_TOKEN: 'hub', GITLAB_TOKEN: 'lab', GITEA_TOKEN: 'tea' }

test.each([
  ['git@github.com:acme/shop.git', {}, 'https://github.com/acme/shop/compare/main...l10n/a%23?expand=1', 'hub'],
  ['ssh://git@ssh.github.com:443/acme/shop', {}, 'https://github.com/acme/shop/compare/', 'hub'],
  ['https://me:pw@GitHub.com/acme/shop.git/', {}, 'https://github.com/acme/shop/compare/', 'hub'],
  ['git@git.corp.test:acme/shop', { GH_HOST: 'git.corp.test' }, 'https://git.corp.test/acme/shop/compare/', 'hub'],
  ['https://gitlab.com/acme/web/shop.git', {}, 'https://gitlab.com/acme/web/shop/-/merge_requests/new?', 'lab'],
  ['https://corp.test/lab/a/b.git', { GITLAB_HOST: 'https://corp.test/lab/' }, 'https://corp.test/lab/a/b/-/', 'lab'],
  ['git@codeberg.org:acme/shop.git', {}, 'https://codeberg.org/acme/shop/compare/main...', 'tea'],
  ['git@tea.test:acme/shop.git', { FORGEJO_URL: 'tea.test' }, 'https://tea.test/acme/shop/compare/', 'tea'],
  // A token for one server is not sent to another.
  ['https://github.com/a/b', { GITHUB_SERVER_URL: 'https://git.corp.test' }, 'https://github.com/a/b/', undefined],
  [
    'https://github.com/a/b',
    { GITEA_ACTIONS: 'true', GITHUB_SERVER_URL: 'https://tea.test' },
    'https://github.com/a/b/',
    undefined,
  ],
  ['https://gitlab.com/a/b', { CI_SERVER_URL: 'https://corp.test' }, 'https://gitlab.com/a/b/', undefined],
])('recognises %s with %j', (url, env, compareUrl, token) => {
  const forge = detect(url, { ...ALL_TOKENS, ...env })

  expect(forge?.compareUrl('l10n/a#', 'main').slice(0, compareUrl.length)).toBe(compareUrl)
  expect(forge?.gitCredentials?.password).toBe(token)
})

test.each(['https://github.com.other.test/a/b', 'git@gitlab.other.test:a/b', '/srv/github.com/a/b.git'])(
  'takes %s for no forge',
  (url) => expect(detect(url, ALL_TOKENS)).toBeUndefined(),
)

describe.each(KINDS)('%s', (kind) => {
  async function connect() {
    const forge = await loopbackForge(kind)
    const body = async (previous = '') => `${previous}+`
    const draft = { head: 'l10n', base: 'main', commit: 'abc', isNews: true, title: 'Title', body, labels: ['l10n'] }
    const keepOpen = (changes = {}) =>
      detect('/srv/mirror.git', forge.env)!.keepOpen!({ ...draft, ...changes }, new AbortController().signal)

    return { ...forge, keepOpen }
  }
  const other = { base: 'main', body: '', labels: [], open: true, sha: 'def' }

  test("opens with labels, then updates its own among other people's", async () => {
    const { pulls, keepOpen } = await connect()
    pulls.push({ ...other, number: 1, head: 'l10n', fromFork: true }, { ...other, number: 2, head: 'feature' })

    expect([await keepOpen(), await keepOpen()]).toEqual(Array(2).fill('https://forge.example/pull/102'))
    expect(pulls.map(({ body }) => body)).toEqual(['', '', '++'])
    expect(pulls[2]?.labels).toEqual({ github: ['l10n'], gitlab: 'l10n', gitea: [7] }[kind])
  })

  test('updates the one that another run opens at the same moment', async () => {
    const { pulls, keepOpen } = await connect()
    await Promise.all([keepOpen(), keepOpen()])

    expect(pulls).toMatchObject([{ body: '++' }])
  })

  test('with nothing new, opens one that is missing, but none that a person has closed', async () => {
    const { pulls, keepOpen } = await connect()
    await keepOpen({ isNews: false })
    await keepOpen({ isNews: false, body: async (previous: string) => previous })
    pulls[0]!.open = false

    expect(await keepOpen({ isNews: false })).toBeUndefined()
    expect(pulls).toMatchObject([{ body: '+' }])
  })

  test('waits out a throttle and a server error', async () => {
    const { pulls, control, keepOpen } = await connect()
    const failures = [
      { status: 403, headers: { 'retry-after': 0 }, body: {} },
      { status: 502, body: 'Bad gateway' },
    ]
    control.intercept = () => failures.shift()

    await keepOpen()
    expect(pulls).toHaveLength(1)
  })

  test('explains a refusal without the token', async () => {
    const { control, keepOpen } = await connect()
    control.intercept = () => ({ status: 403, body: { message: `${TOKEN} may not do that` } })

    await expect(keepOpen()).rejects.toMatchObject({
      code: 'PULL_REQUEST_FAILED',
      message: expect.stringMatching(/answered 403: \[secret\] may not do that$/),
    })
  })
})

test('Gitea opens the pull request for a token without the issue scope, and names that scope', async () => {
  const { control, env, pulls } = await loopbackForge('gitea')
  const message = 'token does not have at least one of required scope(s), required=[read:issue]'
  control.intercept = ({ path }) => (path.includes('/labels') ? { status: 403, body: { message } } : undefined)
  const draft = {
    head: 'l10n',
    base: 'main',
    commit: 'abc',
    isNews: true,
    title: 'Title',
    body: async () => '',
    labels: ['l10n'],
  }

  await expect(detect('/srv/mirror.git', env)!.keepOpen!(draft, new AbortController().signal)).rejects.toMatchObject({
    message: expect.stringContaining('https://forge.example/pull/100 is open'),
    hint: expect.stringContaining('read:issue'),
  })
  expect(pulls).toMatchObject([{ labels: [] }])
})
