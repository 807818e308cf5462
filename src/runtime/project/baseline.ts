// The findings that a project has chosen to live with. One sorted line for each, so that branches merge.
import { rmSync } from 'node:fs'
import { readIfPresent, writeAtomically } from '../core/files/atomic.js'
import { resolveInside } from '../core/files/inside.js'
import type { Finding } from './planning/findings.js'

export const BASELINE_FILE = '.dragoman/baseline'

const HEADER = '# Findings that `dragoman check` passes over. `dragoman check --baseline` writes this file.'
const LINE = /^[^\t]+\t[^\t]+\t[^\t]+\t\w+$/

/** A file and a locale that have been checked. */
interface Scope {
  output: string
  locale: string
}

export function baselineLineOf({ file, locale, check, fingerprint }: Finding): string {
  return [file, locale, check, fingerprint].join('\t')
}

/** Any other line is passed over, so that after a merge conflict both sides count. */
export function readBaseline(root: string): Set<string> {
  const lines = String(readIfPresent(resolveInside(root, BASELINE_FILE)) ?? '').split(/\r?\n/)
  return new Set(lines.filter((line) => LINE.test(line)))
}

/** Replaces the lines of the files that were `checked`, or all of them if that is undefined. */
export function writeBaseline(root: string, findings: readonly Finding[], checked: readonly Scope[] | undefined): void {
  const path = resolveInside(root, BASELINE_FILE)
  const replaced = new Set(checked?.map(({ output, locale }) => `${output}\t${locale}`))
  const kept = checked ? [...readBaseline(root)].filter((line) => !replaced.has(line.split('\t', 2).join('\t'))) : []
  const lines = [...new Set([...kept, ...findings.map(baselineLineOf)])].sort()

  if (lines.length > 0) writeAtomically(path, `${[HEADER, ...lines].join('\n')}\n`)
  else rmSync(path, { force: true })
}
