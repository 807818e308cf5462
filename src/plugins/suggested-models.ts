// The hosted models that `init`, messages and help suggest. A test holds docs and examples to them, and
// scripts/check-models.ts lists those whose shutdown has been announced.

export const TRANSLATION_MODELS = {
  openai: 'openai/gpt-6.1-terra',
  anthropic: 'anthropic/claude-sonnet-5-6',
  google: 'google/gemini-flash-latest',
  azure: 'azure/gpt-6-sol',
  mistral: 'mistral/mistral-large-latest',
  openrouter: 'openrouter/openai/gpt-6.2-sol',
  together: 'together/zai-org/GLM-5.3',
  groq: 'groq/openai/gpt-oss-120b',
  ollama: 'ollama/gemma3',
}

export const TRANSCRIPTION_MODELS = {
  openai: 'openai/gpt-transcribe',
  groq: 'groq/whisper-large-v3',
  together: 'together/openai/whisper-large-v3',
}
