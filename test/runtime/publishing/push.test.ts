import { rmSync } from 'node:fs'
import { execaSync } from 'execa'
import { describe, expect, test, vi } from 'vitest'
import { leaseLost } from '../../../src/runtime/core/lease.js'
import { selectionSchema } from '../../../src/runtime/core/run/run.js'
import { summaryOf } from '../../../src/runtime/project/summary.js'
import { retryPushes } from '../../../src/runtime/publishing/unpushed.js'
import { planRun } from '../../../src/runtime/runs/translate.js'
import { Project, temporaryFolder } from '../../support/project.js'
import { accent } from '../../support/simulator.js'
import {
  BRANCH,
  config,
  GERMAN,
  GERMAN_LOCK,
  hosted,
  MESSAGES,
  pot,
  publish,
  push,
  SOURCE,
  script,
  stateOf,
} from './hosted.js'

const LOCALES = ['de', 'pl', 'ja', 'ar']

describe('races', () => {
  test.each(['shallow clones', 'one clone'])(
    'four runs in %s push at once, and all their work arrives',
    async (where) => {
      const { user, sim, clone, proposed } = await hosted({ 'L10N.md': config({ targets: LOCALES }) })
      sim.options.answer = () => vi.waitFor(() => void expect(sim.ledger.billed).toHaveLength(4), { timeout: 60_000 })

      const projects = LOCALES.map(() => (where === 'one clone' ? user : clone('--depth=1')))
      const results = await Promise.all(projects.map((project, index) => publish(project, '--locale', LOCALES[index]!)))

      expect(results).toMatchObject(LOCALES.map(() => ({ exitCode: 0 })))
      expect(proposed()).toHaveLength(8)
      expect(await clone('-b', BRANCH).json('check')).toMatchObject({ exitCode: 0 })
    },
  )

  test("a reviewer's commit that arrives during a run is kept", async () => {
    const { user, sim, remote, editOn, onBranch } = await hosted()
    await publish(user)
    user.write(SOURCE, pot(...MESSAGES, 'Water the plants'))
    push(user)

    let edit = ''
    sim.options.answer = () => {
      edit = editOn(BRANCH, GERMAN, accent('Feed the cat'), 'Katze füttern')
      return undefined
    }

    expect(await publish(user)).toMatchObject({ exitCode: 0 })
    expect(onBranch(GERMAN)).toMatch(/Katze füttern.*Wátér/s)
    expect(remote.git('rev-list', BRANCH)).toContain(edit)
  })

  test('a branch that is squashed and deleted during a run is not brought back', async () => {
    const { user, sim, remote, mergeInto, tip } = await hosted()
    await publish(user)
    user.write('po/new.pot', pot('Water the plants'))
    push(user)

    sim.options.answer = () => {
      mergeInto('main', '--squash')
      remote.git('branch', '-D', BRANCH)
      return undefined
    }

    expect(await publish(user)).toMatchObject({ exitCode: 0 })
    expect(remote.git('log', '--format=%P', `main..${BRANCH}`)).toBe(tip('main'))
  })
})

describe('a refused push', () => {
  async function refused() {
    const world = await hosted()
    script(world.remote, 'hooks/pre-receive', 'echo "closed for stocktaking" >&2; exit 1')
    const result = await publish(world.user)

    rmSync(world.remote.path('hooks/pre-receive'))
    world.sim.reset()
    return { ...world, result }
  }

  test('says why, and its retry needs no provider and no database', async () => {
    const { result, user, sim, proposed } = await refused()
    expect(result).toMatchObject({
      exitCode: 1,
      reason: { code: 'PUSH_REFUSED', message: expect.stringContaining('closed for stocktaking') },
    })
    rmSync(user.path('.dragoman/state'), { recursive: true })

    expect(await publish(user)).toMatchObject({ exitCode: 0, publication: { pushed: true } })
    expect([sim.strings(), proposed()]).toEqual([[], [GERMAN_LOCK, GERMAN]])
    expect(user.git('for-each-ref', 'refs/dragoman/unpushed')).toBe('')
  })

  test('is retried by recovery, which translates nothing', async () => {
    const { user, sim, proposed } = await refused()
    user.write('po/new.pot', pot('Water the plants'))
    push(user)

    expect(await retryPushes(user.workspace())).toMatchObject([{ publication: { pushed: true } }])
    expect([sim.strings(), proposed()]).toEqual([[], [GERMAN_LOCK, GERMAN]])
    expect(await retryPushes(user.workspace())).toEqual([])
  })

  test('is retried on a base that has moved', async () => {
    const { user, sim, onBranch } = await refused()
    rmSync(user.path('.dragoman/state'), { recursive: true })
    user.write(SOURCE, pot(...MESSAGES, 'Water the plants'))
    push(user)

    expect(await publish(user)).toMatchObject({ exitCode: 0 })
    expect(sim.strings()).toEqual(['Water the plants'])
    expect(onBranch(GERMAN)).toContain('dóór')
  })
})

test('a remote that cannot be read stops the run before it pays for anything', async () => {
  const { user, sim } = await hosted()
  user.git('remote', 'set-url', 'origin', user.path('nowhere'))

  expect(await publish(user)).toMatchObject({ exitCode: 1, error: { code: 'REMOTE_UNREACHABLE' } })
  expect(sim.strings()).toEqual([])
})

test('a run whose guard fails commits and pushes nothing', async () => {
  const { user, tip } = await hosted()
  const workspace = user.workspace()
  const { prepared, plan } = await planRun(workspace, selectionSchema.parse({ publish: true }), workspace.signal, {
    download: false,
  })
  const { destination } = prepared

  destination.guard?.(() => Promise.reject(leaseLost()))
  destination.save({ locale: 'de', lock: { path: GERMAN_LOCK, text: '# late\n', interim: '' } })

  await expect(destination.finish(summaryOf(plan))).rejects.toMatchObject({ code: 'LEASE_LOST' })
  expect([tip(), user.git('for-each-ref', 'refs/dragoman/unpushed')]).toEqual(['', ''])
})

describe('it works', () => {
  test('on a detached HEAD, with no identity', async () => {
    const { clone, remote, tip } = await hosted()
    const ci = clone('--depth=1')
    ci.git('switch', '-q', '--detach')
    const before = stateOf(ci)

    expect(await publish(ci)).toMatchObject({ exitCode: 0 })
    expect(remote.git('log', '-1', '--format=%an %B', BRANCH)).toBe(
      `Dragoman Update translations: de\n\nDragoman-Base: ${tip('main')} main\n`,
    )
    expect(stateOf(ci)).toEqual(before)
  })

  test('in a linked worktree, in a subfolder, with odd file names', async () => {
    const name = 'po/größe "x" [1].pot'
    const { user, sim, remote } = await hosted({
      'L10N.md': '',
      'apps/web/L10N.md': config(),
      [`apps/web/${name}`]: pot('Hello'),
    })
    const linked = temporaryFolder()
    user.git('worktree', 'add', '-q', '--detach', linked)

    expect(await publish(new Project({}, sim.env, `${linked}/apps/web`))).toMatchObject({ exitCode: 0 })
    expect(remote.git('diff', '--name-only', '-z', 'main', BRANCH)).toBe(
      `apps/web/.dragoman/locks/${name}/de.lock\0apps/web/po/de/größe "x" [1].po\0`,
    )
  })

  test('with no remote, on a local branch that nobody has checked out', async () => {
    const { user } = await hosted()
    user.git('remote', 'remove', 'origin')

    expect(await publish(user)).toMatchObject({ exitCode: 0, publication: { commits: 1, pushed: false } })
    expect(await publish(user)).toMatchObject({ exitCode: 0, publication: { commits: 0 } })

    user.git('switch', '-q', BRANCH)
    expect(user.read(GERMAN)).toContain('dóór')
    expect(await publish(user)).toMatchObject({ exitCode: 2, error: { code: 'BRANCH_CHECKED_OUT' } })
  })

  test.each([true, false])('with commit signing on, and a usable key: %s', async (hasKey) => {
    const { user, remote } = await hosted()
    const keys = new Project()
    // Answers as gpg does, so that the test needs no key ring.
    const sign = `cat >/dev/null; printf '\\n[GNUPG:] SIG_CREATED D\\n' >&2; printf -- '-----BEGIN PGP SIGNATURE-----\\n\\nc2ln\\n-----END PGP SIGNATURE-----\\n'`
    script(keys, 'gpg', hasKey ? sign : 'echo "no secret key" >&2; exit 2')
    user.git('config', 'gpg.program', keys.path('gpg'))
    user.git('config', 'commit.gpgSign', 'true')

    const { exitCode, stderr } = await user.run('translate', '--publish')

    expect(exitCode).toBe(0)
    expect(remote.git('cat-file', 'commit', BRANCH).includes('gpgsig')).toBe(hasKey)
    expect(stderr.includes('not signed')).toBe(!hasKey)
  })

  test("without running the user's hooks, and with no key in git's environment", async () => {
    const { user, remote } = await hosted()
    for (const hook of ['pre-commit', 'pre-push', 'reference-transaction']) script(user, `.git/hooks/${hook}`, 'exit 1')
    script(remote, 'hooks/pre-receive', 'env > seen')
    user.env.GITHUB_TOKEN = 'forge-token'

    expect(await publish(user)).toMatchObject({ exitCode: 0 })
    expect(remote.read('seen')).not.toMatch(/forge-token|sk-simulated-key/)
  })

  test('with line ends that git converts, keeping the mode of a file', async () => {
    const { user, clone, remote, onBranch } = await hosted()
    await user.run('translate')
    execaSync('chmod', ['+x', user.path(GERMAN)])
    user.write(SOURCE, pot(...MESSAGES, 'Water the plants'))
    push(user)

    expect(await publish(clone('-c', 'core.autocrlf=true'))).toMatchObject({ exitCode: 0 })
    expect(onBranch(GERMAN)).toMatch(/^[^\r]*Wátér[^\r]*$/)
    expect(remote.git('ls-tree', BRANCH, GERMAN)).toMatch(/^100755/)
  })
})

test.each([
  [{ branch: '--force' }, 'CONFIG_INVALID'],
  [{ branch: 'a:b' }, 'CONFIG_INVALID'],
  [{ remote: 'upstream' }, 'CONFIG_INVALID'],
  [{ base: 'absent' }, 'BASE_MISSING'],
])('refuses the settings %j', async (settings, code) => {
  const { user } = await hosted({ 'L10N.md': config({ publish: settings }) })
  expect(await publish(user)).toMatchObject({ exitCode: 2, error: { code } })
})

test('refuses files that git would store through a filter', async () => {
  const { user } = await hosted({ '.gitattributes': '*.po filter=vault\n' })
  user.git('config', 'filter.vault.smudge', 'cat')

  expect(await publish(user)).toMatchObject({ exitCode: 2, error: { code: 'PATH_FILTERED', file: GERMAN } })
})
