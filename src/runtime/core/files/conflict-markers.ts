const CONFLICT = /^(?:<{7}|>{7}) .+/m

/** The line of the first marker that git has left of a merge conflict. */
export function conflictLineIn(bytes: Buffer): number | undefined {
  const text = bytes.includes('<<<<<<<') || bytes.includes('>>>>>>>') ? bytes.toString() : ''
  const at = text.search(CONFLICT)

  return at < 0 ? undefined : text.slice(0, at).split('\n').length
}
