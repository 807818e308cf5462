// The catalogs to translate, and the judge of what a tool makes of them.
import { readdirSync, readFileSync } from 'node:fs'
import { devNull } from 'node:os'
import { join } from 'node:path'
import { execa } from 'execa'
import { type GetTextTranslation, type GetTextTranslations, po } from 'gettext-parser'
import { accent, inLatinLetters, seededRandom } from '../../test/support/simulator.js'

export interface Catalog {
  name: string
  text: string
}

export interface Workload {
  /** Largest first. */
  catalogs: Catalog[]
  locales: string[]
}

export const PLURAL_RULES: Record<string, { forms: number; rule: string }> = {
  de: { forms: 2, rule: 'n != 1' },
  pl: { forms: 3, rule: 'n == 1 ? 0 : n % 10 >= 2 && n % 10 <= 4 && (n % 100 < 12 || n % 100 > 14) ? 1 : 2' },
  ja: { forms: 1, rule: '0' },
  ar: { forms: 6, rule: 'n < 3 ? n : n % 100 >= 3 && n % 100 <= 10 ? 3 : n % 100 >= 11 ? 4 : 5' },
}

export function messagesOf({ translations }: GetTextTranslations): GetTextTranslation[] {
  return Object.values(translations)
    .flatMap((context) => Object.values(context))
    .filter(({ msgid }) => msgid !== '')
}

const MESSAGES_PER_CATALOG = [340, 180, 90, 80, 70, 40, 20, 16, 12, 8, 6, 4, 2]
const WORDS = `account address archive cannot change choose comment date delete draft email enter field file filter
  folder group history image invalid language link list member message must name number only order page password
  permission please record report required save search select session settings the this time upload valid your`.split(
  /\s+/,
)

/** Mostly labels, some sentences, a few paragraphs, and a plural now and then. */
function generateCatalogs(): Catalog[] {
  const random = seededRandom(1)
  const word = (): string => WORDS[Math.floor(random() * WORDS.length)]!
  const used = new Set<string>()

  function entry(line: number): string {
    const length = 1 + Math.floor(-Math.log(1 - random()) * (random() < 0.1 ? 14 : 3))
    const phrase = Array.from({ length }, word).join(' ')
    if (used.has(phrase)) return entry(line)
    used.add(phrase)

    const kind = random()
    const place = `#: views.py:${line}\n`
    const format = `${place}#, python-format\n`
    if (kind < 0.06) {
      const forms = `msgid "%(count)d ${phrase}"\nmsgid_plural "%(count)d ${phrase}s"`
      return `${format}${forms}\nmsgstr[0] ""\nmsgstr[1] ""\n`
    }
    return kind < 0.2 ? `${format}msgid "${phrase} %(name)s"\nmsgstr ""\n` : `${place}msgid "${phrase}"\nmsgstr ""\n`
  }

  const fields = ['Language: en', 'MIME-Version: 1.0', 'Content-Type: text/plain; charset=UTF-8']
  const header = `msgid ""\nmsgstr ""\n${fields.map((field) => `"${field}\\n"\n`).join('')}`

  return MESSAGES_PER_CATALOG.map((count, index) => ({
    name: `app${index + 1}.po`,
    text: [header, ...Array.from({ length: count }, (_, line) => entry(line + 1))].join('\n'),
  }))
}

function readCatalogs(folder: string): Catalog[] {
  const names = readdirSync(folder).filter((name) => /\.pot?$/.test(name))
  if (names.length === 0) throw new Error(`${folder} holds no .po or .pot files`)

  return names.map((name) => ({ name: name.replace(/\.pot$/, '.po'), text: readFileSync(join(folder, name), 'utf8') }))
}

export function loadWorkload(folder: string | undefined): Workload {
  const catalogs = folder ? readCatalogs(folder) : generateCatalogs()
  return { catalogs: catalogs.sort((a, b) => b.text.length - a.text.length), locales: Object.keys(PLURAL_RULES) }
}

export interface Score {
  messages: number
  /** Every form is the simulator's translation of that very message. */
  translated: number
  files: number
  /** With a translation, and accepted by `msgfmt -c`. */
  valid: number
}

const lettersOf = (text: string): string =>
  inLatinLetters(text)
    .normalize('NFD')
    .replace(/[^a-z]/gi, '')

/** Tools mask and restore syntax in ways of their own, so only the letters are compared. */
function isTranslationOf({ msgid, msgid_plural }: GetTextTranslation, form: string): boolean {
  return [msgid, msgid_plural ?? msgid].some(
    (source) => form !== '' && lettersOf(form) === lettersOf(source) && (form !== source || accent(source) === source),
  )
}

function readOutput(path: string): GetTextTranslations['translations'] {
  try {
    return po.parse(readFileSync(path, 'utf8')).translations
  } catch {
    // Missing or broken, it holds no translations.
    return {}
  }
}

export async function judge(workload: Workload, pathOf: (locale: string, catalog: string) => string): Promise<Score> {
  const score = { messages: 0, translated: 0, files: 0, valid: 0 }

  for (const catalog of workload.catalogs) {
    const messages = messagesOf(po.parse(catalog.text))

    for (const locale of workload.locales) {
      const path = pathOf(locale, catalog.name)
      const written = readOutput(path)
      const translated = messages.filter((message) => {
        const forms = written[message.msgctxt ?? '']?.[message.msgid]?.msgstr ?? []
        return forms.length > 0 && forms.every((form) => isTranslationOf(message, form))
      })

      score.files++
      score.messages += messages.length
      score.translated += translated.length
      if (translated.length > 0 && !(await execa('msgfmt', ['-c', '-o', devNull, path], { reject: false })).failed) {
        score.valid++
      }
    }
  }
  return score
}
