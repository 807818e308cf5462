import { existsSync, readdirSync } from 'node:fs'
import { join, posix, sep } from 'node:path'
import { localeKey } from '../../contracts/index.js'
import { groupBy } from '../../core/collections.js'
import { digest } from '../../core/digest.js'
import { formerTarget, LOCKS_FOLDER, type LoneTarget, type Neighbours, type Target } from './target.js'

/** Tells each target about the others of its locale. `listLocks` is called only if strays are asked for. */
export function withNeighbours(targets: readonly LoneTarget[], listLocks: () => readonly string[]): Target[] {
  let locks: Map<string, string[]> | undefined
  const locksOf = (locale: string): string[] => {
    locks ??= groupBy(listLocks(), (lock) => localeKey(posix.basename(lock)))
    return locks.get(`${localeKey(locale)}.lock`) ?? []
  }

  const byLocale = groupBy(targets, ({ locale }) => localeKey(locale))
  const neighbours = new Map([...byLocale].map(([locale, own]) => [locale, neighboursOf(own, locksOf)]))

  // A spread would give each copy a shape of its own in V8, which slows every use of a target down.
  return targets.map((target) =>
    Object.assign({}, target, { neighbours: neighbours.get(localeKey(target.locale)) as Neighbours }),
  )
}

function neighboursOf(targets: readonly LoneTarget[], locksOf: (locale: string) => string[]): Neighbours {
  const outputs = new Map(targets.map(({ source, output }) => [source, output]))
  const inUse = new Set(targets.map(({ lock }) => lock))
  let strays: string[] | undefined

  const neighbours: Neighbours = {
    strayLocks() {
      strays ??= locksOf(targets[0]?.locale ?? '').filter((lock) => !inUse.has(lock))
      return strays
    },
    identity: digest(JSON.stringify([...outputs])),
    isAlone: targets.length === 1,
    outputOf: (source) => outputs.get(source),
    leftBehind: () => leftBehind(targets, neighbours.strayLocks()).map((target) => ({ ...target, neighbours })),
  }
  return neighbours
}

function leftBehind(targets: readonly LoneTarget[], locks: readonly string[]): LoneTarget[] {
  const oneOfEachRule = [...new Map(targets.flatMap((own) => (own.outputFor ? [[own.outputFor, own]] : []))).values()]

  return locks.flatMap((lock) => {
    const source = posix.dirname(lock).slice(LOCKS_FOLDER.length + 1)
    const former = oneOfEachRule.flatMap((target) => formerTarget(target, source, posix.basename(lock, '.lock')) ?? [])

    // With its source gone, an output is read as its own.
    return former.map((target) => ({ ...target, source: target.output }))
  })
}

/** Relative to the project. It may hold folders too. */
export function filesBelow(root: string, folder: string): string[] {
  const located = join(root, folder)
  const paths = existsSync(located) ? readdirSync(located, { recursive: true, encoding: 'utf8' }) : []

  return paths.map((path) => `${folder}/${path.replaceAll(sep, '/')}`)
}
