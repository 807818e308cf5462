import { readFileSync } from 'node:fs'
import { dirname } from 'node:path'
import { execa } from 'execa'
import { expect, test } from 'vitest'
import { parse } from 'yaml'
import { loopbackForge } from '../plugins/forges/loopback-forge.js'
import { BRANCH, config, hosted, pot } from '../runtime/publishing/hosted.js'
import { CLI, Project } from '../support/project.js'

function projectInCi() {
  const repository = new Project({ 'web/L10N.md': config(), 'web/po/a,b: 100%.pot': pot('Open the door') })
  repository.git('init', '-q')

  const env = { GITHUB_ACTIONS: 'true', GITHUB_STEP_SUMMARY: repository.path('.git/summary.md') }
  return { repository, project: new Project({}, env, repository.path('web')) }
}

test('check annotates from the top of the repository, and writes a job summary', async () => {
  const { repository, project } = projectInCi()
  const { stdout, exitCode } = await project.run('check')

  expect(exitCode).toBe(1)
  expect(stdout.split('\n')).toContain(
    '::error file=web/po/a%2Cb%3A 100%25.pot,line=4,title=TRANSLATION_MISSING::1 de translation is missing in po/de/a,b: 100%25.po.%0ARun `dragoman translate`.',
  )
  expect(repository.read('.git/summary.md')).toMatch(/1 problem.*\| `de` \| 0% \| 0\/1 .*- `po\/a,b: 100%\.pot:4`/s)
})

test('with --json, annotations stay out of the document', async () => {
  const { stdout, stderr } = await projectInCi().project.run('check', '--json')

  expect(JSON.parse(stdout)).toMatchObject({ passed: false })
  expect(stderr).toContain('::error file=')
})

test("the action's own step publishes from a runner's checkout, and opens the pull request", async () => {
  const actionPath = dirname(dirname(CLI))
  const action = parse(readFileSync(`${actionPath}/action.yml`, 'utf8'))
  const step = action.runs.steps.find(({ name }: { name: string }) => name === 'Run Dragoman')
  const { clone, remote } = await hosted()
  remote.git('branch', 'release', 'main')

  const forge = await loopbackForge('github')
  const checkout = clone('--depth=1')
  checkout.git('switch', '-q', '--detach')
  const runner = {
    GITHUB_REF: 'refs/heads/release',
    GITHUB_ACTION_PATH: actionPath,
    ARGUMENTS: action.inputs.args.default,
  }

  await execa('bash', ['-e', '-c', step.run], {
    cwd: checkout.root,
    env: { ...checkout.env, ...forge.env, ...runner },
    extendEnv: false,
  })
  expect(forge.pulls).toMatchObject([{ head: BRANCH, base: 'release' }])
})
