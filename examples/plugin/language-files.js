// `.lang` files: a `key=text` on each line, and comments that start with #.

/** @typedef {{ lines: string[], entries: Map<string, { index: number, text: string }> }} LanguageFile */

/**
 * @param {typeof import('dragoman')} dragoman
 * @returns {import('dragoman').Format<LanguageFile>}
 */
export function languageFiles({ FormatError }) {
  return {
    parse(text) {
      const lines = text.split('\n')
      const entries = new Map()

      for (const [index, line] of lines.entries()) {
        if (line.trim() === '' || line.startsWith('#')) continue

        const equals = line.indexOf('=')
        if (equals < 1) throw new FormatError('Expected key=text.', { line: index + 1 })

        const key = line.slice(0, equals)
        if (entries.has(key)) throw new FormatError(`"${key}" is defined twice.`, { line: index + 1 })
        entries.set(key, { index, text: line.slice(equals + 1) })
      }
      return { lines, entries }
    },

    read({ source, target, locked }) {
      const units = [...source.entries].map(([key, { index, text }]) => {
        const own = target?.entries.get(key)
        return {
          key,
          line: index + 1,
          forms: [{ text }],
          translation: own && { forms: [own.text], line: own.index + 1 },
        }
      })
      const gone = [...(target?.entries ?? [])].filter(([key]) => !source.entries.has(key))

      return { units, orphans: gone.map(([key, { text }]) => ({ id: locked.idOf(key), forms: [text] })) }
    },

    write({ source, target = { lines: [''], entries: new Map() } }, changes) {
      // What each line of the target becomes, and before those, the lines to put at the top.
      const slots = [[], ...target.lines.map((line) => [line])]
      let last = slots[0]

      for (const [key, { index }] of target.entries) {
        if (!source.entries.has(key)) slots[index + 1].pop()
      }
      for (const key of source.entries.keys()) {
        const own = target.entries.get(key)
        const change = changes.get(key)

        if (own) last = slots[own.index + 1]
        if (own && change) last.pop()
        if (change) last.push(`${key}=${change.forms[0]}`)
      }
      return slots.flat().join('\n')
    },

    checkTranslation: (text) => (/[\r\n]/.test(text) ? 'the text must stay on one line' : undefined),
  }
}
