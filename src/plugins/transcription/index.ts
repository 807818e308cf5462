import type { TranscriptionEntry } from '../../runtime/contracts/index.js'
import { SERVICES } from '../providers/services.js'

const load: TranscriptionEntry['load'] = async () => (await import('./openai.js')).openaiCompatible

export const transcription: TranscriptionEntry[] = [
  { name: 'whisper', example: 'whisper/base', load: async () => (await import('./whisper/index.js')).whisper },
  { name: 'openai', example: 'openai/whisper-1', keyVariable: SERVICES.openai.keyVariable, load },
  { name: 'groq', example: 'groq/whisper-large-v3', keyVariable: SERVICES.groq.keyVariable, load },
  { name: 'together', example: 'together/openai/whisper-large-v3', keyVariable: SERVICES.together.keyVariable, load },
  { name: 'custom', example: 'custom/model', custom: true, load },
]
