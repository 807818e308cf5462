import { delimiter, resolve } from 'node:path'
import type { Environment } from '../../contracts/index.js'

/**
 * Whether a command ended because its program does not exist. On Windows, execa hands an unknown name to cmd.exe,
 * which starts and exits with 1, as a program that fails does.
 */
export async function wasMissing(
  program: string,
  { code, exitCode }: { code?: string; exitCode?: number },
  { cwd, env }: { cwd: string; env: Environment },
): Promise<boolean> {
  if (process.platform !== 'win32' || exitCode !== 1) return code === 'ENOENT'

  const { default: which } = await import('which')
  const variable = (name: string): string | undefined =>
    Object.entries(env).find(([key]) => key.toUpperCase() === name)?.[1]

  const command = /[\\/]/.test(program) ? resolve(cwd, program) : program
  const path = [cwd, variable('PATH') ?? ''].join(delimiter)
  return (await which(command, { path, pathExt: variable('PATHEXT'), nothrow: true })) === null
}
