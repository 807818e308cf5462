import type { RouteResult } from '../service/api.js'

export type ListedSession = RouteResult<'sessions/list'>['sessions'][number]
export type SessionDetails = RouteResult<'sessions/show'>
export type ShownTurn = SessionDetails['turns'][number]
export type TurnSide = 'source' | 'translation'
