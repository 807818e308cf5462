import { execa } from 'execa'
import fc from 'fast-check'
import { fromMarkdown } from 'mdast-util-from-markdown'
import { gfmFromMarkdown } from 'mdast-util-gfm'
import { gfm } from 'micromark-extension-gfm'
import { expect, test } from 'vitest'
import { flaggedItem } from '../../../src/runtime/publishing/flagged-units.js'
import { loopbackForge } from '../../plugins/forges/loopback-forge.js'
import { config, hosted, publish, push } from './hosted.js'

test('flagged units are listed with their texts until their commands, run as printed, have dealt with them', async () => {
  const keys = ['door', "it's a cat", 'fixes #1 @team\n*', '-$HOME']
  const file = (...texts: string[]) => JSON.stringify(Object.fromEntries(keys.map((key, at) => [key, texts[at]])))
  const [source, german] = ["en/@team's #2.json", "de/@team's #2.json"]
  const { user, tip, onBranch } = await hosted({
    'L10N.md': config({ sources: { 'en/*': '{locale}/' } }),
    [source]: file('Open the door', 'Feed the cat', 'Close the window', 'Water the plants'),
    [german]: file('Tür auf', 'Katze füttern', 'Fenster zu', 'Blumen gießen'),
  })
  const forge = await loopbackForge('github', tip)
  Object.assign(user.env, forge.env)
  const body = () => forge.pulls[0]!.body

  await publish(user)
  user.write(source, file('Lock the door', 'Feed the dog', 'Clean the window', 'Water the trees'))
  push(user)
  await publish(user)

  expect(body()).toMatch(
    /4 translations are flagged.*Earlier source: `Open the door`.*Source: `Lock the door`.*Earlier text: `Tür auf`.*New text: `Lóck/s,
  )
  expect(body()).not.toMatch(/@\w|#\d/)

  const commandsFor = (action: string) => body().match(new RegExp(`(?<=\`)dragoman review ${action} [^\`]+`, 'g'))!
  const commands = ['approve', 'restore', 'edit', 'redo'].map((action, index) => commandsFor(action)[index])
  const shell = `dragoman() { "${process.execPath}" "${user.cli}" "$@"; }\n${commands.join('\n')}`
  await execa('sh', ['-ec', shell], { cwd: user.root, env: user.env, extendEnv: false })

  expect(Object.values(JSON.parse(onBranch(german))).slice(1, 3)).toEqual(['Katze füttern', 'YOUR TEXT'])
  expect(body()).toContain("person's eye\n\nNothing.")
})

test('whatever a unit holds, its item is lists, words and code', () => {
  const pieces = [
    '`',
    '\n',
    '\n\n',
    '@a',
    '#1',
    '/close',
    '<b>',
    '[a](b)',
    'https://a.example',
    '*',
    "'",
    '"',
    ' ',
    '-',
  ]
  const text = fc.string({ unit: fc.constantFrom(...pieces), minLength: 1, maxLength: 4 })
  const texts = fc.array(text, { minLength: 1, maxLength: 2 })
  const typesIn = (node: { type: string; children?: object[] }): string[] => [
    node.type,
    ...(node.children ?? []).flatMap((child) => typesIn(child as typeof node)),
  ]

  fc.assert(
    fc.property(
      fc.record({ file: text, key: text, source: texts, translation: texts, earlierTranslation: texts }),
      (unit) => {
        const item = `- ${flaggedItem({ ...unit, locale: 'de', id: 'abc', flag: 'marked', isRestorable: true })}`
        const tree = fromMarkdown(item, { extensions: [gfm()], mdastExtensions: [gfmFromMarkdown()] })

        expect(new Set(typesIn(tree))).toEqual(new Set(['root', 'list', 'listItem', 'paragraph', 'text', 'inlineCode']))
        expect(item).not.toMatch(/(?<![a-z])@\w|#\d|<b|^\s*\//m)
      },
    ),
  )
})
