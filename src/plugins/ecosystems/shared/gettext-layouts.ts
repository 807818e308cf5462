// Where projects keep gettext's templates and catalogs.
import { posix } from 'node:path'
import { type Layout, localeKey, type ProjectFiles } from '../../../runtime/contracts/index.js'
import { escapeGlob, isKnownLocale, isProjectsOwn, isUsualLocale } from '../../formats/paths.js'

/** Catalogs whose paths differ only in their locale. */
interface Family {
  /** With `{locale}`, and `*` for the name where a locale has a folder. */
  output: string
  /** The folders above the locale's. */
  home: string[]
  locales: Set<string>
  names: Set<string>
}

interface Template {
  path: string
  folder: string
  name: string
  /** Its folder holds no other. */
  isAlone: boolean
}

const IN_A_FOLDER = /^((?:.*?\/)??)([^/]+)((?:\/LC_MESSAGES)?)\/([^/]+)\.po$/

export function findCatalogLayouts(project: ProjectFiles): Layout[] {
  const paths = project.paths.filter(isProjectsOwn)
  const families = findFamilies(paths)
  const templates = findTemplates(paths)
  const used = new Set<Family>()

  const fromTemplates = templates.map((template): Layout => {
    const family = familyOf(template, families)
    if (family) used.add(family)

    const output = family?.output.replace('*', () => catalogName(template, family)) ?? usualOutput(template)
    // One rule serves a folder of templates, unless each has catalogs of its own.
    const source = output.includes('{basename}')
      ? posix.join(escapeGlob(template.folder), '*.pot')
      : escapeGlob(template.path)
    return { source, output, locales: [...(family?.locales ?? [])] }
  })

  const fromCatalogs = families
    .filter((family) => !used.has(family))
    .map((family) => layoutWithoutTemplate(family, project.sourceLocale))
  return [...new Map(fromTemplates.map((layout) => [layout.source, layout])).values(), ...fromCatalogs]
}

function findFamilies(paths: readonly string[]): Family[] {
  const families = new Map<string, Family>()
  const add = (output: string, locale: string, name: string): void => {
    const home = output.slice(0, output.indexOf('{locale}')).split('/').slice(0, -1)
    const family = families.get(output) ?? { output, home, locales: new Set(), names: new Set() }
    family.locales.add(locale)
    family.names.add(name)
    families.set(output, family)
  }

  for (const path of paths.filter((candidate) => candidate.endsWith('.po'))) {
    const [, parent, folder = '', messages = '', name = ''] = IN_A_FOLDER.exec(path) ?? []
    const inName = splitName(posix.basename(path, '.po'))
    const before = path.slice(0, path.lastIndexOf('/') + 1) + inName?.prefix

    if (isKnownLocale(folder) && inName?.locale === folder)
      add(`${parent}{locale}${messages}/${inName.prefix}{locale}.po`, folder, inName.prefix.slice(0, -1))
    else if (isKnownLocale(folder)) add(`${parent}{locale}${messages}/*.po`, folder, name)
    else if (inName && !messages) add(`${before}{locale}.po`, inName.locale, inName.prefix.slice(0, -1))
  }
  return [...families.values()]
}

/** `de`, `app.sr@latin` and `my-theme-de_DE`. After a hyphen or an underscore, most words are no locale. */
function splitName(stem: string): { prefix: string; locale: string } | undefined {
  const splits = [...stem.matchAll(/(?<=^|[._-])/g)].map(({ index }) => ({
    prefix: stem.slice(0, index),
    locale: stem.slice(index),
  }))
  const isCertain = (locale: string): boolean => isUsualLocale(locale.replace(/_(in)?formal$|@\w+$/, ''))

  return (
    splits.find(({ locale }) => isCertain(locale)) ??
    splits.find(({ prefix, locale }) => !/[-_]$/.test(prefix) && isKnownLocale(locale))
  )
}

function findTemplates(paths: readonly string[]): Template[] {
  const templates = paths.filter((path) => path.endsWith('.pot')).map((path) => ({ path, folder: posix.dirname(path) }))
  const counts = new Map<string, number>()
  for (const { folder } of templates) counts.set(folder, (counts.get(folder) ?? 0) + 1)

  return templates.map(({ path, folder }) => ({
    path,
    folder,
    name: posix.basename(path, '.pot'),
    isAlone: counts.get(folder) === 1,
  }))
}

/** The steps up and down from one folder to another. */
function stepsBetween(from: readonly string[], to: readonly string[]): number {
  let shared = 0
  while (shared < from.length && from[shared] === to[shared]) shared++

  return from.length + to.length - 2 * shared
}

/** The nearest family that has the template's name, or that is named by locale and stands beside it alone. */
function familyOf({ path, name, isAlone }: Template, families: readonly Family[]): Family | undefined {
  const folders = path.split('/').slice(0, -1)
  const distance = ({ home }: Family): number => stepsBetween(folders, home)
  const fits = (family: Family): boolean =>
    family.names.has(name) ? distance(family) <= 3 : distance(family) === 0 && (isAlone || family.output.includes('*'))

  return families.filter(fits).sort((a, b) => distance(a) - distance(b))[0]
}

/** A lone template's catalogs need not share its name. */
function catalogName({ name, isAlone }: Template, { names }: Family): string {
  const [only] = names
  return only && only !== name && names.size === 1 && isAlone ? only : '{basename}'
}

function usualOutput({ folder, isAlone }: Template): string {
  const isGnuLayout = isAlone && posix.basename(folder) === 'po'
  return posix.join(folder, isGnuLayout ? '{locale}.po' : '{locale}/LC_MESSAGES/{basename}.po')
}

/** Tools that keep LC_MESSAGES folders update every catalog themselves. Elsewhere the source language's is the source. */
function layoutWithoutTemplate({ output, locales }: Family, sourceLocale: string): Layout {
  const own = [...locales].find((locale) => localeKey(locale) === localeKey(sourceLocale))
  if (own === undefined || output.includes('/LC_MESSAGES/')) return { output, locales: [...locales] }

  const source = output.replaceAll('{locale}', own).split('*').map(escapeGlob).join('*')
  return { source, output: output.replace('*', '{basename}'), locales: [...locales] }
}
