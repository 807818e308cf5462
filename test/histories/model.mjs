// A model as a plugin, so that the command line can load it too.

const WORDS = {
  is: 'ist',
  open: 'offen',
  now: 'jetzt',
  shut: 'zu',
  for: 'in',
  the: 'der',
  night: 'Nacht',
  here: 'hier',
}
const KNOWN_WORD = new RegExp(`\\b(${Object.keys(WORDS).join('|')})\\b`, 'g')

/** `author` ends the token: "m0" for the model's first take, "p7" for a person. */
export function translated(text, author) {
  return text
    .replace(/([Dd])oor\s+s(\d+)/, (_, initial, meaning) => `Tor q${meaning}${initial === 'D' ? 'a' : 'b'}${author}`)
    .replace(KNOWN_WORD, (word) => WORDS[word])
}

export function modelPlugin(beforeReplying = () => {}) {
  const connect = ({ env }) => ({
    async translate({ items }, signal) {
      beforeReplying()
      signal.throwIfAborted()
      return { strings: items.map(({ text }) => translated(text, `m${env.MODEL_TAKE}`)) }
    },
  })

  return { providers: [{ name: 'tokens', example: 'tokens', load: async () => ({ connect }) }] }
}

export default modelPlugin()
