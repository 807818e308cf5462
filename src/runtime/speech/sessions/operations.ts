// Everything that can be asked of a session. The CLI, the HTTP API, MCP and the browser all go through these.
import { exportSession, listSessions, showSession } from './operations/reading.js'
import { cancelSession, repairProvider, retrySession, translateSession } from './operations/translating.js'
import { appendToSession, correctSession, editTranslation } from './operations/turns.js'
import { newSession, removeSession, setSession } from './operations/writing.js'

export type { AutomationView, SessionView, TranslationJobView, TurnView } from '../tracks/views.js'
export * from './operations/reading.js'
export * from './operations/translating.js'
export * from './operations/turns.js'
export * from './operations/writing.js'

export const sessionOperations = [
  listSessions,
  showSession,
  exportSession,
  newSession,
  setSession,
  removeSession,
  appendToSession,
  correctSession,
  editTranslation,
  translateSession,
  retrySession,
  cancelSession,
  repairProvider,
]
