// What Dragoman must reach in each scenario. A comparison with a peer is made only if that peer was run.
import { expectTarget } from '../targets.js'
import { dragoman, dragomanLargeBatches } from './dragoman.js'
import { gptPo } from './gpt-po.js'
import { i18nAiTranslate } from './i18n-ai-translate.js'
import type { Measurement, Scenario } from './measure.js'
import { costOf, shareOfLimit } from './table.js'

export function checkTargets(scenario: Scenario, rows: readonly Measurement[]): void {
  const { title, idle, provider } = scenario
  const [own, large, fastest, lightest] = [dragoman, dragomanLargeBatches, i18nAiTranslate, gptPo].map((tool) =>
    rows.find((row) => row.tool === tool),
  )
  const expect = (isMet: boolean, target: string): void => expectTarget(isMet, `${title}: ${target}`)

  for (const row of rows.filter(({ tool }) => !tool.version)) {
    const isWhole = row.ending === 'done' && row.translated === row.messages && row.valid === row.files
    expect(isWhole, `${row.tool.name} translates every message, into valid files`)

    const used = row.tool === dragomanLargeBatches ? undefined : shareOfLimit(row, scenario)
    if (used === undefined) continue

    const mostRejected = provider.hint === 'openai' ? 0.02 : 0.15
    expect(used >= 0.85, `${row.tool.name} uses at least 85% of the limit`)
    expect(row.rejected <= mostRejected * row.requests, `${row.tool.name} has at most ${100 * mostRejected}% rejected`)
  }

  if (idle) {
    if (own && lightest) expect(own.seconds <= lightest.seconds, 'no slower than gpt-po')
  } else if (provider.rpm) {
    if (large && fastest) expect(large.seconds < fastest.seconds, 'large batches are faster than i18n-ai-translate')
  } else if (!provider.tpm && fastest) {
    if (own) expect(own.seconds <= 0.5 * fastest.seconds, "at most half of i18n-ai-translate's time")
    if (own) expect(costOf(own) <= 0.95 * costOf(fastest), "at most 0.95 of i18n-ai-translate's cost")
    if (large) expect(costOf(large) <= 0.7 * costOf(fastest), 'at most 0.7 of its cost with large batches')
  }
}
