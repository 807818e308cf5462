const LISTED = 5

/** For a message: the first few names, and how many more there are. */
export function listSome(names: readonly string[]): string {
  const more = names.length > LISTED ? ` and ${names.length - LISTED} more` : ''
  return names.slice(0, LISTED).join(', ') + more
}
