import { Command, Errors } from '@oclif/core'
import type * as z from 'zod'
import { builtin } from '../plugins/builtin.js'
import { ExitCode, type Problem, UsageError } from '../runtime/contracts/index.js'
import { suggestionFor } from '../runtime/core/config/near-misses.js'
import { type Operation, perform } from '../runtime/core/operation.js'
import { explain, toProblem } from '../runtime/core/problems.js'
import { secretsOf } from '../runtime/core/process/secrets.js'
import { createRegistry } from '../runtime/core/registry.js'
import { Workspace } from '../runtime/core/workspace.js'
import { StopSignals } from './signals.js'
import { formatProblem, printable } from './terminal.js'
import { TerminalReporter } from './terminal-reporter.js'

/** A command returns its result, which `--json` prints, and calls `print` for everyone else. */
export abstract class BaseCommand extends Command {
  static override enableJsonFlag = true

  protected readonly reporter = new TerminalReporter(process.stderr)
  protected readonly stopSignals = new StopSignals(this.reporter)
  #workspace: Workspace | undefined

  protected get workspace(): Workspace {
    this.#workspace ??= new Workspace({
      cwd: process.cwd(),
      env: process.env,
      plugins: [builtin],
      reporter: this.reporter,
      signal: this.stopSignals.listen(),
    })
    return this.#workspace
  }

  protected perform<Input extends z.ZodObject, Result extends z.ZodType>(
    operation: Operation<Input, Result>,
    input: z.input<Input>,
  ): Promise<z.output<Result>> {
    return perform(this.workspace, operation, input)
  }

  /** Prints on stdout, unless `--json` was given. Pass text that is not Dragoman's own through `printable`. */
  protected print(text: string): void {
    this.reporter.settle()
    this.log('%s', text)
  }

  protected printProblems(problems: readonly Problem[], level: 'error' | 'warning' | 'review' = 'error'): void {
    this.reporter.settle()
    for (const problem of problems) this.logToStderr('%s', formatProblem(problem, level, process.stderr))
  }

  protected override async catch(thrown: unknown): Promise<void> {
    if (thrown instanceof Errors.ExitError) throw thrown

    const error = thrown instanceof Errors.CLIError ? this.#usageError(thrown) : thrown
    const { redact } = secretsOf(process.env, createRegistry([builtin]))
    const found = toProblem(error)
    const problem = { ...found, message: redact(found.message) }
    process.exitCode = explain(error)?.exit ?? ExitCode.failed

    if (this.jsonEnabled()) this.logJson({ error: problem })
    else this.printProblems([problem])
    if (!explain(error)) process.stderr.write(`${printable(redact(String((error as Error)?.stack)))}\n`)
  }

  protected override async finally(): Promise<void> {
    this.reporter.settle()
    await this.#workspace?.close()
  }

  protected override logJson(json: unknown): void {
    this.reporter.settle()
    process.stdout.write(`${JSON.stringify(json, null, 2)}\n`)
  }

  #usageError(error: Error): UsageError {
    const message = error.message.replace(/\s*See more help with --help\s*$/, '')
    const typed = /^Nonexistent flags?: --([\w-]+)/.exec(message)?.[1]
    const suggestion = typed && suggestionFor(typed, Object.keys(this.ctor.flags ?? {}))
    const help = `See \`dragoman ${this.id?.replaceAll(':', ' ')} --help\`.`

    return new UsageError('USAGE', message, { hint: suggestion ? `Did you mean --${suggestion}?` : help })
  }
}
