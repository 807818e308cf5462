// Text with arguments goes through `MessageFormat`, which drops an apostrophe that is not doubled.
import type { Escaping } from '../../../runtime/contracts/index.js'

/** A noncharacter. On its way to the file, it stands for an apostrophe that quotes, and so must stay single. */
const QUOTE = '\uFDD2'

export const DOUBLED_APOSTROPHES: Escaping = {
  sequence: "''",
  add: (text) => text.replaceAll("'", "''").replaceAll(QUOTE, "'"),
  remove: (text) => text.replace(/''?/g, (found) => (found === "'" ? QUOTE : "'")),
}

export function doublesApostrophes(source: string): boolean {
  const isPattern = source.includes("''") || /\{\d+\s*[,}]/.test(source)
  return isPattern && !source.replaceAll("''", '').includes("'")
}
