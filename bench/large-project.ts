import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'

export const LOCALES = 'de fr pl ja ar es it pt nl sv da fi cs ru uk tr ko zh he hu'.split(' ')

/** For `node --import`: prints the peak memory in kilobytes as the last line of stderr. */
export const REPORT_MEMORY = 'data:text/javascript,process.on("exit",()=>console.error(process.resourceUsage().maxRSS))'

/** Writes an L10N.md and the catalogs `en/part0.pot` and so on, with no two messages alike. */
export function writeLargeProject(root: string, size: Record<'files' | 'messages' | 'locales', number>): void {
  const targets = LOCALES.slice(0, size.locales)
  mkdirSync(join(root, 'en'), { recursive: true })
  writeFileSync(
    join(root, 'L10N.md'),
    `---\nsource_language: en\nmodel: openai/sim\ntargets: [${targets}]\nsources: { "en/*.pot": "{locale}/" }\n---\n`,
  )

  for (let file = 0; file < size.files; file++) {
    const entry = (index: number) =>
      `#: views/page${file}.py:${index}\n#, python-format\nmsgid "Please check item ${file}.${index} for %(name)s first"\nmsgstr ""\n`
    const entries = Array.from({ length: size.messages }, (_, index) => entry(index))
    writeFileSync(join(root, `en/part${file}.pot`), entries.join('\n'))
  }
}

/** Writes an L10N.md and `en/page.md`, which has headings, list items and paragraphs with and without markup. */
export function writeLongPage(root: string, passages: number): void {
  const kinds = [
    (index: number) => `## Section ${index} of the manual`,
    (index: number) => `Please check item ${index} before you go on, and then save it under a name of your own.`,
    (index: number) => `Run \`check ${index}\` to see **what has changed**, as [the guide](guide.md) explains.`,
    (index: number) => `- Open folder ${index} and read its notes`,
    (index: number) => `Nothing else is needed for step ${index}. The rest happens by itself.`,
  ]

  mkdirSync(join(root, 'en'), { recursive: true })
  writeFileSync(
    join(root, 'L10N.md'),
    '---\nsource_language: en\nmodel: openai/sim\ntargets: [de]\nsources: { "en/*.md": "{locale}/" }\n---\n',
  )
  writeFileSync(
    join(root, 'en/page.md'),
    Array.from({ length: passages }, (_, index) => `${kinds[index % kinds.length]?.(index)}\n`).join('\n'),
  )
}
