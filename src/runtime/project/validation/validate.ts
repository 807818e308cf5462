// Runs a project's validation commands on a file.
import { join } from 'node:path'
import type { Problem } from '../../contracts/index.js'
import { type CommandResult, runProjectCommand } from '../../core/process/project-command.js'
import type { Workspace } from '../../core/workspace.js'
import type { Delivery } from '../delivery/destination.js'
import type { Target } from '../targets/target.js'
import { type Placement, placeCandidate, rescue } from './undo.js'
import { untilTreeIsFree } from './undo-extraction.js'

export interface CommandFailure {
  command: string[]
  result: CommandResult
}

export interface Refusal {
  failure: CommandFailure
  /** `candidate`: it passes, or fails otherwise, without it. `unknown`: it fails alike with no file at all. */
  blame: 'candidate' | 'command' | 'unknown'
}

/** `bytes` differ from the candidate's when a command has formatted the file. */
export type ValidationResult = { accepted: true; bytes: Buffer } | ({ accepted: false } & Refusal)

/** Judges whatever is at the target's output path. */
export async function runValidation(
  workspace: Workspace,
  target: Target,
  signal: AbortSignal,
  only?: string[],
): Promise<CommandFailure | undefined> {
  const { validation } = target.policy
  if (!validation) return undefined

  const { root } = workspace
  const options = {
    cwd: join(root, validation.directory),
    secrets: await workspace.secrets(),
    timeoutMs: validation.timeoutMs,
    signal,
    variables: {
      L10N_SOURCE_PATH: join(root, target.catalog ? target.output : target.source),
      L10N_TARGET_PATH: join(root, target.output),
      L10N_DOC_PATH: join(root, validation.file),
      L10N_LOCALE: target.locale,
    },
  }

  for (const command of only ? [only] : validation.commands) {
    const result = await runProjectCommand(command, options)
    if (result.outcome !== 'passed') return { command, result }
  }
  return undefined
}

export function placementOf({ output, lock }: Required<Delivery>): Placement {
  return { ...output, lock: { path: lock.path, text: lock.interim } }
}

/** Runs commands with files at their real paths. Returns the files as the commands left them, and takes them out. */
export async function withPlaced(
  workspace: Workspace,
  placements: readonly Placement[],
  signal: AbortSignal,
  run: () => Promise<CommandFailure | undefined>,
): Promise<{ failure: CommandFailure | undefined; files: Buffer[] }> {
  const placed: [Placement, takeOut: () => Buffer | undefined][] = []
  const files: Buffer[] = []
  let failure: CommandFailure | undefined
  let passed = false

  await untilTreeIsFree(workspace, signal)
  try {
    for (const placement of placements) placed.push([placement, placeCandidate(workspace, placement)])
    failure = await run()
    passed = !failure
  } finally {
    // In reverse order, so that the folders made for each file are empty when it goes.
    for (const [{ path, bytes }, takeOut] of placed.reverse()) {
      const found = takeOut() ?? bytes
      files.unshift(found)
      if (!passed && !found.equals(bytes)) rescue(workspace, path, found)
    }
  }
  return { failure, files }
}

/** Has the commands judge a candidate at its real path. Afterwards the working tree is as it was. */
export async function validateCandidate(
  workspace: Workspace,
  target: Target,
  delivery: Required<Delivery>,
  previous: Buffer | undefined,
  signal: AbortSignal,
): Promise<ValidationResult> {
  const judge = (bytes: Buffer, command: string[]): ReturnType<typeof withPlaced> =>
    withPlaced(workspace, [{ ...placementOf(delivery), bytes }], signal, () =>
      runValidation(workspace, target, signal, command),
    )

  // Placed anew for each command, so that the journal knows the file as a formatter has left it.
  let failure: CommandFailure | undefined
  let { bytes } = delivery.output
  for (const command of target.policy.validation?.commands ?? []) {
    if (!failure)
      ({
        failure,
        files: [bytes = bytes],
      } = await judge(bytes, command))
  }

  if (!failure) return { accepted: true, bytes }
  if (failure.result.outcome !== 'failed') return { accepted: false, failure, blame: 'command' }

  const before = previous
    ? (await judge(previous, failure.command)).failure
    : await runValidation(workspace, target, signal, failure.command)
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
  { command, result }: CommandFailure,
  alreadyFailed = false,
): Problem {
  const name = `\`${command.join(' ')}\``
  const said = result.output ? `:\n${result.output}` : '.'
  const declaration = { file: policy.validation?.file, line: policy.validation?.line }

  if (result.outcome === 'not_started') {
    return {
      ...declaration,
      code: 'VALIDATION_NOT_STARTED',
      message: `${name} cannot start${said}`,
      hint: 'Install the program, make it executable, or correct its path. No shell is used.',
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
