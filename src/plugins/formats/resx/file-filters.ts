// A file dialog's filter, such as `Text files (*.txt)|*.txt|All files|*.*`: labels and patterns in turn.
import type { Form, Mask } from '../../../runtime/contracts/index.js'

const PATTERN = /^(\*|\S*\.[^\s.]+)$/
/** The patterns with their pipes, and those that a label repeats. */
const NOT_WORDS = /\|[^|]*\|?|\*\.[\w*?]+(?:\.\w+)*(?:[;, ]{1,3}\*\.[\w*?]+(?:\.\w+)*)*/g

const patternsOf = (text: string): string[] => text.split('|').filter((_, index) => index % 2 === 1)
const isPaired = (text: string): boolean => text.split('|').length % 2 === 0

function isFilter(text: string): boolean {
  if (!text.includes('|')) return false

  const patterns = patternsOf(text).flatMap((list) => list.split(';').flatMap((own) => own.trim() || []))
  return isPaired(text) && patterns.some((own) => own.includes('*')) && patterns.every((own) => PATTERN.test(own))
}

export function filterMasks(text: string): Mask[] | undefined {
  if (!isFilter(text)) return undefined
  return Array.from(text.matchAll(NOT_WORDS), ({ 0: found, index }) => ({ start: index, end: index + found.length }))
}

/** The dialog throws at a pipe too many, and programs know a filter by its place. */
export function refuseChangedFilter(text: string, { text: source }: Form): string | undefined {
  if (!isFilter(source)) return undefined

  const isKept = isPaired(text) && patternsOf(text).join('|') === patternsOf(source).join('|')
  return isKept ? undefined : 'it is a file filter, so each label must stay before its own tag, and have no |'
}
