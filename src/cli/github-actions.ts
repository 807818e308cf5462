// What `check` adds on GitHub Actions: annotations on the lines concerned, and a job summary.
import { appendFileSync } from 'node:fs'
import { join } from 'node:path'
import { projectPath } from '../runtime/core/files/inside.js'
import { foldersUpward, isInGit } from '../runtime/core/files/listing.js'
import type { Workspace } from '../runtime/core/workspace.js'
import type { Survey } from '../runtime/project/survey.js'
import { coverageTable, listOf, problemItem } from '../runtime/publishing/markdown.js'
import { counted, printable } from './terminal.js'

/** A step's summary may hold 1 MiB. */
const SUMMARY_CHARACTERS = 200_000

/** Workflow commands, one a line, with paths from the top of the repository. */
export function annotationsOf({ root }: Workspace, problems: Survey['problems']): string[] {
  const top = isInGit(root) ? (foldersUpward(root).at(-1) as string) : root

  return problems.map(({ file, line, code, message, hint, severity = 'error' }) => {
    const properties = Object.entries({ file: file && projectPath(top, join(root, file)), line, title: code })
      .filter(([, value]) => value)
      .map(([name, value]) => `${name}=${encode(String(value), /[%\r\n:,]/g)}`)

    return `::${severity} ${properties.join(',')}::${encode(hint ? `${message}\n${hint}` : message, /[%\r\n]/g)}`
  })
}

export function writeJobSummary({ env, reporter }: Workspace, { coverage, problems }: Survey): void {
  if (!env.GITHUB_STEP_SUMMARY) return

  const sections = [
    `### Translations: ${problems.length > 0 ? counted(problems.length, 'problem') : 'no problems'}`,
    coverageTable(coverage),
    listOf(problems.map(problemItem), SUMMARY_CHARACTERS),
  ]
  try {
    appendFileSync(env.GITHUB_STEP_SUMMARY, `${sections.filter(Boolean).join('\n\n')}\n\n`)
  } catch (error) {
    // The verdict matters more than its summary.
    reporter.warn(`The job summary cannot be written: ${(error as Error).message}`)
  }
}

function encode(text: string, special: RegExp): string {
  return printable(text).replace(special, encodeURIComponent)
}
