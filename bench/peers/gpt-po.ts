import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { po } from 'gettext-parser'
import { accent } from '../../test/support/simulator.js'
import { lastUserText, type Tool } from './tool.js'
import { type Catalog, messagesOf, PLURAL_RULES } from './workload.js'

/** It has no concurrency of its own, so it gets what a shell can give: a process for each file. */
const PROCESSES_AT_ONCE = 16

const outputPath = (locale: string, catalog: string): string => join('po', `${locale}.${catalog}`)

/** It only fills in catalogs that exist. */
function emptyCatalog({ text }: Catalog, locale: string): Buffer {
  const { forms, rule } = PLURAL_RULES[locale]!
  const catalog = po.parse(text)

  catalog.headers.Language = locale
  catalog.headers['Plural-Forms'] = `nplurals=${forms}; plural=(${rule});`
  for (const message of messagesOf(catalog)) message.msgstr = Array(message.msgid_plural ? forms : 1).fill('')
  return po.compile(catalog)
}

export const gptPo: Tool = {
  name: 'gpt-po',
  version: '1.2.3',
  outputPath,

  prepare({ folder, workload, url, installed }) {
    const script = join(installed, 'lib/src/index.js')
    const processes: string[][] = []

    mkdirSync(join(folder, 'po'))
    // Otherwise the processes race to create it.
    writeFileSync(join(folder, 'dictionary.json'), '{}')

    for (const catalog of workload.catalogs) {
      for (const locale of workload.locales) {
        writeFileSync(join(folder, outputPath(locale, catalog.name)), emptyCatalog(catalog, locale))
        processes.push([script, '--po', outputPath(locale, catalog.name)])
      }
    }

    const env = { OPENAI_API_HOST: new URL(url).origin }
    return { processes, atOnce: PROCESSES_AT_ONCE, idleProcess: [script, '--dir', 'po'], env }
  },

  respond(body) {
    const items = lastUserText(body).matchAll(/<translate index="(\d+)"[^>]*>(.*?)<\/translate>/gs)
    return Array.from(items, ([, index, text]) => `<translated index="${index}">${accent(text!)}</translated>`).join(
      '\n',
    )
  },
}
