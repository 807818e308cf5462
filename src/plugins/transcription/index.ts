import type { TranscriptionEntry } from '../../runtime/contracts/index.js'

export const transcription: TranscriptionEntry[] = []
