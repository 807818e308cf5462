// Memory grows with the number of things in a file, so a dense one would exhaust it well below the limit in bytes.
import { FormatError } from '../../runtime/contracts/index.js'

const MOST = {
  entries: 250_000,
  passages: 100_000,
  'YAML tokens': 3_000_000,
  'characters of Markdown': 10_000_000,
  'lines of Markdown': 400_000,
}

export function refuseTooMany(what: keyof typeof MOST, count: number): void {
  if (count <= MOST[what]) return

  throw new FormatError(`The file has more than ${MOST[what].toLocaleString('en')} ${what}.`, {
    line: 1,
    hint: 'Split it, or leave it out with `exclude`.',
  })
}
