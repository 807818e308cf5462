import { describe, expect, it } from 'vitest'
import { providers } from '../../../../src/plugins/providers/index.js'
import { choose, dependsOn } from '../../../../src/runtime/speech/tracks/choice.js'

const KEY = { ANTHROPIC_API_KEY: 'key' }

function choiceOf(own: object, settings: object = {}, env = {}) {
  return choose(own, { defaults: { settings, overlays: new Map() }, providers, env })
}

describe("a session's model", () => {
  it.each([
    ['local', {}, {}, {}],
    [providers.find(({ name }) => name === 'anthropic')?.example, {}, {}, KEY],
    ['local', { local_only: true }, {}, KEY],
    ['openai/a', {}, { model: 'openai/a' }, KEY],
    ['openai/b', {}, { model: 'openai/a', sessions: { translation_model: 'b' } }, {}],
    [
      'openai/a',
      { translation_provider: 'openai' },
      { model: 'openai/a', sessions: { translation_model: 'deepl' } },
      {},
    ],
    ['deepl', { translation_provider: 'deepl' }, { model: 'openai/a' }, {}],
    [
      'local',
      { translation_model: 'local' },
      { sessions: { translation_provider: 'openai', translation_model: 'a' } },
      {},
    ],
    ['ollama/mistral', { translation_model: 'mistral' }, { sessions: { translation_provider: 'ollama' } }, {}],
    ['openai/a', { translation_provider: 'openai', translation_model: 'openai/a' }, {}, {}],
    ['openrouter/openai/a', { translation_provider: 'openrouter', translation_model: 'openai/a' }, {}, {}],
    ['own/a', { translation_model: 'own/a' }, { model: 'deepl', providers: { own: {} } }, {}],
  ])('is %s for %j with the defaults %j and the keys %j', (modelId, own, settings, env) => {
    expect(choiceOf(own, settings, env).modelId).toBe(modelId)
  })

  it('depends on the provider that it names, or on those that a key would put before its implicit one', () => {
    const relevant = (choice: ReturnType<typeof choiceOf>) =>
      ['openai', 'anthropic', 'deepl', 'ollama', 'local'].filter((name) => dependsOn(choice, name, providers))

    expect(relevant(choiceOf({ translation_provider: 'deepl' }))).toEqual(['deepl'])
    expect(relevant(choiceOf({}, {}, KEY))).toEqual(['openai', 'anthropic'])
    expect(relevant(choiceOf({}))).toEqual(['openai', 'anthropic', 'deepl', 'local'])
    expect(relevant(choiceOf({ local_only: true }))).toEqual(['local'])
  })
})
