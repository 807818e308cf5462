import fc from 'fast-check'
import { expect, it } from 'vitest'
import { markdown } from '../../../../src/plugins/formats/markdown/format.js'
import { mdx } from '../../../../src/plugins/formats/markdown/mdx.js'
import { anyText } from '../../../../testing/damage.js'
import { formatContract } from '../contract.js'
import { Host, shout } from '../host.js'
import { MDX, PAGE, TEMPLATES } from './samples.js'

const common = {
  gaps: 'refused' as const,
  build: (messages: { text: string }[]) => `${messages.map(({ text }) => text).join('\n\n')}\n`,
  nested: (depth: number) => `${'> '.repeat(depth)}Deep water.\n`,
  // Markdown ignores indentation and blank lines within a paragraph, and has two ways to write some characters.
  normalise: (text: string) => text.replace(/\s+/g, ' ').replaceAll('\\', ''),
}
const badFrontMatter = { text: '---\ntitle: Fine\ndescription: "open\n---\n', line: 3 }

formatContract('Markdown', {
  ...common,
  format: markdown,
  path: 'page.md',
  samples: {
    page: { source: PAGE },
    templates: { source: TEMPLATES },
    'partly translated': { source: '# Boats\n\nOne boat.\n\n## Fees\n', target: 'Łodzie\n===\n\nJedna łódź.\n' },
  },
  malformed: { 'front matter': badFrontMatter, 'open front matter': { text: '---\ntitle: A\n\nText\n', line: 1 } },
})

formatContract('MDX', {
  ...common,
  format: mdx,
  path: 'page.mdx',
  samples: { components: { source: MDX }, page: { source: PAGE } },
  malformed: {
    'front matter': badFrontMatter,
    'open tag': { text: '---\ntitle: A\n---\n\nText\n\n<Tabs>\n\nMore\n', line: 7 },
    expression: { text: 'Text\n\nA {1 +} b\n', line: 3 },
    import: { text: 'Text\n\nimport a b\n', line: 3 },
    'late in a long page': { text: `${'Some text.\n\n'.repeat(2000)}</Tabs>\n`, line: 4001 },
  },
})

const placesOfText = {
  'a heading': (text: string) => `## ${text} {#id}\n`,
  'a list item in a quotation': (text: string) => `> 1. ${text}\n`,
  'a table cell': (text: string) => `| ${text} | 1 |\n|-|-|\n`,
  'an admonition title': (text: string) => `:::note[${text}]\n:::\n`,
  'an HTML block': (text: string) => `<p>${text}</p>\n`,
  'front matter': (text: string) => `---\ntitle: ${text}\n---\n`,
  'TOML front matter': (text: string) => `+++\ntitle = "${text}"\n+++\n`,
}

it.each(Object.entries(placesOfText))('reads back any text written in %s', (_, build) => {
  const source = build('Find the kite')

  fc.assert(
    fc.property(anyText, (text) => {
      const host = new Host({ format: markdown, path: 'page.md' })
      const unit = host.read(source).units.find(({ verbatim }) => !verbatim)!
      fc.pre(markdown.checkTranslation!(text, unit.forms[0]!, unit) === undefined)

      const target = host.write(source, undefined, (each) => (each.verbatim ? shout(each) : [text]))
      const read = host.read(source, target).units.find(({ key }) => key === unit.key)!
      expect(common.normalise(read.translation!.forms[0]!)).toBe(common.normalise(text))
    }),
  )
})
