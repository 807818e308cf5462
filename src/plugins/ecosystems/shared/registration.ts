// Finds the place in a project's code or settings where a new locale has to be named.
import { mentionsLocale, type NewLocale, type ProjectFiles } from '../../../runtime/contracts/index.js'
import { isProjectsOwn } from '../../formats/paths.js'

/** A setting that limits a program to the locales that it names. */
export interface LocaleSetting {
  /** Matches the paths of the files that may have it. */
  files: RegExp
  /** Matches the text of one that has. */
  holds: RegExp
}

/** Where a JavaScript project sets up its library. */
export const SET_UP_SCRIPTS = /(i18n|intl|locale|lang|config|main|app)[^/]*(\/\w+)?\.[cm]?[jt]sx?$/i

/** The file that has the setting, unless that names the locale already. */
export function fileLacking(added: NewLocale, project: ProjectFiles, setting: LocaleSetting): string | undefined {
  const having = project.paths.filter(
    (path) => setting.files.test(path) && isProjectsOwn(path) && setting.holds.test(project.textOf(path)),
  )
  const isNamed = having.some((path) => mentionsLocale(project.textOf(path), added.locale))

  // In a repository of several apps, the one with the translations is meant.
  const nearness = (path: string): number => [...path].findIndex((character, at) => character !== added.output[at])
  return isNamed ? undefined : having.sort((a, b) => nearness(b) - nearness(a))[0]
}
