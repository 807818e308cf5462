import { expect, it } from 'vitest'
import { config, hosted, publish } from './hosted.js'

it('publishes a new catalog with its line in LINGUAS, and merges that with a line that the base gains', async () => {
  const { user, onBranch, editOn } = await hosted({
    'L10N.md': config({ targets: ['fi'], sources: { 'po/app.pot': 'po/{locale}.po' } }),
    'po/LINGUAS': 'de\nsv\n',
  })
  expect(await publish(user)).toMatchObject({ exitCode: 0 })
  expect(onBranch('po/LINGUAS')).toBe('de\nfi\nsv')
  expect(user.read('po/LINGUAS')).toBe('de\nsv\n')

  editOn('main', 'po/LINGUAS', 'sv', 'fr\nsv')
  user.git('pull', '-q')

  expect(await publish(user)).toMatchObject({ exitCode: 0 })
  expect(onBranch('po/LINGUAS')).toBe('de\nfi\nfr\nsv')
})
