import fc from 'fast-check'

/** What one format or another gives a meaning to. */
export const SYNTAX = [
  ...'"\'`\\/<>&;{}[]()#*-_=:!?@%$|,.~+ \t\n\r\0\u0085\u00a0\u2028\ufeff\uffff',
  ...'\\n \\u00e9 &amp; <b> </b> ]]> <!-- --> /* */ // --- $& __proto__'.split(' '),
  ...'true null no 12 1e3 0x1f word żółć 日本語 عربي 😀'.split(' '),
  ...[': ', ' #', '\n\n', '\n ', '  '],
]

const place = fc.noBias(fc.nat(2 ** 20))
const mutation = fc.record({
  kind: fc.constantFrom('put', 'cut', 'copy', 'cut line', 'copy line', 'join lines', 'end'),
  at: place,
  from: place,
  length: fc.nat(30),
  piece: fc.constantFrom(...SYNTAX),
})

type Mutation = typeof mutation extends fc.Arbitrary<infer Value> ? Value : never

export const mutations = fc.array(mutation, { maxLength: 3 })

export function mutate(text: string, { kind, at, from, length, piece }: Mutation): string {
  const byLine = kind.includes('line')
  const parts = byLine ? text.split(/(?<=\n)/) : [...text]
  const [index, origin] = [at % (parts.length + 1), from % (parts.length + 1)]
  const count = byLine ? 1 + (length % 3) : length

  if (kind === 'put') parts.splice(index, length % 2, piece)
  else if (kind === 'end') parts.length = index
  else if (kind === 'join lines') parts[index] = parts[index]?.trimEnd() ?? ''
  else if (kind.startsWith('cut')) parts.splice(index, count)
  else parts.splice(index, 0, ...parts.slice(origin, origin + count))

  return parts.join('')
}

export function mutationsOf(text: string): fc.Arbitrary<string> {
  return mutations.map((steps) => steps.reduce(mutate, text))
}
