/** A key as people read and type it. In a catalog's own, a control character parts the context from the message. */
export function writtenKey(key: string): string {
  return key.replaceAll('\x04', ' | ')
}

/** Each key that is written this way. */
export function keysWrittenAs(written: string): string[] {
  const withContext = Array.from(
    written.matchAll(/ \| /g),
    ({ index }) => `${written.slice(0, index)}\x04${written.slice(index + 3)}`,
  )
  return [written, ...withContext]
}
