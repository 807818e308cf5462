const PLAIN = /^[\p{L}\p{M}\p{N}_./-]+$/u
/** Double quotes hold these as they are in sh, cmd and PowerShell alike. */
const QUOTABLE = /^[\p{L}\p{M}\p{N}_./ ,:;+=~&'()[\]{}-]+$/u

/** Whether `shellWord` spells the text so that every common shell reads it alike. */
export function isPortableWord(text: string): boolean {
  return QUOTABLE.test(text) && !text.startsWith('-')
}

/** One argument of a command that is printed for a person to paste. Where shells differ, it is spelt for sh. */
export function shellWord(text: string): string {
  if (PLAIN.test(text)) return text
  return QUOTABLE.test(text) ? `"${text}"` : `'${text.replaceAll("'", `'\\''`)}'`
}

/** The same for a path, which must not pass for a flag. */
export function shellPath(path: string): string {
  return shellWord(path.startsWith('-') ? `./${path}` : path)
}
