import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { stringify } from 'yaml'
import type { Tool } from './tool.js'

const CLI = fileURLToPath(new URL('../../bin/run.js', import.meta.url))

/** It is never told the provider's limits. */
function variant(name: string, { settings = {}, processPerLocale = false } = {}): Tool {
  return {
    name,
    prepare({ folder, workload: { locales } }) {
      const config = {
        source_language: 'en',
        model: 'openai/sim',
        sources: { 'locale/en/*.po': 'locale/{locale}/{basename}.po' },
        targets: locales,
        ...settings,
      }
      writeFileSync(join(folder, 'L10N.md'), `---\n${stringify(config)}---\n`)

      const command = [CLI, 'translate']
      const processes = processPerLocale ? locales.map((locale) => [...command, '--locale', locale]) : [command]
      return { processes, idleProcess: command }
    },
  }
}

export const dragoman = variant('dragoman')
export const dragomanLargeBatches = variant('dragoman-64', { settings: { batch: { strings: 64 } } })
export const dragomanPerLocale = variant('dragoman-per-locale', { processPerLocale: true })
