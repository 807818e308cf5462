/** A key as people read and type it. In a catalog's own, a control character parts the context from the message. */
export function writtenKey(key: string): string {
  return key.replaceAll('\x04', ' | ')
}
