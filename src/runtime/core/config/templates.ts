import { posix } from 'node:path'
import escapeStringRegexp from 'escape-string-regexp'
import picomatch from 'picomatch'

const VARIABLE = /\{([^{}]*)\}/g
const LOCALE_VARIABLE = /\{(?:locale|lang)\}/g
const KNOWN_VARIABLES = ['locale', 'lang', 'relpath', 'dir', 'basename', 'ext']
const NAMES_THE_FILE = /\{(relpath|basename|ext)\}[^/]*$/

export function unknownVariable(template: string): string | undefined {
  return [...template.matchAll(VARIABLE)].find(([, name = '']) => !KNOWN_VARIABLES.includes(name))?.[0]
}

export function withLocale(template: string, locale: string): string {
  return template.replace(LOCALE_VARIABLE, () => locale)
}

export function hasLocale(template: string): boolean {
  return withLocale(template, '') !== template
}

/** A template that names a folder receives the source's relative path. */
export function completeTemplate(template: string, isFileExtension: (extension: string) => boolean): string {
  const namesFile =
    !template.endsWith('/') && (NAMES_THE_FILE.test(template) || isFileExtension(posix.extname(template).toLowerCase()))
  return namesFile ? template : posix.join(template, '{relpath}')
}

/** The folder that a glob's matches all lie in. */
export function fixedPrefix(glob: string): string {
  const { base, isGlob } = picomatch.scan(glob, { unescape: true })
  return (isGlob ? base : posix.dirname(base)).replace(/^\.$/, '')
}

export function fillTemplate(template: string, relpath: string, locale: string): string {
  const { dir, name, ext } = posix.parse(relpath)
  const values: Record<string, string> = {
    locale,
    lang: locale,
    relpath,
    dir: dir || '.',
    basename: name,
    ext: ext.slice(1),
  }

  return posix.normalize(template.replace(VARIABLE, (whole, variable: string) => values[variable] ?? whole))
}

/** Matches whatever the template could give for these locales, also for a source that has since been deleted. */
export function outputPattern(template: string, locales: readonly string[]): RegExp {
  return patternOf(template, `(?:${locales.map(escapeStringRegexp).join('|')})`)
}

/** Returns a function that gives what stands for the locale in a path that the template could give. */
export function localeReader(template: string): (path: string) => string | undefined {
  const pattern = patternOf(template, '([^/.]+)')
  const start = posix.normalize(template).replace(/\{.*/, '')

  return (path) => (path.startsWith(start) ? pattern.exec(path)?.[1] : undefined)
}

function patternOf(template: string, anyLocale: string): RegExp {
  const patterns: Record<string, string> = {
    locale: anyLocale,
    lang: anyLocale,
    relpath: '.+',
    dir: '(?:.+/)?',
    basename: '[^/]+',
    ext: '[^/.]+',
  }
  // The folder may be empty, and its slash then goes with it.
  const parts = posix.normalize(template).replaceAll('{dir}/', '{dir}').split(VARIABLE)

  return new RegExp(`^${parts.map((part, index) => (index % 2 ? patterns[part] : escapeStringRegexp(part))).join('')}$`)
}
