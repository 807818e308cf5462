import fc from 'fast-check'
import { expect, it } from 'vitest'
import { readDimensions } from '../../../../src/plugins/transcription/whisper/checkpoint.js'
import { readVocabulary } from '../../../../src/plugins/transcription/whisper/vocabulary.js'
import { Project } from '../../../support/project.js'

const FILES = {
  'config.json': {
    model_type: 'whisper',
    num_mel_bins: 80,
    encoder_attention_heads: 6,
    encoder_layers: 4,
    decoder_layers: 4,
  },
  'generation_config.json': {
    decoder_start_token_id: 2,
    no_timestamps_token_id: 9,
    lang_to_id: {},
    suppress_tokens: [],
  },
  'tokenizer.json': {
    model: { type: 'BPE', vocab: { a: 0 }, merges: [] },
    decoder: null,
    normalizer: null,
    pre_tokenizer: null,
    post_processor: null,
  },
}

it("reads a model's folder or says what is wrong with it, whatever one of its settings is", () => {
  const project = new Project()
  const places = Object.entries(FILES).flatMap(([file, content]) => Object.keys(content).map((key) => [file, key]))

  function read(file?: string, changes?: object) {
    for (const [name, content] of Object.entries(FILES))
      project.write(name, JSON.stringify({ ...content, ...(name === file && changes) }))
    return { ...readDimensions(project.root), ...readVocabulary(project.root) }
  }

  expect(read()).toMatchObject({ melBands: 80, firstTimestamp: 10 })
  fc.assert(
    fc.property(
      fc.constantFrom(...places),
      fc.oneof(fc.jsonValue(), fc.constantFrom(undefined, -1, 1e9)),
      ([file, key], value) => {
        try {
          const { melBands, endOfText, suppressed } = read(file, { [key!]: value })
          expect([melBands, endOfText, ...suppressed].every(Number.isInteger) && melBands <= 1024).toBe(true)
        } catch (error) {
          expect(error).toMatchObject({ code: 'MODEL_UNSUPPORTED' })
        }
      },
    ),
  )
})
