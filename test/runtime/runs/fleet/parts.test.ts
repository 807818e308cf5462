// What the parts of one distributed run owe to each other.
import { expect, it } from 'vitest'
import { loopbackForge } from '../../../plugins/forges/loopback-forge.js'
import { numbered } from '../../../support/catalogs.js'
import { accent } from '../../../support/simulator.js'
import { clusterForFile } from '../../core/store/shared.js'
import { pot, push } from '../../publishing/hosted.js'
import { fleet, STRINGS } from './fleet.js'

const cluster = clusterForFile()

it('text that several parts hold is paid for once', async () => {
  const { user, sim, worker, distribute, onBranch } = await fleet(cluster)
  const names = ['one', 'two', 'three', 'four']
  for (const name of names) user.write(`po/${name}.pot`, pot('Save', ...numbered(30, name)))
  push(user)
  worker()
  worker()

  expect(await distribute('--wait')).toMatchObject({ exitCode: 0, publication: { pushed: true } })
  expect(sim.strings()).toHaveLength(STRINGS + 4 * 30 + 1)
  for (const name of names) expect(onBranch(`po/de/${name}.po`)).toContain(accent('Save'))
})

it.each(['de/app.po', 'de/web.po', 'fr/app.po'])('the pull request shows that %s failed', async (output) => {
  const validation = ['test', '!', '-e', `po/${output}`]
  const { remote, tip, worker, distribute } = await fleet(cluster, { targets: ['de', 'fr'], validation, repairs: 0 })
  const forge = await loopbackForge('github', tip)
  worker({ args: [remote.root, '--jobs', '1'], env: forge.env })

  expect(await distribute('--wait')).toMatchObject({ exitCode: 1, publication: { commits: 3 } })
  expect(forge.pulls[0]!.body).toMatch(new RegExp(`person's eye\\s+- .po/${output}`))
})

it('a template that `extract` made is still translated after the base has moved', async () => {
  const extract = ['sh', '-c', 'mkdir -p made && cp po/app.pot made/new.pot']
  const { user, worker, distribute, editOn, ended, onBranch } = await fleet(cluster, {
    extract,
    sources: { 'made/*.pot': 'po/{locale}/{relpath}' },
  })
  user.write('code.txt', 'old')
  push(user)
  const { runId } = await distribute()
  editOn('main', 'code.txt', 'old', 'new')
  worker()

  expect(await ended(runId)).toMatchObject({ status: 'completed' })
  expect(onBranch('po/de/new.po')).toContain('Ápp númbér 13')
})
