// A fault that the writer and the reader share passes the runtime's own read-back. Only another parser can see it.
import { expect, it, vi } from 'vitest'
import { gettext } from '../../../../src/plugins/formats/gettext/index.js'
import { catalog, numbered } from '../../../support/catalogs.js'
import { Host } from '../host.js'

vi.mock('../../../../src/plugins/formats/gettext/strings.js', async (original) => {
  const real = await original<typeof import('../../../../src/plugins/formats/gettext/strings.js')>()
  const swapped = (text: string) => text.replace(/[\t\r]/g, (character) => (character === '\t' ? '\r' : '\t'))

  return {
    ...real,
    formatField: (keyword: string, text: string, wrap: boolean) => real.formatField(keyword, swapped(text), wrap),
    unescapeString: (raw: string, line: number) => swapped(real.unescapeString(raw, line)),
  }
})

function translate(source: string, textFor: (key: string) => string) {
  const host = new Host({ format: gettext, path: 'app.pot' })
  const changes = new Map(
    host.read(source).units.map(({ key, forms }) => [key, { forms: forms.map(() => textFor(key)) }]),
  )
  const written = host.write(source, undefined, ({ key }) => changes.get(key))!

  expect(host.translations(source, written)).toEqual([...changes.values()].map(({ forms }) => forms))
  return { written, validating: gettext.validate!(host.pair(source, written), changes) }
}

it.each([
  ['a message', ['First', 'Last']],
  ['a plural message', ['First', { id: 'Last', plural: 'Lasts' }]],
  ['the end of a long catalog', [...numbered(1200), 'Last']],
])('refuses quoting that only its own reader agrees with, in %s', async (_, entries) => {
  const { written, validating } = translate(catalog(entries), (key) => (key === 'Last' ? 'a\tb' : 'a "b"'))

  await expect(validating).rejects.toMatchObject({
    code: 'FILE_MALFORMED',
    line: written.split('\n').indexOf('msgid "Last"') + 1,
  })
})

it('accepts quoting that is right', async () => {
  await expect(translate(catalog(['First']), () => 'a "b"\n\\c').validating).resolves.toBeUndefined()
})
