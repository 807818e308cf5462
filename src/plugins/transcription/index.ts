import type { TranscriptionEntry } from '../../runtime/contracts/index.js'
import { SERVICES } from '../providers/services.js'
import { TRANSCRIPTION_MODELS } from '../suggested-models.js'

const load: TranscriptionEntry['load'] = async () => (await import('./openai.js')).openaiCompatible

export const transcription: TranscriptionEntry[] = [
  { name: 'whisper', example: 'whisper/base', load: async () => (await import('./whisper/index.js')).whisper },
  { name: 'openai', example: TRANSCRIPTION_MODELS.openai, keyVariable: SERVICES.openai.keyVariable, load },
  { name: 'groq', example: TRANSCRIPTION_MODELS.groq, keyVariable: SERVICES.groq.keyVariable, load },
  { name: 'together', example: TRANSCRIPTION_MODELS.together, keyVariable: SERVICES.together.keyVariable, load },
  { name: 'custom', example: 'custom/model', custom: true, load },
]
