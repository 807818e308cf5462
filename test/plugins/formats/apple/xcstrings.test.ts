import { describe, expect, it } from 'vitest'
import { xcstrings } from '../../../../src/plugins/formats/apple/xcstrings.js'
import { formatContract } from '../contract.js'
import { Host, shout } from '../host.js'

const options = { format: xcstrings, path: 'Localizable.xcstrings', holdsAllLocales: true }
const host = (locale = 'pl') => new Host({ ...options, locale })

/** In Xcode's layout. */
const catalog = (strings: object) =>
  JSON.stringify({ sourceLanguage: 'en', strings, version: '1.0' }, null, 2)
    .replaceAll('": ', '" : ')
    .replace(/^( *)(.*)\{\}/gm, '$1$2{\n\n$1}')
const unit = (value: string, state = 'translated') => ({ stringUnit: { state, value } })
const varied = (kind: string, cases: Record<string, string>) => ({
  variations: { [kind]: Object.fromEntries(Object.entries(cases).map(([name, text]) => [name, unit(text)])) },
})
const counted = (text: string, cases: Record<string, string>) => ({
  ...unit(text),
  substitutions: { n: { argNum: 1, formatSpecifier: 'lld', ...varied('plural', cases) } },
})

const KITES = varied('plural', { one: 'One kite', other: '%lld kites' })
const FOUND = counted('Found %#@n@', { one: '%arg kite', other: '%arg kites' })
const TAP = varied('device', { mac: 'Click', other: 'Tap' })

formatContract('String catalog', {
  ...options,
  build: (messages) =>
    catalog(Object.fromEntries(messages.map(({ key, text }) => [key, { localizations: { en: unit(text) } }]))),
  nested: (depth) => `{"sourceLanguage":"en","strings":{"Deep":{"a":${'['.repeat(depth)}${']'.repeat(depth)}}}}`,
  samples: {
    'every kind': {
      source: catalog({
        '': {},
        Open: {},
        found: { localizations: { en: FOUND } },
        kites: { localizations: { en: KITES, pl: varied('plural', { one: 'Latawiec' }) } },
        tap: { localizations: { en: TAP } },
      }),
    },
  },
  malformed: {
    'another kind of JSON': { text: '\n{"a":"One"}', line: 2 },
    'a missing comma': { text: '{\n"sourceLanguage":"en"\n"strings":{}}', line: 3 },
  },
})

describe('String catalog', () => {
  it('adds a locale where Xcode would put it', () => {
    const others = { de: unit('Zu'), ru: unit('Закрыть') }
    const source = catalog({ Open: {}, Shut: { comment: 'A verb', localizations: others } })

    expect(host().write(source, undefined)).toBe(
      catalog({
        Open: { localizations: { pl: unit('OPEN') } },
        Shut: { comment: 'A verb', localizations: { de: others.de, pl: unit('SHUT'), ru: others.ru } },
      }),
    )
  })

  it('sorts locales without regard to case', () => {
    const written = host('zh_HK').write(catalog({ Open: { localizations: { 'zh-Hant': unit('開') } } }), undefined)!

    expect(Object.keys(JSON.parse(written).strings.Open.localizations)).toEqual(['zh-Hant', 'zh-HK'])
  })

  it("writes substitutions with the locale's categories", () => {
    expect(host('ja').write(catalog({ a: { localizations: { en: FOUND } } }), undefined)).toBe(
      catalog({ a: { localizations: { en: FOUND, ja: counted('FOUND %#@n@', { other: '%arg KITES' }) } } }),
    )
  })

  it('refuses a string without its substitution', () => {
    const source = catalog({ a: { localizations: { en: FOUND } } })

    expect(host().write(source, undefined, (found) => (found.key === 'a' ? shout(found) : undefined))).toBeUndefined()
  })

  it('passes over strings that are stale or not to be translated', () => {
    expect(host().read(catalog({ A: { shouldTranslate: false }, B: { extractionState: 'stale' } })).units).toEqual([])
  })

  it('reads a locale that varies a string more, or less, than the source', () => {
    const source = catalog({
      '%lld kites': { localizations: { pl: KITES } },
      tap: { localizations: { en: TAP, pl: unit('Stuknij') } },
    })
    const written = host().write(source, undefined, ({ key }) => (key.endsWith('mac') ? ['Kliknij'] : undefined))!

    expect(host().translations(source)).toEqual([['%lld kites'], ['Stuknij'], ['Stuknij']])
    expect(JSON.parse(written).strings.tap.localizations.pl).toEqual(
      varied('device', { mac: 'Kliknij', other: 'Stuknij' }),
    )
  })

  it('marks a flagged text for review, and reads that mark whoever set it', () => {
    const flagging = host()
    const written = flagging.write(catalog({ Open: {} }), undefined, () => ({ forms: ['Otwórz'], draft: true }))!

    expect(written).toBe(catalog({ Open: { localizations: { pl: unit('Otwórz', 'needs_review') } } }))
    expect(flagging.read(written).units[0]!.translation!.draft).toBe('review')
    expect(host().read(written).units[0]!.translation!.draft).toBe('review')
  })
})
