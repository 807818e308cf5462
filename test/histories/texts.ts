// Every text carries a token, so that what it was made from can be read off it without asking Dragoman.
// The source "Door s12 is open" has the wording "12a", and "door s12 is open" has "12b". Its translations hold
// "q12ap7" if the person of step 7 wrote them, and "q12am0" if the model did.

export interface Source {
  meaning: number
  isLowerCase?: boolean
  hasWideGap?: boolean
  link?: number
}

/** The wording of a text that a person has added to an output, and that translates nothing. */
export const NO_SOURCE = '0a'

const TAILS = ['', ' is open', ' is open', ' is now shut for the night', ' is open']

export function sourceText({ meaning, isLowerCase, hasWideGap, link }: Source) {
  const words = `${isLowerCase ? 'door' : 'Door'}${hasWideGap ? '  ' : ' '}s${meaning}${TAILS[meaning % TAILS.length]}`
  return link ? `${words} [here](https://example.com/u${link})` : words
}

export function parseSource(text: string): Source {
  const [, initial, gap, meaning] = /([Dd])oor(\s+)s(\d+)/.exec(text) ?? []
  return { meaning: Number(meaning), isLowerCase: initial === 'd', hasWideGap: gap === '  ', link: linkOf(text) }
}

export function linkOf(text: string) {
  return Number(/example\.com\/u(\d+)/.exec(text)?.[1]) || undefined
}

export function wordingOf(text: string) {
  const { meaning, isLowerCase } = parseSource(text)
  return `${meaning}${isLowerCase ? 'b' : 'a'}`
}

export function tokensIn(text = ''): string[] {
  return text.match(/q\d+[ab][pm]\d+/g) ?? []
}

export const tokenOf = (text: string | undefined): string | undefined => tokensIn(text)[0]
export const isPersons = (token: string | undefined) => Boolean(token?.includes('p'))
export const madeFrom = (token: string) => /\d+[ab]/.exec(token)?.[0] ?? ''
export const meaningOf = (wording: string) => Number.parseInt(wording, 10)
