// `eval`: has each model translate the hidden sample, and scores it.
import { DragomanError, ExitCode } from '../../contracts/index.js'
import { sum } from '../../core/collections.js'
import { explain } from '../../core/problems.js'
import type { Workspace } from '../../core/workspace.js'
import type { Task } from '../../project/planning/tasks.js'
import { Meter } from '../../translator/meter.js'
import { openTranslator, type TranslatorOptions } from '../../translator/open-translator.js'
import type { Outcome } from '../../translator/work.js'
import { checkAccess } from '../access.js'
import { intervalOf } from './bootstrap.js'
import type { Evaluation, EvaluationInput, ModelScore } from './result.js'
import { differencesOf, isExact, scoreTogether, scoreUnit } from './scores.js'
import { withScratchState } from './scratch.js'
import { type ModelTrial, planTrials } from './trials.js'

interface Answers {
  /** By the target's lockfile and the unit's key. */
  outcomes: Map<string, Outcome>
  /** The error that stopped the model's work. */
  failure?: unknown
}

/** A saved reply would make a model seem free and instant, and would outlast a process that is killed. */
const NO_CHECKPOINTS: TranslatorOptions['checkpoints'] = {
  find: async () => new Map(),
  save: async () => {},
  delete: async () => {},
}

export function evaluate(workspace: Workspace, input: EvaluationInput): Promise<Evaluation> {
  return withScratchState(workspace, async (scratch) => {
    const { trials, problems } = await planTrials(workspace, scratch, input)
    await checkAccess(
      scratch,
      trials.flatMap(({ tasks }) => [...tasks.keys()]),
    )

    const scores: ModelScore[] = []
    let stop: DragomanError | undefined

    // One after the other, so that each has the provider to itself and its time is its own.
    for (const trial of trials) {
      const spent = sum(scores, ({ usage }) => usage.inputTokens + usage.outputTokens)
      const meter = new Meter(input.maxTokens && input.maxTokens - spent)
      const startedAt = performance.now()
      const { outcomes, failure } = await ask(scratch, trial, meter)

      const score = scoreOf(trial, outcomes, meter, Math.round(performance.now() - startedAt))
      if (score.units.length > 0) scores.push(score)

      stop = failure ? whyStopped(failure, input) : undefined
      if (stop) break
    }
    if (stop && scores.length === 0) throw stop

    const exitCode = stop?.exit ?? (problems.length > 0 ? ExitCode.failed : ExitCode.done)
    return { scores, differences: differencesOf(scores), problems, reason: stop?.toProblem(), exitCode }
  })
}

async function ask(workspace: Workspace, trial: ModelTrial, meter: Meter): Promise<Answers> {
  const { signal, reporter } = workspace
  const outcomes = new Map<string, Outcome>()
  const bar = { label: `${trial.locale} ${trial.model}`, total: trial.sample.length }

  function onOutcome({ target, messages }: Task, index: number, outcome: Outcome): void {
    const message = messages[index]
    if (!message || message.onlyAsTerm) return

    outcomes.set(`${target.lock}\0${message.key}`, outcome)
    reporter.progress({ ...bar, done: outcomes.size })
  }

  reporter.progress({ ...bar, done: 0 })
  for (const [channel, tasks] of trial.tasks) {
    const translator = await openTranslator(workspace, {
      ...channel,
      signal,
      download: true,
      meter,
      checkpoints: NO_CHECKPOINTS,
    })
    await translator.translate(tasks, { onOutcome }).finally(() => translator.close())

    const failure = signal.aborted ? signal.reason : translator.failure
    if (failure) return { outcomes, failure }
  }
  return { outcomes }
}

/** A unit that the model failed on counts as an empty text. One that it was never asked for does not count. */
function scoreOf(trial: ModelTrial, outcomes: Answers['outcomes'], meter: Meter, durationMs: number): ModelScore {
  const units = trial.sample.flatMap((sampled) => {
    const outcome = outcomes.get(`${sampled.target.lock}\0${sampled.unit.key}`)
    if (!outcome || outcome.status === 'unfinished') return []

    return [scoreUnit(sampled, outcome.status === 'translated' ? outcome.forms : [])]
  })

  return {
    model: trial.model,
    locale: trial.locale,
    chrf: intervalOf(scoreTogether(units)),
    exact: units.filter(isExact).length,
    rejected: meter.askedAgain,
    failed: [...outcomes.values()].filter(({ status }) => status === 'rejected').length,
    usage: meter.usage,
    durationMs,
    units,
  }
}

/** A run's advice is to go on where it stopped, which does not hold here. */
function whyStopped(failure: unknown, { maxTokens }: EvaluationInput): DragomanError {
  const known = explain(failure)
  if (!known) throw failure
  if (known.code === 'INTERRUPTED') return new DragomanError(known.code, known.message, { exit: known.exit })
  if (known.code !== 'TOKEN_BUDGET_REACHED') return known

  return new DragomanError(known.code, `The budget of ${maxTokens} tokens is spent.`, {
    exit: known.exit,
    hint: 'Raise --max-tokens, or lower --sample.',
  })
}
