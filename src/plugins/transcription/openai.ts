// Any server with OpenAI's `/audio/transcriptions`.
import {
  type ChunkRequest,
  type ChunkTranscript,
  type EngineOptions,
  framePowers,
  SAMPLE_RATE,
  type TranscriptionEngine,
  type TranscriptionPlugin,
  wavOf,
} from '../../runtime/contracts/index.js'
import { ErrorReply, ProviderApi, textAt } from '../http/index.js'
import { accountOf } from '../providers/account.js'
import { TRANSCRIPTION_MODELS } from '../suggested-models.js'
import { languageCodeOf } from './language-names.js'
import { segmentsOf } from './openai-reply.js'

const DECODER = 'openai-compatible 1'
/** It gives no times, and takes lists of languages and keywords where Whisper takes one language and a prompt. */
const GPT_TRANSCRIBE = /(^|\/)gpt-transcribe/
/** It names the speakers, in a format of its own, and takes no prompt. */
const DIARIZING = /transcribe-diarize/
/** Together labels speakers when these are among the provider's `options`. The other options are meant for chat. */
const SPEAKER_OPTIONS = ['diarize', 'min_speakers', 'max_speakers']
/** One such character in a keyword has the whole request refused. */
const NOT_IN_KEYWORD = /[<>\r\n]+/g
/** Whisper keeps only the last 224 tokens of a prompt. */
const PROMPT_CHARACTERS = 600
/** A long list makes the model write terms that nobody said. */
const MOST_KEYWORDS = 100
const TEMPERATURE_AFTER_LOOP = '0.4'

const FRAME = SAMPLE_RATE / 10
/** Even speech that is no louder than the noise around it makes some frames this much stronger than others. */
const LEAST_SWING = 1.6
/** The power of samples that stay within a few steps of zero. */
const INAUDIBLE = 4

async function open(options: EngineOptions): Promise<TranscriptionEngine> {
  const account = accountOf(options, 'whisper/base')
  const suggestedModel = new Map(Object.entries(TRANSCRIPTION_MODELS)).get(options.name)
  const api = new ProviderApi({ ...account, modelSetting: 'transcription.model', suggestedModel }, options.env)
  const isGpt = GPT_TRANSCRIBE.test(options.model)
  // Some models give no times, and refuse the format that has them.
  let format = isGpt ? 'json' : 'verbose_json'
  if (DIARIZING.test(options.model)) format = 'diarized_json'
  let asksForWords = true

  async function transcribe(request: ChunkRequest, signal: AbortSignal): Promise<ChunkTranscript> {
    try {
      const body = formOf(request, options, format)
      if (format === 'verbose_json' && asksForWords) {
        for (const granularity of ['word', 'segment']) body.append('timestamp_granularities[]', granularity)
      }

      const { json, limits } = await api.post('/audio/transcriptions', { body, signal })
      const segments = segmentsOf(json, request.samples, account.name)
      const heard = textAt(json, 'languages', 0, 'code') ?? textAt(json, 'language')

      return { segments, language: request.language ?? languageCodeOf(heard), limits }
    } catch (error) {
      if (!(error instanceof ErrorReply) || error.status >= 500 || format === 'json') throw error

      if (asksForWords && /granularit|word.{0,10}timestamp/i.test(error.said)) asksForWords = false
      else if (/response_format|(verbose|diarized)_json/.test(error.said)) format = 'json'
      else throw error

      return transcribe(request, signal)
    }
  }

  return {
    endpoint: account.endpoint,
    secret: account.secret,
    // A server does not show its model's contents. Its address is left out, since a local one's port may change.
    modelFingerprint: `${options.name}/${options.model}`,
    decoder: isGpt ? `${DECODER} with keywords` : DECODER,
    earlierDecoders: [DECODER],
    transcribe: async (request, signal) =>
      mayHoldSpeech(request.samples) ? transcribe(request, signal) : { segments: [] },
    close: () => api.close(),
  }
}

/** Servers invent text for silence, and bill for it. A steady hiss or hum is not sent either. */
function mayHoldSpeech(samples: Int16Array): boolean {
  const powers = framePowers(samples, FRAME)
  const loudest = powers.reduce((most, power) => Math.max(most, power), 0)
  const quietest = powers.reduce((least, power) => Math.min(least, power), loudest)

  return loudest > INAUDIBLE && loudest > quietest * LEAST_SWING
}

function formOf(
  { samples, language, vocabulary = [], afterLoop }: ChunkRequest,
  { model, settings }: EngineOptions,
  format: string,
): FormData {
  const form = new FormData()

  form.set('file', new Blob([wavOf(samples)], { type: 'audio/wav' }), 'chunk.wav')
  form.set('model', model)
  form.set('response_format', format)
  if (afterLoop) form.set('temperature', TEMPERATURE_AFTER_LOOP)
  for (const [name, value] of Object.entries(settings.options ?? {})) {
    if (SPEAKER_OPTIONS.includes(name)) form.set(name, String(value))
  }

  if (GPT_TRANSCRIBE.test(model)) {
    const keywords = vocabulary.map((term) => term.replace(NOT_IN_KEYWORD, ' ').trim()).filter(Boolean)

    if (language) form.set('languages[]', language)
    for (const keyword of keywords.slice(0, MOST_KEYWORDS)) form.append('keywords[]', keyword)
  } else {
    if (language) form.set('language', language)
    // It is required for audio of over 30 seconds.
    if (DIARIZING.test(model)) form.set('chunking_strategy', 'auto')
    else if (vocabulary.length > 0) form.set('prompt', vocabulary.join(', ').slice(0, PROMPT_CHARACTERS))
  }
  return form
}

export const openaiCompatible: TranscriptionPlugin = { open }
