// Adds up the parts of a distributed run. These are pure functions of the stored runs.

import { localeKey } from '../contracts/index.js'
import { groupBy, sum } from '../core/collections.js'
import { listSome } from '../core/list-some.js'
import { resultOf } from '../core/run/result.js'
import type { Coverage, FileOutcome, Publication, Run, RunProgress, RunStatus, Summary } from '../core/run/run.js'
import { totalUsage } from '../core/run/usage.js'
import { distinct } from '../project/planning/plan.js'
import { isActive } from './chain.js'

/** A part's first run with its continuations. */
interface Chain {
  before: Coverage
  runs: Run[]
  last: Run
}

/** The first of these that any part has ended with stands for the whole. */
const ENDINGS: readonly RunStatus[] = ['cancelled', 'failed', 'unavailable', 'interrupted', 'stopped', 'superseded']

/** `whole` is the run as it was queued, and `stored` are all the runs of its parts. */
export function combineParts(whole: Run, stored: readonly Run[]): Run {
  const byId = new Map(stored.map((run) => [run.id, run]))
  const follow = (run: Run | undefined): Run[] => (run ? [run, ...follow(byId.get(run.nextId ?? ''))] : [])
  const chains = (whole.parts ?? []).map(({ id, before }) => {
    const runs = follow(byId.get(id))
    return { before, runs, last: runs.at(-1) as Run }
  })

  const ends = chains.map(({ last }) => last)
  const lastAt = Math.max(...[whole, ...stored].map((run) => Date.parse(run.finishedAt ?? run.createdAt)))
  const summary = { ...addUp(whole.summary as Summary, chains), durationMs: lastAt - Date.parse(whole.createdAt) }

  const worst = ENDINGS.flatMap((status) => ends.filter((run) => run.status === status))
  const [reason, ...otherReasons] = distinct(worst.flatMap((run) => run.reason ?? []))
  summary.problems.push(...otherReasons)

  const status = ends.some(isActive) ? 'running' : (worst[0]?.status ?? resultOf(summary).status)
  if (status !== 'running') return { ...whole, status, reason, summary }

  const waiting = ends.find((run) => run.waiting)?.waiting
  return { ...whole, status, reason, summary, waiting, progress: progressOf(summary.files, ends) }
}

/** `files` tell of the parts that have ended, and a running part tells of itself. */
function progressOf(files: readonly FileOutcome[], ends: readonly Run[]): RunProgress {
  const running = ends.flatMap(({ progress }) => progress ?? [])
  const countFiles = (...outcomes: FileOutcome['outcome'][]): number =>
    files.filter(({ outcome }) => outcomes.includes(outcome)).length

  const locales = [...groupBy(files, ({ locale }) => locale)].map(([locale, own]) => {
    const underWay = running.flatMap(({ locales }) => locales.filter((other) => other.locale === locale))
    return {
      locale,
      total: sum(own, ({ translated, pending }) => translated + pending),
      translated: sum([...own, ...underWay], ({ translated }) => translated),
      failed:
        sum(own, ({ outcome, pending }) => (outcome === 'pending' ? 0 : pending)) +
        sum(underWay, ({ failed }) => failed),
    }
  })
  const units = (field: keyof RunProgress['units']): number => sum(locales, (own) => own[field])

  return {
    units: { total: units('total'), translated: units('translated'), failed: units('failed') },
    locales,
    files: {
      total: files.length,
      saved: countFiles('written', 'recorded', 'partial') + sum(running, (own) => own.files.saved),
      failed: countFiles('failed') + sum(running, (own) => own.files.failed),
    },
  }
}

function addUp(queued: Summary, chains: readonly Chain[]): Summary {
  const all = [queued, ...chains.flatMap(({ runs }) => runs.flatMap(({ summary }) => summary ?? []))]
  // What a continuation has made good is no longer a problem.
  const latest = [queued, ...chains.flatMap(({ last }) => last.summary ?? [])]
  const units = (field: keyof Summary['units'], among = all): number => sum(among, (own) => own.units[field])

  return {
    ...queued,
    files: filesOf(queued.files, chains),
    coverage: queued.coverage.map((coverage) => coverageOf(coverage, chains)),
    units: {
      translated: units('translated'),
      reused: units('reused'),
      adopted: units('adopted'),
      failed: units('failed', latest),
      refreshable: queued.units.refreshable,
    },
    usage: totalUsage(all.map(({ usage }) => usage)),
    problems: distinct(latest.flatMap(({ problems }) => problems)),
    reviews: distinct(all.flatMap(({ reviews }) => reviews)),
    advice: [...new Set(all.flatMap(({ advice }) => advice)), ...adviceOnLeftOut(chains)],
    publication: publicationOf(all.flatMap(({ publication }) => publication ?? [])),
  }
}

function filesOf(queued: readonly FileOutcome[], chains: readonly Chain[]): FileOutcome[] {
  const keyOf = (output: string, locale: string): string => JSON.stringify([output, localeKey(locale)])
  const files = new Map(queued.map((file) => [keyOf(file.output, file.locale), file]))

  for (const chain of chains) {
    for (const file of chain.runs.flatMap(({ summary }) => summary?.files ?? []))
      files.set(keyOf(file.output, file.locale), file)

    for (const key of unreportedOf(chain).map((path) => keyOf(path, chain.before.locale))) {
      const file = files.get(key)
      // Unless the sources have changed, a worker that died has published it without saying so, or another run has.
      if (hasOtherSources(chain)) files.delete(key)
      else if (file)
        files.set(key, { ...file, outcome: 'written', translated: file.translated + file.pending, pending: 0 })
    }
  }
  return [...files.values()]
}

/** The outputs of a completed part that none of its runs claims to have finished. */
function unreportedOf({ runs, last }: Chain): string[] {
  if (last.status !== 'completed') return []

  const finished = runs
    .flatMap(({ summary }) => summary?.files ?? [])
    .filter(({ outcome }) => outcome === 'written' || outcome === 'recorded')
  const outputs = new Set(finished.map(({ output }) => output))
  return last.selection.paths.filter((path) => !outputs.has(path))
}

/** Whether the part found other units than were queued: the base has moved, or `extract` had read uncommitted files. */
function hasOtherSources({ before, last }: Chain): boolean {
  return sum(last.summary?.coverage ?? [], ({ units }) => units) !== before.units
}

function adviceOnLeftOut(chains: readonly Chain[]): string[] {
  const outputs = [...new Set(chains.filter(hasOtherSources).flatMap(unreportedOf))]
  if (outputs.length === 0) return []

  return [
    `Workers found other sources than were queued, and left out ${listSome(outputs)}. Run again at the base's latest commit.`,
  ]
}

function coverageOf(queued: Coverage, chains: readonly Chain[]): Coverage {
  const coverage = { ...queued }

  for (const { before, runs } of chains) {
    const after = runs.flatMap(({ summary }) => summary?.coverage ?? []).at(-1)
    if (!after || localeKey(before.locale) !== localeKey(queued.locale)) continue

    for (const field of ['units', 'translated', 'missing', 'stale', 'flagged', 'extra'] as const)
      coverage[field] += after[field] - before[field]
  }
  return coverage
}

function publicationOf(publications: readonly Publication[]): Publication | undefined {
  const [first] = publications
  const pullRequest = publications.findLast((own) => own.pullRequest)?.pullRequest

  return (
    first && {
      branch: first.branch,
      commits: sum(publications, ({ commits }) => commits),
      pushed: publications.some(({ pushed }) => pushed),
      pullRequest,
      compareUrl: pullRequest ? undefined : publications.find((own) => own.compareUrl)?.compareUrl,
    }
  )
}
