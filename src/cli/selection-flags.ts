import { resolve } from 'node:path'
import { Args, Flags } from '@oclif/core'
import { projectPath } from '../runtime/core/files/inside.js'
import type { Workspace } from '../runtime/core/workspace.js'

export const pathArgs = {
  path: Args.string({ description: 'Sources, outputs or folders; all of them by default', ignoreStdin: true }),
}

export const selectionFlags = {
  locale: Flags.string({
    char: 'l',
    description: 'Only these locales',
    multiple: true,
    multipleNonGreedy: true,
    delimiter: ',',
  }),
  model: Flags.string({ char: 'm', description: 'Use this model instead of the configured ones' }),
}

export function selectionOf(
  { root, cwd }: Workspace,
  paths: unknown[],
  flags: { locale?: string[]; model?: string },
): { paths: string[]; locales: string[]; model?: string } {
  return {
    paths: paths.map((path) => projectPath(root, resolve(cwd, String(path)))),
    locales: flags.locale ?? [],
    model: flags.model,
  }
}
