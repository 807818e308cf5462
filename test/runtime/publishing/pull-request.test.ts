import { execa } from 'execa'
import fc from 'fast-check'
import { fromMarkdown } from 'mdast-util-from-markdown'
import { expect, test } from 'vitest'
import { inert } from '../../../src/runtime/publishing/markdown.js'
import { pullRequestBody } from '../../../src/runtime/publishing/pull-request-body.js'
import { KINDS, loopbackForge, TOKEN } from '../../plugins/forges/loopback-forge.js'
import { accent } from '../../support/simulator.js'
import { serveGit } from './git-server.js'
import { BRANCH, config, GERMAN, hosted, MESSAGES, pot, publish, push, SOURCE } from './hosted.js'

const HOSTILE = 'Ask @everyone\n/close\n` fixes #1 <b>'

test.each(KINDS)('on %s, one pull request is opened and then updated', async (kind) => {
  const source = (text: string) => pot(...MESSAGES).replace('cat"\nmsgstr ""', `cat"\nmsgstr "${text}"`)
  const { user, tip, editOn } = await hosted({
    'L10N.md': config({ targets: ['de', 'pl'] }),
    'po/@team #2.pot': pot('Hi there'),
  })
  const forge = await loopbackForge(kind, tip)
  Object.assign(user.env, forge.env)

  const first = await publish(user, '--locale', 'de')
  expect(first).toMatchObject({ exitCode: 0, publication: { pullRequest: 'https://forge.example/pull/100' } })

  // A person's text that a new source replaces is quoted for review.
  editOn(BRANCH, GERMAN, accent('Feed the cat'), HOSTILE.replaceAll('\n', '\\n'))
  await publish(user, '--locale', 'de')
  user.write(SOURCE, source('Feed the dog'))
  push(user)
  const third = await publish(user, '--locale', 'de')
  const last = await publish(user, '--locale', 'pl')

  expect(forge.pulls).toMatchObject([{ head: BRANCH, base: 'main' }])
  const { body } = forge.pulls[0]!
  expect(body).toMatch(
    /`de` \| 100%.*`pl` \| 100%.*`po\/de\/app\.po` added.*a person's translation was replaced.*everyone/s,
  )
  expect(body).toContain(`${first.usage.inputTokens + third.usage.inputTokens + last.usage.inputTokens} in and`)
  expect(body).not.toMatch(/@\w|#\d|^\s*\/|<b>/m)
})

test('with no token, the push happens and the command says how to open one', async () => {
  const { user, tip } = await hosted()
  const forge = await loopbackForge('github')
  Object.assign(user.env, forge.env, { GITHUB_TOKEN: '' })

  const { stdout } = await user.run('translate', '--publish')

  expect(stdout).toContain(`Open a pull request: ${forge.url}/acme/shop/compare/main...${BRANCH}`)
  expect([tip() !== '', forge.received]).toEqual([true, []])
})

test('a failed pull request shows no token, and the next run opens it', async () => {
  const { user, tip } = await hosted()
  const forge = await loopbackForge('github', tip)
  Object.assign(user.env, forge.env)
  forge.control.intercept = ({ headers }) => ({ status: 401, body: { message: `Bad ${headers.authorization}` } })

  const { stdout, stderr, exitCode } = await user.run('translate', '--publish')
  expect([exitCode, stdout + stderr]).toEqual([1, expect.stringContaining('PULL_REQUEST_FAILED')])
  expect(stdout + stderr + JSON.stringify(await user.json('runs', 'list'))).not.toContain(TOKEN)

  forge.control.intercept = () => undefined
  expect(await publish(user)).toMatchObject({ exitCode: 0, publication: { commits: 0 } })
  expect(forge.pulls).toHaveLength(1)
})

test('a description that missed a push is brought up to date once', async () => {
  const { user, tip } = await hosted({ 'L10N.md': config({ targets: ['de', 'pl'] }) })
  const forge = await loopbackForge('github', tip)
  Object.assign(user.env, forge.env)
  await publish(user, '--locale', 'de')
  forge.control.intercept = () => ({ status: 401, body: {} })
  await publish(user, '--locale', 'pl')
  forge.control.intercept = () => undefined

  await publish(user)
  await publish(user)

  expect(forge.pulls[0]!.body).toContain('`pl` | 100%')
  expect(forge.received.filter(({ method }) => method === 'PATCH')).toHaveLength(1)
})

test('a command that cannot start for one locale stays in the description while others are published', async () => {
  const { user, tip } = await hosted({
    'L10N.md': config({ targets: ['de', 'pl', 'ja'] }),
    'L10N/pl.md': '---\nvalidation: [absent-checker]\n---\n',
  })
  const forge = await loopbackForge('gitlab', tip)
  Object.assign(user.env, forge.env)

  await publish(user, '--locale', 'de,pl')
  await publish(user, '--locale', 'ja')
  expect(forge.pulls[0]!.body).toContain('absent-checker')

  user.edit('L10N/pl.md', 'absent-checker', '"true"')
  await publish(user, '--locale', 'pl')
  expect(forge.pulls[0]!.body).not.toContain('absent-checker')
})

test('a failure stays in the description until a run has got past it', async () => {
  const files = { 'L10N.md': config({ targets: ['de', 'pl'] }), 'po/web.pot': pot('Hi there') }
  const { user, sim, tip } = await hosted(files, { poison: 'cat' })
  const forge = await loopbackForge('github', tip)
  Object.assign(user.env, forge.env)
  const failuresAfter = async (...args: string[]) => {
    await publish(user, ...args)
    return forge.pulls[0]!.body.match(/(?<=No acceptable )\w+/g)?.sort() ?? []
  }

  expect(await failuresAfter('--locale', 'de', SOURCE)).toEqual(['de'])
  expect(await failuresAfter('--locale', 'de', 'po/web.pot')).toEqual(['de'])
  expect(await failuresAfter('--locale', 'pl')).toEqual(['de', 'pl'])
  sim.options.poison = ''
  expect(await failuresAfter('--locale', 'de')).toEqual(['pl'])
  expect(await failuresAfter()).toEqual([])
  expect(forge.pulls[0]!.body).toMatch(/`de` \| 100% \| 4\/4.*`pl` \| 100% \| 4\/4/s)
})

test('no pull request follows a squash merge, or `pull_request: false`', async () => {
  const { user, mergeInto } = await hosted({ 'L10N.md': config({ publish: { pull_request: false } }) })
  const forge = await loopbackForge('github')
  Object.assign(user.env, forge.env)

  await publish(user)
  mergeInto('main', '--squash')
  user.write('L10N.md', config())

  expect(await publish(user)).toMatchObject({ exitCode: 0 })
  expect(forge.received).toEqual([])
})

test.each(['', 'job:read-only-password@'])('git signs in with the token when "%s" is turned down', async (login) => {
  const { user, remote, tip } = await hosted({ 'L10N.md': config({ publish: { pull_request: false } }) })
  const { host } = await serveGit(remote)
  user.git('remote', 'set-url', 'origin', `http://${login}${host}/acme/shop.git`)
  user.git('config', 'credential.helper', `store --file=${user.path('.git/stored')}`)

  const refused = await user.run('translate', '--publish')
  expect([refused.exitCode, tip()]).toEqual([1, ''])
  expect(refused.stderr).not.toContain('read-only-password')

  Object.assign(user.env, { GITLAB_HOST: `http://${host}`, GITLAB_TOKEN: TOKEN, DEBUG: 'simple-git*' })
  const { exitCode, stdout, stderr } = await user.run('translate', '--publish')

  expect([exitCode, tip()]).toEqual([0, expect.stringMatching(/\w{40}/)])
  expect(stdout + stderr).not.toContain(TOKEN)
  expect((await execa('grep', ['-rl', TOKEN, user.root], { reject: false })).stdout).toBe('')
})

test("the token is used where GitLab's runner has git rewrite the address to one with the job's token", async () => {
  const { remote, clone, proposed } = await hosted({ 'L10N.md': config({ publish: { pull_request: false } }) })
  const { host, pushes } = await serveGit(remote)
  const job = clone('--depth=20')
  const included = job.path('.git/runner.conf')

  for (const path of ['', '/acme/shop.git']) {
    const withJobToken = `http://gitlab-ci-token:read-only@${host}${path}`
    job.git('config', '-f', included, `url.${withJobToken}.insteadOf`, `http://${host}${path}`)
  }
  job.git('config', 'include.path', included)
  job.git('remote', 'set-url', 'origin', `http://${host}/acme/shop.git`)
  job.git('switch', '-q', '--detach')
  Object.assign(job.env, {
    GITLAB_CI: 'true',
    CI_SERVER_URL: `http://${host}`,
    CI_API_V4_URL: `http://${host}/api/v4`,
    CI_PROJECT_PATH: 'acme/shop',
    CI_COMMIT_BRANCH: 'main',
    GITLAB_TOKEN: TOKEN,
  })

  expect(await publish(job)).toMatchObject({ exitCode: 0 })
  expect([proposed().includes(GERMAN), pushes.map((push) => push.user)]).toEqual([true, ['oauth2']])
})

test('any text is quoted as one piece of code', () => {
  const pieces = fc.constantFrom(
    '`',
    '\n',
    '\r',
    '\u2028',
    '@a',
    '#1',
    '/close',
    '<!--',
    '\\',
    ' ',
    'x',
    '😀',
    '](',
    '|',
  )

  fc.assert(
    fc.property(fc.string({ unit: pieces, maxLength: 500, size: 'medium' }), (text) => {
      expect(fromMarkdown(inert(text)).children).toMatchObject([{ children: [{ type: 'inlineCode' }] }])
      expect(inert(text)).not.toMatch(/[\r\n\u2028]|@\w|#\d|<!/)
    }),
  )
})

test('the description stays within what a forge accepts, however many runs add to it', () => {
  const many = <Item>(make: (index: number) => Item) => Array.from({ length: 2000 }, (_, index) => make(index))
  const problems = many((line) => ({
    code: 'X',
    message: '語@'.repeat(300),
    hint: '#'.repeat(900),
    file: GERMAN,
    line,
    locales: ['de'],
  }))
  const counts = { units: 99_999, translated: 99_999, missing: 0, stale: 0, flagged: 5, extra: 0 }
  const texts = ['語@'.repeat(300)]
  const place = { file: GERMAN, locale: 'de', key: 'title', id: '0123456789abcdef' }
  const unit = { ...place, flag: 'marked', source: texts, translation: texts, isRestorable: false }
  const report = {
    coverage: many(() => ({ locale: 'zh-Hant', ...counts })).slice(0, 200),
    flagged: many(() => unit).slice(0, 60),
    changes: many((index) => ({ path: `docs/${index}.md`, kind: 'added' as const })),
    usage: { requests: 1, strings: 1, inputTokens: 5, outputTokens: 2 },
    reviews: problems,
    problems,
  }
  const body = pullRequestBody(report, pullRequestBody(report, 'Edited by hand <!-- dragoman:AAAA -->'))

  expect(body.length).toBeLessThan(65_536)
  const listed = body.split('Accept it').length - 1
  expect(listed).toBeGreaterThan(0)
  expect(body).toContain(`- and ${1000 - listed} more`)
  expect(body).toContain('10 in and 4 out, in 2 requests')
})
