// The project that the files under fixtures/ were exported from.
import { catalog } from '../../../support/catalogs.js'
import { l10n } from '../../../support/project.js'

/** Each is a source, and its own translation too. */
export const AWKWARD = [
  ...['=SUM(A1:A2)', '+ Add', '- none -', '@name', '007', '1/2', 'TRUE', 'WAHR', '50%', '5 €', '(5)', '1e5', '1.000'],
  ...['Mai 5', '3 PM', '12:30', '#N/A', "'tis", "'=1", "''", ' 5', ' padded ', 'two\nlines\n', 'dos\r\nlines', 'a\tb'],
  ...['say "hi"; go, now', '日本語 😀'],
]

const awkward = JSON.stringify(Object.fromEntries(AWKWARD.map((text, index) => [`k${index}`, text])), null, 2)
const files = { id: '%d file', plural: '%d files', comments: ['#, c-format'] }
const saved = { id: 'Saved <b>%s</b> & closed', context: 'toast', comments: ['#. Shown briefly', '#, c-format'] }
const POLISH_RULE = 'nplurals=3; plural=(n==1 ? 0 : n%10>=2 && n%10<=4 && (n%100<10 || n%100>=20) ? 1 : 2);'

export const AWKWARD_PROJECT = {
  'L10N.md': l10n({ source_language: 'en', model: 'openai/sim', targets: ['pl'], sources: { 'en/*': '{locale}/' } }),
  'en/values.json': awkward,
  'pl/values.json': awkward,
  'en/app.json': JSON.stringify({ total: 'Total', cats: '{n, plural, one {# cat} other {# cats}}' }),
  'en/app.po': catalog([files, saved]),
  'pl/app.po': catalog([{ ...files, text: ['', '', ''] }, saved], { 'Plural-Forms': POLISH_RULE }),
  'en/guide.md': 'Read **the** [guide](https://example.com/a?b&c) on `a_b`.\n',
  'pl/guide.md': 'Czytaj **ten** [opis](https://example.com/a?b&c) o `a_b`.\n',
}

/** What the translator has made of it, by the source text of the unit's last form. */
export const POLISH = {
  '%d files': ['%d plik', '%d pliki', '%d plików'],
  'Saved <b>%s</b> & closed': ['Zapisano <b>%s</b> & zamknięto'],
  Total: ['=Razem'],
  '{n, plural, one {# cat} other {# cats}}': ['{n, plural, one {# kot} few {# koty} many {# kotów} other {# kota}}'],
  'Read **the** [guide](https://example.com/a?b&c) on `a_b`.': [
    'O `a_b` mówi **ten** [poradnik](https://example.com/a?b&c).',
  ],
}
