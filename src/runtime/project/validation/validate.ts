// Runs a project's validation commands on a file.
import { join } from 'node:path'
import type { Problem } from '../../contracts/index.js'
import type { CommandResult } from '../../core/process/project-command.js'
import type { Workspace } from '../../core/workspace.js'
import type { Delivery } from '../delivery/destination.js'
import type { Target } from '../targets/target.js'
import type { CommandFolder, PlacedFile, Placement } from './command-folder.js'
import { findDamage, type ReadBackContext } from './read-back.js'
import { runCommand } from './run-command.js'

export interface ValidationContext extends ReadBackContext {
  commandFolder: CommandFolder
  signal: AbortSignal
}

export interface CommandFailure {
  command: string[]
  result: CommandResult
  /** Set when the commands passed, and left a file that cannot be saved. */
  damage?: { output: string; reason: string }
}

export interface Refusal {
  failure: CommandFailure
  /** `candidate`: it passes, or fails otherwise, without it. `unknown`: it fails alike with no file at all. */
  blame: 'candidate' | 'command' | 'unknown'
}

/** `bytes` differ from the candidate's when a command has formatted the file. */
export type ValidationResult = { accepted: true; bytes: Buffer } | ({ accepted: false } & Refusal)

/** A target's new output, with the lockfile that goes with it. */
export interface Trial {
  target: Target
  onTrial: Pick<Required<Delivery>, 'output' | 'lock'> & Partial<Pick<Delivery, 'archive'>>
}

/** Judges whatever is at the target's output path under `root`. */
export async function runValidation(
  { workspace, signal }: Pick<ValidationContext, 'workspace' | 'signal'>,
  root: string,
  target: Target,
  commands = target.policy.validation?.commands ?? [],
): Promise<CommandFailure | undefined> {
  for (const command of commands) {
    const result = await runFor(workspace, root, target, command, signal)
    if (result.outcome !== 'passed') return { command, result }
  }
  return undefined
}

function runFor(
  workspace: Workspace,
  root: string,
  target: Target,
  command: string[],
  signal: AbortSignal,
): Promise<CommandResult> {
  const { directory, file, timeoutMs } = target.policy.validation as NonNullable<Target['policy']['validation']>

  return runCommand(workspace, command, {
    root,
    directory,
    timeoutMs,
    signal,
    variables: {
      L10N_SOURCE_PATH: join(root, target.catalog ? target.output : target.source),
      L10N_TARGET_PATH: join(root, target.output),
      L10N_DOC_PATH: join(root, file),
      L10N_LOCALE: target.locale,
    },
  })
}

/** Has the commands judge candidates side by side, at their real paths. `files` are what they left of each. */
export function judge(
  context: ValidationContext,
  trials: readonly Trial[],
): Promise<{ failure?: CommandFailure; files: Buffer[] }> {
  const { workspace, commandFolder, signal } = context

  return commandFolder.use(signal, async ({ root, place }) => {
    const placed: PlacedFile[] = []
    let isAccepted = false

    try {
      for (const trial of trials) placed.push(place(placementOf(trial)))

      let last: CommandFailure | undefined
      for (const [index, { target }] of trials.entries()) {
        for (const command of target.policy.validation?.commands ?? []) {
          last = { command, result: await runFor(workspace, root, target, command, signal) }
          if (last.result.outcome !== 'passed') return { failure: last, files: [] }

          // Reading records a formatter's work, so that a crash in the next command can still be undone.
          placed[index]?.read()
        }
      }

      const files = placed.map((file) => file.read())
      for (const [index, trial] of trials.entries()) {
        const reason = await damageIn(context, trial, files[index] as Buffer)
        if (reason && last) return { failure: { ...last, damage: { output: trial.target.output, reason } }, files: [] }
      }

      isAccepted = true
      return { files }
    } finally {
      // In reverse order, so that the folders made for each file are empty when it goes.
      for (const file of placed.reverse()) file.takeOut(isAccepted)
    }
  })
}

function placementOf({ onTrial: { output, lock, archive } }: Trial): Placement {
  return {
    ...output,
    lock: { path: lock.path, text: lock.interim },
    archive: archive && { path: archive.path, text: archive.bytes.toString() },
  }
}

async function damageIn(context: ValidationContext, trial: Trial, left: Buffer): Promise<string | undefined> {
  const { output, lock } = trial.onTrial
  return left.equals(output.bytes) ? undefined : findDamage(context, trial.target, { ...output, lock }, left)
}

/** Has the commands judge one candidate. If they refuse it, the `previous` output shows whether it is to blame. */
export async function validateCandidate(
  context: ValidationContext,
  trial: Trial,
  previous: Buffer | undefined,
): Promise<ValidationResult> {
  const { failure, files } = await judge(context, [trial])
  if (!failure) return { accepted: true, bytes: files[0] as Buffer }
  if (failure.result.outcome !== 'failed') return { accepted: false, failure, blame: 'command' }

  const before = await context.commandFolder.use(context.signal, async ({ root, place }) => {
    const placed = previous && place({ path: trial.target.output, bytes: previous })
    return runValidation(context, root, trial.target, [failure.command]).finally(() => placed?.takeOut(false))
  })
  const failedAlike = before !== undefined && signatureOf(before) === signatureOf(failure)

  return { accepted: false, failure, blame: failedAlike ? (previous ? 'command' : 'unknown') : 'candidate' }
}

/** The same for two failures that differ only in line numbers and timings. */
export function signatureOf({ command, result }: CommandFailure): string {
  return JSON.stringify([command, result.outcome, result.exitCode, timeless(result.output)])
}

export function timeless(output: string): string {
  return output.replace(/\d[\d.:]*\s?(ms|s|sec|seconds)\b|(?<=:|\bline )\d+|\d\d:\d\d:\d\d\S*/gi, '#')
}

export function describeFailure(
  { output, policy }: Target,
  { command, result, damage }: CommandFailure,
  alreadyFailed = false,
): Problem {
  const name = `\`${command.join(' ')}\``
  const said = result.output ? `:\n${result.output}` : '.'
  const declaration = { file: policy.validation?.file, line: policy.validation?.line }

  if (damage) {
    return {
      file: output,
      code: 'VALIDATION_DAMAGED_FILE',
      message: `The file was changed during validation, and cannot be saved like that. ${damage.reason}`,
      hint: 'A `validation` command may format the file, but must keep its texts. Run again: the translations are saved.',
    }
  }
  if (result.outcome === 'not_started') {
    return {
      ...declaration,
      code: 'VALIDATION_NOT_STARTED',
      message: `${name} cannot start${said}`,
      hint: 'Install the program, make it executable, or correct its path. No shell is used. With --publish, a script must be committed.',
    }
  }
  if (result.outcome === 'timed_out') {
    return {
      file: output,
      code: 'VALIDATION_TIMED_OUT',
      message: `${name} timed out${said}`,
      hint: 'Raise `validation_timeout` in L10N.md, or make the command faster.',
    }
  }
  if (alreadyFailed) {
    return {
      file: output,
      code: 'VALIDATION_ALREADY_FAILING',
      message: `${name} fails in the same way without the new translations${said}`,
      hint: 'Fix what it reports and run again. The translations are saved.',
    }
  }
  return {
    file: output,
    code: 'VALIDATION_FAILED',
    message: `${name} rejects the translated file${said}`,
    hint: 'Add guidance to L10N.md, or write the translations that it objects to yourself.',
  }
}
