import { describe, expect, it } from 'vitest'
import { loopbackForge } from '../../../plugins/forges/loopback-forge.js'
import { clusterForFile } from '../../core/store/shared.js'
import { BRANCH, GERMAN, pot, push, SOURCE } from '../../publishing/hosted.js'
import { fleet, STRINGS } from './fleet.js'

const cluster = clusterForFile()

describe('a distributed run', () => {
  it('does not call a file written when its source changed while it was queued', async () => {
    const { user, worker, distribute, ended, proposed } = await fleet(cluster, { validation: ['true'] })
    const { runId } = await distribute()
    user.write(SOURCE, pot('Something else'))
    push(user)
    worker()

    const { summary } = await ended(runId)
    expect(proposed()).not.toContain(GERMAN)
    expect(summary).toMatchObject({
      files: [{ output: 'po/de/web.po', outcome: 'written' }],
      advice: [expect.stringContaining(`left out ${GERMAN}`)],
    })
  })

  it('keeps one pull request, which counts the work of all parts', async () => {
    const { worker, distribute, tip } = await fleet(cluster, { targets: ['de', 'fr'] })
    const forge = await loopbackForge('github', tip)
    worker({ env: forge.env })
    worker({ env: forge.env })

    const result = await distribute('--wait')
    expect(result).toMatchObject({ exitCode: 0, publication: { pullRequest: 'https://forge.example/pull/100' } })
    expect(forge.pulls).toMatchObject([{ head: BRANCH, base: 'main' }])
    expect(forge.pulls[0]!.body).toMatch(
      new RegExp(`\`de\` \\| 100%.*\`fr\` \\| 100%.*in ${2 * STRINGS} requests`, 's'),
    )
  })
})
