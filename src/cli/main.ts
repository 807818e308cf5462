import { setFlagsFromString } from 'node:v8'
import { Config, flush, handle, run, settings } from '@oclif/core'
import { ExitCode, type Problem } from '../runtime/contracts/index.js'
import { packagePath } from '../runtime/core/package-path.js'
import { formatProblem } from './terminal.js'

const SHORT_RUN_MS = 1500

export async function main(args: string[]): Promise<void> {
  // V8 lets the heap grow to four times what is in use before it collects. That is quick, but too much for a long run.
  setTimeout(() => setFlagsFromString('--heap-growing-percent=30'), SHORT_RUN_MS).unref()
  settings.enableAutoTranspile = false
  const config = await Config.load(packagePath())

  try {
    await run(args, config)
    await flush()
  } catch (error) {
    if (!/^command .* not found\.?$/is.test((error as Error).message)) return handle(error as Error)

    const problem = await unknownCommand(config, args)
    if (args.includes('--json')) process.stdout.write(`${JSON.stringify({ error: problem }, null, 2)}\n`)
    else process.stderr.write(`${formatProblem(problem, 'error', process.stderr)}\n`)
    process.exitCode = ExitCode.usage
  }
}

async function unknownCommand({ commandIDs }: Config, [first = '', second = '']: string[]): Promise<Problem> {
  const { suggestionFor } = await import('../runtime/core/config/near-misses.js')
  const names = commandIDs.map((id) => id.replaceAll(':', ' '))
  const isTopic = names.some((name) => name.startsWith(`${first} `))

  const typed = isTopic ? `${first} ${second}` : first
  const suggestion =
    suggestionFor(`${first} ${second}`, names) ??
    suggestionFor(typed, isTopic ? names : names.map((name) => name.split(' ')[0] ?? ''))
  const list = `\`dragoman ${isTopic ? `${first} ` : ''}--help\` lists the commands.`

  return {
    code: 'COMMAND_NOT_FOUND',
    message: `There is no command "${typed}".`,
    hint: suggestion ? `Did you mean \`dragoman ${suggestion}\`?` : list,
  }
}
