import { sum } from '../../core/collections.js'
import { defineOperation } from '../../core/operation.js'
import { amountsFor, type Estimate, estimateRun, totalOf } from '../estimate.js'
import { evaluate } from './evaluate.js'
import { evaluationInputSchema, evaluationSchema } from './result.js'
import { withScratchState } from './scratch.js'
import { planTrials } from './trials.js'

export const runEvaluation = defineOperation({
  name: 'eval.run',
  description: "Scores models on a hidden sample of people's translations; it costs tokens, and changes no file",
  // It spends money, so no client may take it for a harmless look.
  writes: true,
  input: evaluationInputSchema,
  result: evaluationSchema,
  run: evaluate,
})

export const estimateEvaluation = defineOperation({
  name: 'eval.estimate',
  description: 'Counts the requests, tokens and cost of an evaluation, without making it',
  writes: false,
  input: evaluationInputSchema.omit({ maxTokens: true }),
  result: estimateRun.result.pick({ total: true, locales: true, problems: true }),

  run: (workspace, input) =>
    withScratchState(workspace, async (scratch) => {
      const { trials, problems } = await planTrials(workspace, scratch, input)
      const locales: Estimate['locales'] = []

      for (const { locale, tasks } of trials) {
        for (const [channel, own] of tasks) {
          const sampled = own.map(({ messages }) => messages.filter(({ onlyAsTerm }) => !onlyAsTerm).length)
          const size = { files: sampled.filter(Boolean).length, units: sum(sampled, Number) }

          locales.push({ locale, model: channel.model.id, ...(await amountsFor(scratch, channel, own)), ...size })
        }
      }
      return { total: totalOf(locales), locales, problems }
    }),
})

export const evaluationOperations = [runEvaluation, estimateEvaluation]
