// A code fence that is never closed turns the rest of a page into code, which no parser takes for a fault.
import type { Fault } from '../../../runtime/contracts/index.js'

const FENCE = /^[ \t>]*(?:[-*+] +|\d+[.)] +)?(`{3,}(?!.*`)|~{3,})(.*)$/

/** The lines of the fences that have no end of their own: they run to the page's end, or over another's start. */
function unclosedFences(text: string): number[] {
  const unclosed: number[] = []
  let open: { marker: string; line: number } | undefined

  for (const [index, line] of text.split('\n').entries()) {
    const [, marker, info = ''] = FENCE.exec(line.trimEnd()) ?? []
    if (!marker || (open && !marker.startsWith(open.marker))) continue

    if (open && info !== '') unclosed.push(open.line)
    open = open && info === '' ? undefined : { marker, line: index + 1 }
  }
  return open ? [...unclosed, open.line] : unclosed
}

export function findFenceFaults(source: string, target: string): (Fault & { line: number })[] {
  const unclosed = /```|~~~/.test(target) ? unclosedFences(target) : []
  const [line] = unclosed
  if (line === undefined || unclosed.length <= unclosedFences(source).length) return []

  return [{ check: 'code-fence', severity: 'error', reason: 'this code fence swallows the text after it', line }]
}
