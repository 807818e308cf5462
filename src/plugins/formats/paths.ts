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
