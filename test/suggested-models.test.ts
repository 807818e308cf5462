import { execFileSync } from 'node:child_process'
import { expect, test } from 'vitest'
import { anthropicShutdowns, liteLlmEntry, openaiShutdowns } from '../scripts/model-shutdowns.js'
import { TRANSCRIPTION_MODELS, TRANSLATION_MODELS } from '../src/plugins/suggested-models.js'

test('docs, examples and help name only the suggested hosted models', () => {
  const suggested = [...Object.values(TRANSLATION_MODELS), ...Object.values(TRANSCRIPTION_MODELS)]
  // Models on the user's own machine are never shut down.
  const hosts = Object.keys(TRANSLATION_MODELS).filter((name) => name !== 'ollama')
  const pattern = String.raw`(?<![\w/.@-])(${hosts.join('|')})/(?!v1)[\w./-]*\w`
  const places = ['README.md', 'L10N.example.md', 'l10n.schema.json', 'action.yml', 'docs', 'examples', 'src']
  const found = execFileSync('git', ['grep', '-oP', pattern, '--', ...places, ':!src/plugins'], { encoding: 'utf8' })

  const mentions = found.trim().split('\n')
  expect(mentions.filter((line) => !suggested.includes(line.split(':')[1]!))).toEqual([])
})

test("shutdowns are read from OpenAI's wrapped comments", () => {
  const source = `/**
 * - "old-mini": Not a supported model ID.
 * - "old-1.5", "old-2",
 *   "old-3": Announced shutdown
 *   date: 2027-02-26. See the list.
 */`

  expect(openaiShutdowns(source)).toEqual(
    ['old-1.5', 'old-2', 'old-3'].map((name) => ({ model: `openai/${name}`, date: '2027-02-26' })),
  )
})

test("shutdowns are read from Anthropic's table and LiteLLM's list", () => {
  const ending = { deprecation_date: '2026-12-09' }

  expect(anthropicShutdowns("{\n  'old-2.1': 'July 21st, 2025',\n}")).toEqual([
    { model: 'anthropic/old-2.1', date: '2025-07-21' },
  ])
  expect(liteLlmEntry({ 'together_ai/openai/old': ending }, 'together/openai/old')).toBe(ending)
  expect(liteLlmEntry({ old: ending }, 'groq/old')).toBeUndefined()
})
