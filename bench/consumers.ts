// Compares `check` with the libraries that show real projects' translations, and exits 1 where they disagree.
// Usage: npm run build && npx tsx bench/consumers.ts PROJECTS CORPUS [NAME-PATTERN]
import { existsSync, mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join, relative, resolve } from 'node:path'
import { execa } from 'execa'
import { JUDGES } from '../test/judges/judges.js'
import { compare, errorsOf, verdictsOf } from '../test/judges/verdicts.js'
import { type Catalogs, CORPUS, PROJECTS } from './consumers/catalogs.js'
import { tagOf, unpack } from './consumers/unpack.js'

const CLI = resolve(process.env.DRAGOMAN ?? 'bin/run.js')

const [projects, corpus, pattern = ''] = process.argv.slice(2)
if (!projects || !corpus) throw new Error('Name the folder of the archives, and that of the loose files.')

async function survey(root: string, catalogs: Catalogs) {
  const { stdout } = await execa(process.execPath, [CLI, 'check', '--allow-missing', '--json'], {
    cwd: root,
    reject: false,
  })
  const checked = JSON.parse(stdout)
  if (checked.error) throw new Error(`${catalogs.name}: ${checked.error.message}`)

  const files: { source: string; output: string; locale: string; translated: number }[] = checked.files
  const translations = files
    .map(({ source, output, locale }) => ({
      source: join(root, source),
      file: join(root, output),
      locale: tagOf(locale).replace(/@.*/, ''),
    }))
    .filter(({ file }) => existsSync(file))
  const verdicts = catalogs.judge ? await verdictsOf(JUDGES[catalogs.judge], translations) : []

  return {
    units: files.reduce((sum, { translated }) => sum + translated, 0),
    ...compare(verdicts, errorsOf(checked, root)),
  }
}

const rows = [
  ['Project', 'Judge', 'Translated', 'Judged', 'Refused', 'Missed', 'False errors', 'Other errors', 'Not run'],
]
const details: string[] = []

for (const catalogs of [...PROJECTS, ...CORPUS].filter(({ name }) => new RegExp(pattern).test(name))) {
  const root = mkdtempSync(join(tmpdir(), 'dragoman-consumers-'))

  try {
    await unpack(catalogs, { projects, corpus }, root)

    const { units, judged, refused, missed, falseErrors, otherErrors } = await survey(root, catalogs)
    const counts = [judged, refused, missed, falseErrors, otherErrors].map(({ length }) => String(length))
    rows.push([catalogs.name, catalogs.judge ?? '', String(units), ...counts, catalogs.notRun ?? ''])

    const tell = (kind: string, { file, line }: { file: string; line?: number }, ...more: unknown[]) =>
      details.push(`${kind}: ${catalogs.name} ${relative(root, file)}:${line} ${JSON.stringify(more)}`)
    for (const found of missed) tell('missed', found, found.refusal, found.source, found.text)
    for (const found of falseErrors) tell('false error', found, found.error, found.source, found.text)
    for (const found of otherErrors) tell('other error', found, found.message)

    if (missed.length + falseErrors.length > 0) process.exitCode = 1
  } finally {
    rmSync(root, { recursive: true })
  }
}

rows.splice(
  1,
  0,
  rows[0]!.map(() => '---'),
)
console.log([...details, '', ...rows.map((cells) => `| ${cells.join(' | ')} |`)].join('\n'))
