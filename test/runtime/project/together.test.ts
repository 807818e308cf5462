// A command that builds the whole site, and so needs files to agree with each other.
import { expect, it } from 'vitest'
import { config, hosted, publish, push, stateOf } from '../publishing/hosted.js'

const BUILD = `
echo Building
for anchor in $(grep -soh '#[^)]*' de/index.md | cut -c2-); do
  grep -qs "\\"$anchor\\"" de/setup.md || { echo "no heading for #$anchor"; broken=1; }
done
grep -Hs bád de/other.md && broken=1
[ -z "$broken" ]`

async function site() {
  const setUp = await hosted({
    'L10N.md': config({ sources: { 'en/*.md': '{locale}/' }, validation: ['sh', '-c', BUILD] }),
    'en/index.md': 'See [there](setup.md#install).\n',
    'en/setup.md': '## Install\n',
    'en/other.md': 'Fine\n',
  })
  const rewordHeading = () => {
    setUp.user.edit('en/setup.md', 'Install', 'Start')
    setUp.user.edit('en/index.md', '#install', '#start')
  }
  return { ...setUp, rewordHeading }
}

it('files that are right only together are accepted with no repair', async () => {
  const { user, rewordHeading } = await site()
  expect(await user.json('translate')).toMatchObject({ exitCode: 0, usage: { requests: 1 } })
  rewordHeading()

  expect(await user.json('translate')).toMatchObject({ exitCode: 0, usage: { requests: 1 } })
  expect(user.read('de/setup.md')).toContain('Stárt')
  expect(await user.json('check')).toMatchObject({ exitCode: 0 })
})

it('a file with a fault of its own does not hold them up', async () => {
  const { user, rewordHeading } = await site()
  await user.run('translate')
  rewordHeading()
  user.write('en/other.md', 'bad\n')

  expect((await user.json('translate')).files).toMatchObject([
    { output: 'de/index.md', outcome: 'written', repairs: 0 },
    { output: 'de/other.md', outcome: 'failed', repairs: 2 },
    { output: 'de/setup.md', outcome: 'written', repairs: 0 },
  ])
  expect(user.read('de/other.md')).toBe('Fíné\n')
})

it('a file may need one that is only on the branch', async () => {
  const { user, onBranch } = await site()
  expect(await publish(user)).toMatchObject({ exitCode: 0, usage: { requests: 1 } })

  user.edit('en/index.md', 'See', 'Look')
  push(user)
  const before = stateOf(user)

  expect(await publish(user)).toMatchObject({ exitCode: 0, usage: { requests: 1 } })
  expect([onBranch('de/index.md'), stateOf(user)]).toEqual([expect.stringContaining('Lóók'), before])
})
