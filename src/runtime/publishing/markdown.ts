// Markdown for pull requests and job summaries, in which a user's or a model's text stays text.
import type { Problem } from '../contracts/index.js'
import type { Coverage } from '../core/run/run.js'

const LONGEST_QUOTE = 400
const ZERO_WIDTH_SPACE = '\u200B'

/**
 * One line of code, so that it can be no markup and no quick action. Mentions, references and addresses are broken
 * up as well, because bots and closing keywords read the raw text.
 */
export function inert(text: string): string {
  return `\`${
    shortened(text)
      .replaceAll('`', "'")
      .replace(/[@#!<]|:(?=\/\/)/g, `$&${ZERO_WIDTH_SPACE}`) || ' '
  }\``
}

/**
 * The same for a command, which has to stay whole. Only `shellWord`'s single quotes can hold what `inert` breaks up, and
 * there an empty pair of quotes does that. Undefined for a command that one line of code cannot hold.
 */
export function inertCommand(command: string): string | undefined {
  if (/[`\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/u.test(command)) return undefined

  // A locale's modifier, as in sr@latin, follows a letter and is no mention.
  return `\`${command.replace(/[#!<]|(?<![A-Za-z])@/g, "$&''")}\``
}

/** As much of a text as is ever quoted, on one line. */
export function shortened(text: string): string {
  const line = text.replace(/[\s\p{Cc}\u202A-\u202E\u2066-\u2069]+/gu, ' ').trim()
  return line.length > LONGEST_QUOTE ? `${line.slice(0, LONGEST_QUOTE).replace(/\p{Cs}$/u, '')}…` : line
}

export function percentOf({ translated, units }: Pick<Coverage, 'translated' | 'units'>): string {
  // Rounded down, so that 100% means all.
  return `${units === 0 ? 100 : Math.floor((100 * translated) / units)}%`
}

export function coverageTable(coverage: readonly Coverage[]): string {
  const rows = coverage.map(
    (own) =>
      `| ${inert(own.locale)} | ${percentOf(own)} | ${own.translated}/${own.units} | ${own.missing} | ${own.stale} | ${own.flagged} |`,
  )
  return ['| Locale | Done | Translated | Missing | Stale | Flagged |', '|---|--:|--:|--:|--:|--:|', ...rows].join('\n')
}

export function problemItem({ file, line, message, hint }: Problem): string {
  const place = file && `${file}${line ? `:${line}` : ''}`
  return [place, message, hint].flatMap((part) => (part ? [inert(part)] : [])).join(' ')
}

/** As many items as fit in `room` characters, and a count of the rest. */
export function listOf(items: readonly string[], room: number, omitted = 0): string {
  let length = 0
  const shown = items.filter((item) => {
    length += item.length + 3
    return length <= room
  })
  const more = omitted + items.length - shown.length

  return [...shown, ...(more > 0 ? [`and ${more} more`] : [])].map((item) => `- ${item}`).join('\n')
}
