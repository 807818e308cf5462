// @ts-expect-error The package exports its decoders, but declares them in a way that Node's resolution cannot follow.
import { ByteLevelDecoder, type Tokenizer } from '@huggingface/tokenizers'
import { languageOf, UsageError } from '../../../runtime/contracts/index.js'
import { areCounts } from '../../embedded/safetensors.js'
import { readJson, unusableCheckpoint } from './checkpoint.js'
import { readSpellings, readTokenizer } from './spellings.js'

export interface Vocabulary {
  /** Tokens below this one are text. */
  endOfText: number
  startOfTranscript: number
  startOfPrompt: number
  transcribe: number
  noSpeech: number
  /** The token for 0.00 s. Each one above it is 20 ms later. */
  firstTimestamp: number
  /** Tokens by language code; empty for an English-only model. */
  languages: Map<string, number>
  /** Brackets, music notes and the like, with which Whisper describes sounds instead of transcribing. */
  suppressed: number[]
  encode(text: string): number[]
  decode(tokens: number[]): string
}

interface GenerationConfig {
  decoder_start_token_id: number
  no_timestamps_token_id: number
  lang_to_id?: Record<string, number>
  suppress_tokens?: number[]
}

/** Where Whisper's codes differ from ISO 639. */
const ISO_CODES: Record<string, string> = { jw: 'jv' }

/** Codes that users may give for a language that Whisper has under another. */
const SYNONYMS: Record<string, string> = { nb: 'no', fil: 'tl' }

export function readVocabulary(folder: string, spellings = readSpellings(folder)): Vocabulary {
  const generation = readJson<GenerationConfig>(folder, 'generation_config.json')
  const { decoder_start_token_id: start, no_timestamps_token_id: noTimestamps } = generation
  if (!noTimestamps) throw unusableCheckpoint(folder, 'generation_config.json has no no_timestamps_token_id')

  const suppressed = generation.suppress_tokens ?? []
  if (!areCounts([start, noTimestamps, ...Object.values(generation.lang_to_id ?? {})]) || !areCounts(suppressed)) {
    throw unusableCheckpoint(folder, 'generation_config.json has a token id that is not a number')
  }

  const decoder = new ByteLevelDecoder({ type: 'ByteLevel' })
  let encoder: Tokenizer | undefined

  const languages = Object.entries(generation.lang_to_id ?? {}).map(([name, token]): [string, number] => {
    const code = name.slice('<|'.length, -'|>'.length)
    return [ISO_CODES[code] ?? code, token]
  })

  // The special tokens have the same order in every Whisper.
  return {
    endOfText: start - 1,
    startOfTranscript: start,
    transcribe: noTimestamps - 4,
    startOfPrompt: noTimestamps - 2,
    noSpeech: noTimestamps - 1,
    firstTimestamp: noTimestamps + 1,
    languages: new Map(languages),
    suppressed,

    encode(text) {
      encoder ??= readTokenizer(folder)
      return encoder.encode(text, { add_special_tokens: false }).ids
    },
    decode: (tokens) => decoder.decode(tokens.map((token) => spellings[token] ?? '')),
  }
}

/** The model's code for a language or locale. Throws if the model does not know it. */
export function knownLanguage({ languages }: Vocabulary, locale: string): string {
  const known = languages.size > 0 ? [...languages.keys()] : ['en']
  const code = languageOf(locale)
  const language = SYNONYMS[code] ?? code
  if (known.includes(language)) return language

  throw new UsageError('LANGUAGE_UNSUPPORTED', `This Whisper model does not know the language "${locale}".`, {
    hint: `Leave the language out to have it detected, or choose from ${known.sort().join(', ')}.`,
  })
}
