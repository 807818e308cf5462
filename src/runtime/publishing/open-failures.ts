// Runs for other locales or files share one pull request. A failure stays in it until a run has tried that work again.
import * as z from 'zod'
import { localeKey } from '../contracts/index.js'
import { addTo } from '../core/collections.js'
import { problemSchema } from '../core/problems.js'
import type { Summary } from '../core/run/run.js'
import type { Target } from '../project/targets/target.js'

/** A problem in a source does not say which locales it holds up, so they are kept beside it. */
export const failureSchema = problemSchema.extend({ locales: z.array(z.string()) })

export type OpenFailure = z.output<typeof failureSchema>

/** `selected` are the targets that the run was for. */
export function failuresOf({ problems, files }: Summary, selected: readonly Target[]): OpenFailure[] {
  if (problems.length === 0) return []

  const failed = new Set(files.filter(({ outcome }) => outcome === 'failed' || outcome === 'partial').map(keyOf))
  const unfinished = localesByFile(selected.filter((target) => failed.has(keyOf(target))))
  const all = localesByFile(selected)

  return problems.map(({ file = '', ...problem }) => ({
    ...problem,
    file: file || undefined,
    locales: unfinished.get(file) ?? all.get(file) ?? [],
  }))
}

/** Leaves out what this run has tried again, and what is no longer part of the project. */
export function stillOpen(
  failures: readonly OpenFailure[],
  { summary, targets, selected }: { summary: Summary; targets: readonly Target[]; selected: readonly Target[] },
): OpenFailure[] {
  if (failures.length === 0) return []

  const unreached = new Set(summary.files.filter(({ outcome }) => outcome === 'pending').map(keyOf))
  // A run that only pushes, or that failed before it had a plan, has looked at nothing.
  const tried = new Set(summary.coverage.length > 0 ? selected.filter((target) => !unreached.has(keyOf(target))) : [])
  const untried = localesByFile(targets.filter((target) => !tried.has(target)))

  return failures
    .map((failure) => {
      const locales = failure.locales.filter((locale) => untried.get(failure.file ?? '')?.includes(locale))
      return { ...failure, locales }
    })
    .filter(({ locales }) => locales.length > 0)
}

function keyOf({ output, locale }: Pick<Target, 'output' | 'locale'>): string {
  return JSON.stringify([output, locale])
}

/** By every file that a target's problem can name. A command that cannot start names the document that declares it. */
function localesByFile(targets: readonly Target[]): Map<string, string[]> {
  const locales = new Map<string, string[]>()

  for (const { source, output, lock, recording, policy, locale } of targets) {
    const files = new Set([source, output, lock, recording, policy.validation?.file])
    for (const file of files) if (file) addTo(locales, file, localeKey(locale))
  }
  return new Map([...locales].map(([file, own]) => [file, [...new Set(own)]]))
}
