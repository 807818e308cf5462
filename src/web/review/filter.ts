// The review screen's part of the address.
import type { UnitState } from '../../runtime/project/planning/tally.js'
import type { AddressParameters } from '../shell/address.js'
import { STATE_LABELS, type UnitPlace } from './units.js'

export interface ReviewFilter {
  paths: string[]
  locales: string[]
  states: UnitState[]
  search?: string
  publish: boolean
}

export function filterOf({ file, locale, state = '', search, branch }: AddressParameters): ReviewFilter {
  return {
    paths: file ? file.split('\n') : [],
    locales: locale ? [locale] : [],
    states: state.split(',').filter((name): name is UnitState => Object.hasOwn(STATE_LABELS, name)),
    search: search || undefined,
    publish: Boolean(branch),
  }
}

export function positionOf({ atFile, atLocale, atKey }: AddressParameters): UnitPlace | undefined {
  return atFile && atLocale && atKey ? { file: atFile, locale: atLocale, key: atKey } : undefined
}
