// `.lang` files: a `key=text` on each line, and comments that start with #.
import { attachComments, flatOutline, keyedFormat, malformed, replaceValue } from 'dragoman/keyed'

/** @param {string} text */
function parse(text) {
  /** @type {import('dragoman/keyed').Entry<null>[]} */
  const entries = []
  const comments = []

  for (const { 0: line, index: start } of text.matchAll(/[^\r\n]+/g)) {
    const end = start + line.length
    const equals = line.indexOf('=')

    if (line.startsWith('#')) {
      comments.push({ start, end, text: line.slice(1) })
    } else if (equals > 0) {
      const value = { start: start + equals + 1, end }
      entries.push({
        key: line.slice(0, equals),
        role: 'text',
        text: line.slice(equals + 1),
        node: null,
        start,
        end,
        value,
      })
    } else if (line.trim() !== '') {
      throw malformed('Expected key=text.', text, start)
    }
  }

  // A comment above an entry becomes its note for the model.
  attachComments(text, entries, comments)
  return flatOutline(text, null, entries)
}

/** @type {import('dragoman').Format<import('dragoman/keyed').Outline<null>>} */
export const languageFiles = {
  ...keyedFormat({ parse, edits: ({ entry, text }) => [replaceValue(entry, text)] }),
  checkTranslation: (text) => (/[\r\n]/.test(text) ? 'the text must stay on one line' : undefined),
}
