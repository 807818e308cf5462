// Consumers that need a process of their own. Each script beside this file reads a batch of lookups, and prints what is shown.
import { fileURLToPath } from 'node:url'
import { execa } from 'execa'
import { type Consumer, categoryOf, type Lookup, type Shown } from './lookup.js'

const script = (name: string) => fileURLToPath(new URL(name, import.meta.url))

function program(command: string, ...args: string[]): Consumer {
  return async (lookups) => JSON.parse((await execa(command, args, { input: JSON.stringify(lookups) })).stdout)
}

export const vueI18n = program(process.execPath, script('show-vue.mjs'))
export const symfony = program('php', script('show.php'), 'symfony')
export const laravel = program('php', script('show.php'), 'laravel')

/** Knows only `zero`, `one` and `other`, whatever the locale. */
export const stockRails = program('ruby', script('show.rb'))

/** With CLDR's plural rules, which the rails-i18n gem brings. Debian's build of the gem lacks them. */
export const railsWithRules: Consumer = (lookups) =>
  stockRails(lookups.map((lookup) => ({ ...lookup, category: categoryOf(lookup) })))

/** How a message is filled in once gettext has found it. */
export type Formatting = 'plain' | 'c' | 'python' | 'python-brace' | 'rst'

/** Reads compiled catalogs. The system's own Python is the one that has the system's docutils. */
export const compiledGettext = (formatting: Formatting) => program('/usr/bin/python3', script('show.py'), formatting)

/** Java has no JSON, so a line is a list of URL-encoded fields. */
export async function java(formatter: 'MessageFormat' | 'Formatter', lookups: (Lookup & { pattern?: string })[]) {
  const lines = lookups.map(({ file, locale, key, pattern, values }) => {
    const typed = Object.values(values).map((value) => `${typeof value}:${value}`)
    return [locale, ...(pattern === undefined ? [file, key] : ['', pattern]), ...typed]
      .map(encodeURIComponent)
      .join(' ')
  })
  const quickStart = ['-XX:TieredStopAtLevel=1', '-XX:+UseSerialGC']
  const { stdout } = await execa('java', [...quickStart, script('Show.java'), formatter], {
    input: lines.join('\n'),
    lines: true,
  })

  return stdout.map((line): Shown => {
    const [field = '', value = ''] = line.split(' ')
    return { [field]: decodeURIComponent(value.replaceAll('+', ' ')) }
  })
}

export const messageFormat: Consumer = (lookups) => java('MessageFormat', lookups)
export const javaFormatter: Consumer = (lookups) => java('Formatter', lookups)
