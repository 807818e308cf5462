/** Stands for one of a message's plural variables. */
const SUBSTITUTION = /%(?:\d+\$)?#@[^@\s]+@/g
const DIRECTIVE = /%(?:\d+\$)?[-+ #0]*[\d.]*(?:hh?|ll?|[qztjL])?[@a-zA-Z]/g

/** Whether a text only puts substitutions and arguments together. */
export function isOnlySubstitutions(text: string): boolean {
  const rest = text.replace(SUBSTITUTION, '')
  return rest !== text && !/\p{L}/u.test(rest.replace(DIRECTIVE, ''))
}

/** Xcode writes this where a developer wrote no comment. */
export function realNote(note: string | undefined): string | undefined {
  return note?.startsWith('No comment provided by engineer') ? undefined : note || undefined
}
