// The recipes' own shell lines, run as each scheduler would run them.
import { cpSync, existsSync, readFileSync, rmSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { execa } from 'execa'
import { expect, test } from 'vitest'
import { parse } from 'yaml'
import { loopbackForge, TOKEN } from '../plugins/forges/loopback-forge.js'
import { serveGit } from '../runtime/publishing/git-server.js'
import { BRANCH, config, GERMAN, hosted, pot, push, SOURCE, script } from '../runtime/publishing/hosted.js'
import { CLI, Project } from '../support/project.js'

const ROOT = dirname(dirname(CLI))
const recipe = (path: string) => readFileSync(join(ROOT, path), 'utf8')
const GITLAB = parse(recipe('examples/ci/gitlab-ci.yml'))
const STEPS: { name: string; run: string }[] = parse(recipe('action.yml')).runs.steps
const step = (wanted: string) => STEPS.find(({ name }) => name === wanted)!.run

function bash(lines: string, cwd: string, env: Project['env']) {
  return execa('bash', ['-eo', 'pipefail', '-c', lines], { cwd, env, extendEnv: false, reject: false })
}

/** A PATH with a command of this name in front. */
function pathWith(name: string, body = `exec "${process.execPath}" "${CLI}" "$@"`) {
  const bin = new Project()
  script(bin, name, body)
  return `${bin.root}:${process.env.PATH}`
}

/** The provider answers for the first message, and is then unavailable. */
function withOutage() {
  const settings = { batch: { strings: 1 }, providers: { openai: { attempts: 1, concurrency: 1 } } }
  return hosted({ 'L10N.md': config({ ...settings, extract: ['touch', SOURCE] }) }, { outageAfter: 1 })
}

test.each([
  ['the action', step('Build Dragoman')],
  ['GitLab', GITLAB['.dragoman'].before_script.join('\n')],
])("%s installs with the network's settings and without the job's keys", async (_, lines) => {
  const network = {
    https_proxy: 'http://proxy',
    NO_PROXY: 'a, b',
    NODE_EXTRA_CA_CERTS: '/ca',
    npm_config_registry: 'r',
  }
  const job = { ...network, PATH: pathWith('npm', 'env'), DRAGOMAN_SOURCE: 'a.tgz', OPENAI_API_KEY: 'sk-secret' }
  const { stdout } = await bash(lines, ROOT, job)

  expect(stdout.split('\n')).toEqual(expect.arrayContaining(Object.entries(network).map((pair) => pair.join('='))))
  expect(stdout).not.toContain('sk-secret')
})

test.each(['action.yml', 'scripts/run-action.sh', 'examples/ci/gitlab-ci.yml'])(
  '%s uses nothing that bash 3.2 on macOS lacks',
  (path) => {
    const bash4 =
      /\$\{!?\w+(\^|,|@\w)|\b(mapfile|readarray|coproc|globstar)\b|(declare|local) -\w*[Aglnu]|&>>|\|&|;;?&|\[\[ -v /
    expect(recipe(path)).not.toMatch(bash4)
  },
)

test('the checks need nothing that a fork lacks', () => {
  expect(recipe('examples/ci/github-check.yml')).not.toMatch(/\b(vars|secrets)\./)
  expect(GITLAB['.dragoman'].variables).toHaveProperty('DRAGOMAN_SOURCE')
})

test("on GitHub, the action's token pushes although checkout has left the workflow's", async () => {
  const { remote, clone, tip } = await hosted()
  const forge = await loopbackForge('github', tip)
  const checkout = clone()
  const { host, pushes } = await serveGit(remote)
  const server = `http://${host}`

  // The server would take a push with either, and tells them apart by the user's name.
  checkout.git('remote', 'set-url', 'origin', `${server}/acme/shop.git`)
  checkout.git('config', `http.${server}/.extraheader`, `AUTHORIZATION: basic ${btoa(`workflow:${TOKEN}`)}`)
  const runner = { GITHUB_ACTION_PATH: ROOT, GITHUB_SERVER_URL: server, HAS_OWN_TOKEN: 'true' }
  const env = { ...checkout.env, ...forge.env, ...runner, ARGUMENTS: 'translate --publish' }

  expect(await bash(step('Run Dragoman'), checkout.root, env)).toMatchObject({ exitCode: 0 })
  expect(new Set(pushes.map(({ user }) => user))).toEqual(new Set(['x-access-token']))
})

test("on GitHub, the next job's cache holds what an outage has left", async () => {
  const { sim, clone, proposed } = await withOutage()
  const cache = new Project()

  async function job() {
    const [checkout, temp] = [clone('--depth=1'), new Project()]
    const action = new Project({ 'L10N.md': 'Not this project' }, {}, checkout.path('.dragoman/action'))
    action.git('init', '-q')
    const state = temp.path('dragoman-state')
    const runner = { GITHUB_ACTION_PATH: ROOT, GITHUB_OUTPUT: temp.path('output'), DRAGOMAN_STATE_DIR: state }
    const env = { ...checkout.env, ...runner, ARGUMENTS: 'translate\n--publish\n' }

    cpSync(cache.root, state, { recursive: true })
    expect(await bash(step('Resume what is due'), checkout.root, env)).toMatchObject({ exitCode: 0 })
    const { exitCode, stderr } = await bash(step('Run Dragoman'), checkout.root, env)
    await bash(step('Name the caches'), temp.root, env)
    expect([temp.read('output'), stderr]).toEqual([
      expect.stringMatching(/^state=\w{40}\n$/),
      expect.not.stringContaining('warning'),
    ])

    for (const name of ['state.db', 'state.db-wal'].filter((own) => existsSync(join(state, own))))
      cpSync(join(state, name), cache.path(name))
    return exitCode
  }

  expect(await job()).toBe(75)
  sim.options.outageAfter = Number.POSITIVE_INFINITY
  expect([await job(), sim.strings().length, proposed()]).toEqual([0, 3, expect.arrayContaining([GERMAN])])
})

test('on GitLab, a scheduled pipeline finishes what an outage has left, and the check passes meanwhile', async () => {
  const { sim, clone, tip } = await withOutage()
  const forge = await loopbackForge('gitlab', tip)
  const checkout = clone('--depth=20')
  checkout.git('switch', '-q', '--detach')
  const env = { ...checkout.env, ...forge.env, PATH: pathWith('dragoman'), CI_COMMIT_BRANCH: 'main' }
  const run = async (job: string, source: string) =>
    (await bash(GITLAB[job].script.join('\n'), checkout.root, { ...env, CI_PIPELINE_SOURCE: source })).exitCode

  expect(await run('translate', 'push')).toBe(GITLAB.translate.allow_failure.exit_codes)
  expect(await run('check-translations', 'merge_request_event')).toBe(0)
  // The cache brings back only the database.
  rmSync(checkout.path('.dragoman/state/.gitignore'))
  sim.options.outageAfter = Number.POSITIVE_INFINITY

  expect([await run('translate', 'schedule'), sim.strings().length]).toEqual([0, 3])
  expect(forge.pulls).toMatchObject([{ head: BRANCH, base: 'main' }])
})

test('cron pulls and publishes, and sends no mail when there is nothing to do', async () => {
  const { sim, user, clone, onBranch } = await hosted()
  const checkout = clone()
  const keys = Object.entries(sim.env).map(([name, value]) => `export ${name}=${value}\n`)
  const home = new Project({ 'dragoman.env': keys.join('') })
  const env = { ...home.env, PATH: pathWith('dragoman') }
  const [translate = '', recover = ''] = recipe('examples/ci/crontab')
    .replaceAll('/srv/project', checkout.root)
    .replaceAll('/etc', home.root)
    .match(/(?<=\* )cd .*/g)!
  const cron = (line: string) => execa('sh', ['-c', line], { env, extendEnv: false })

  user.write(SOURCE, pot('Water the plants'))
  push(user)
  await cron(translate)

  expect(onBranch(GERMAN)).toContain('Wátér')
  for (const line of [translate, recover]) expect(await cron(line)).toMatchObject({ stdout: '', stderr: '' })
})
