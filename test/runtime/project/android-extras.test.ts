import { expect, it } from 'vitest'
import { adopted } from './team.js'

const resources = (strings: Record<string, string>) =>
  `<resources>\n${Object.entries(strings)
    .map(([name, text]) => `    <string name="${name}">${text}</string>\n`)
    .join('')}</resources>\n`

it("counts and prunes a string that no file of the source's folder has", async () => {
  const output = 'res/values-de/strings.xml'
  const team = await adopted(
    {
      'res/values/strings.xml': resources({ open: 'Open' }),
      'res/values/menu.xml': resources({ quit: 'Quit' }),
      [output]: resources({ open: 'Öffnen', quit: 'Beenden', old: 'Veraltet' }),
    },
    { sources: { 'res/values/strings.xml': 'res/values-{locale}/strings.xml' } },
  )
  expect(team.project.read(output)).toContain('Veraltet')
  expect((await team.project.run('status')).stdout).toContain('1 extra translation has')

  await team.project.run('prune')
  expect(team.project.read(output)).toBe(resources({ open: 'Öffnen', quit: 'Beenden' }))
  expect(team.project.read('.dragoman/archive/res/values/strings.xml/de.jsonl')).toContain('Veraltet')
})
