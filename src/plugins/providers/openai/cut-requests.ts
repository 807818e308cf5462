// Ollama drops what its context cannot hold, and answers all the same. Only its count of tokens tells.
import { ProviderError, type TranslationRequest, type Usage } from '../../../runtime/contracts/index.js'

/** Contexts come in multiples of this, and a request that was cut to fit fills one exactly. */
const CONTEXT_STEP = 2048
/** No tokeniser gets more out of ordinary text. */
const MOST_CHARACTERS_PER_TOKEN = 7

export function assertReadWhole({ messages }: TranslationRequest, usage: Usage | undefined): void {
  const characters = messages.reduce((count, { content }) => count + content.replace(/\s+/g, ' ').length, 0)
  const tokens = usage?.inputTokens
  if (!tokens || characters <= CONTEXT_STEP) return
  if (tokens % CONTEXT_STEP !== 0 && tokens * MOST_CHARACTERS_PER_TOKEN >= characters) return

  throw new ProviderError('PROVIDER_REQUEST_TOO_LARGE', `Ollama cut the request down to ${tokens} tokens.`, {
    hint: 'Start it with a higher OLLAMA_CONTEXT_LENGTH, or shorten your guidance.',
  })
}
