import { expect, test } from 'vitest'
import { selectionSchema } from '../../../src/runtime/core/run/run.js'
import { summaryOf } from '../../../src/runtime/project/summary.js'
import { prepareBranch } from '../../../src/runtime/publishing/prepare-branch.js'
import { TOKEN } from '../../plugins/forges/loopback-forge.js'
import { hurriedClock } from '../../support/clock.js'
import { serveGit } from './git-server.js'
import { config, hosted, script } from './hosted.js'

/** A project behind an HTTP server that notes each push by the test's clock. */
async function served() {
  const world = await hosted({ 'L10N.md': config({ publish: { pull_request: false } }) })
  const clock = hurriedClock()
  const { host, pushes } = await serveGit(world.remote, clock.now)
  world.user.git('remote', 'set-url', 'origin', `http://someone:${TOKEN}@${host}/acme/shop.git`)
  const workspace = world.user.workspace({ clock })

  /** A run that has one finished file. */
  async function runWith(name: string) {
    const options = { readOnly: false, signal: workspace.signal }
    const { destination } = await prepareBranch(workspace, selectionSchema.parse({ publish: true }), options)
    destination.save({ locale: 'de', lock: { path: name, text: `${name}\n`, interim: '' } }, () => {})
    return destination
  }

  const mostInAMinute = () =>
    Math.max(...pushes.map((first) => pushes.filter(({ at }) => at >= first.at && at < first.at + 60_000).length))

  return { ...world, workspace, pushes, runWith, mostInAMinute }
}

test('a run that keeps losing races makes six pushes a minute, and gets there', async () => {
  const { remote, pushes, runWith, mostInAMinute, proposed } = await served()
  const pushFirst = `
    echo >> tries
    test "$(wc -l < tries)" -gt 7 && exit 0
    unset GIT_QUARANTINE_PATH GIT_OBJECT_DIRECTORY GIT_ALTERNATE_OBJECT_DIRECTORIES
    tip=$(git rev-parse -q --verify l10n/translations || git rev-parse main)
    git update-ref refs/heads/l10n/translations "$(git -c user.name=T -c user.email=t@example.com commit-tree -m Other -p "$tip" "$tip^{tree}")"`
  script(remote, 'hooks/pre-receive', pushFirst)

  await (await runWith('one.txt')).finish(summaryOf())

  expect([pushes.length, mostInAMinute(), proposed()]).toEqual([8, 6, ['one.txt']])
})

test('the parts of a distributed run share the six', async () => {
  const { workspace, runWith, mostInAMinute, proposed } = await served()
  const run = {
    id: 'run',
    stores: await workspace.stores(),
    endedParts: async () => [],
    unfinishedParts: async () => [],
  }

  for (let index = 0; index < 7; index++) {
    const part = await runWith(`${index}.txt`)
    part.publishAsPart?.({ ...run, partId: String(index) })
    await part.finish(summaryOf())
  }

  expect([mostInAMinute(), proposed().length]).toEqual([6, 7])
})

test('when pushes grow scarce, one carries all the parts that are waiting', async () => {
  const { workspace, runWith, pushes, proposed, onBranch } = await served()
  // The last two have written one file, which cannot go out without a merge.
  const names = ['a', 'b', 'c', 'd', 'e', 'f', 'g', 'h', 'h']
  const running = names.map((_, index) => ({ id: String(index), status: 'running' as const }))
  const run = {
    id: 'run',
    stores: await workspace.stores(),
    endedParts: async () => [],
    unfinishedParts: async () => running,
  }

  const parts = []
  for (const [index, name] of names.entries()) {
    const part = await runWith(name)
    part.publishAsPart?.({ ...run, partId: String(index) })
    await part.offerToOtherParts?.()
    parts.push(part)
  }
  for (const part of parts) {
    await part.refresh?.()
    await part.finish(summaryOf())
    running.shift()
  }

  expect([pushes.length, proposed(), onBranch('h')]).toEqual([4, [...'abcdefgh'], 'h'])
})
