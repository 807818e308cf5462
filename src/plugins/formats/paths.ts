// What the names in a path say, for the formats that propose rules from paths alone.
export { isKnownLocale, isUsualLocale } from '../../runtime/contracts/index.js'

const NOT_THE_PROJECTS =
  /(^|\/)(node_modules|vendor|third[-_]?party|Pods|Carthage|dist|build|target|(__)?(fixtures|tests?)(__)?|testdata|androidTest)\//
/** Languages whose codes are also common words in paths, as in `docs/ml` and `db_it`. */
const EVERYDAY_NAME = /^(as|cs|hr|id|io|it|ml|my|no|os|ps|rm|sh|so|to|ts)$/i

/** Whether a path is neither a dependency, a build's output nor a test's data. */
export function isProjectsOwn(path: string): boolean {
  return !NOT_THE_PROJECTS.test(path)
}

export function isEverydayName(name: string): boolean {
  return EVERYDAY_NAME.test(name)
}

export function escapeGlob(path: string): string {
  return path.replace(/[*?[\]{}()!]/g, '\\$&')
}

/**
 * The folder that is translated as a whole: what is left of a source's path without the end that it shares with its
 * translation's. It is empty or ends in a slash. Undefined if the two files have different names.
 */
export function translatedFolder(sourcePath: string, targetPath: string): string | undefined {
  const [source, target] = [sourcePath.split('/'), targetPath.split('/')]
  if (source.at(-1) !== target.at(-1)) return undefined

  while (source.length > 0 && source.at(-1) === target.at(-1)) {
    source.pop()
    target.pop()
  }
  return source.map((name) => `${name}/`).join('')
}
