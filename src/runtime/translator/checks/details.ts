// Finds a number, an entity or an address that has not come through as it was.
import type { Doubt, Rendering } from './doubt.js'
import { findEntities } from './markup.js'
import { findChangedNumber } from './numbers.js'
import { EMAIL_ADDRESS, LINK_TARGET } from './wording.js'

/** These stand for spaces, punctuation and "and", which each language uses in its own way. */
const TYPOGRAPHIC_ENTITY =
  /^&(amp|nbsp|thinsp|shy|quot|apos|[lr][sda]quo|[bs][db]quo|[mn]dash|hellip|#0?3[49]|#x2[27]|#160|#x?a0|#82\d\d|#x20\w\w);$/i
const NO_BREAK_SPACE = /^&(nbsp|#160|#x?a0|#8239);$/i
const HOST =
  /(?<![\w@./-])(?:www\.[\w.-]+\w|[a-z][\w-]+(?:\.[\w-]+){0,4}\.(?:com|org|net|io|dev|app))(?:\/[\w./#-]*\w)?(?![\w-])/g
const MAY_HOLD_ADDRESS = /@|\.[a-z]|\]\(/

export function findChangedDetail(rendering: Rendering): Doubt | undefined {
  return findChangedAddress(rendering) ?? findChangedEntity(rendering) ?? findChangedNumber(rendering)
}

function findChangedAddress({ source, reply }: Rendering): Doubt | undefined {
  if (!MAY_HOLD_ADDRESS.test(source.text) && !MAY_HOLD_ADDRESS.test(reply.text)) return undefined

  const [wanted, found] = [addressesIn(source.text), addressesIn(reply.text)]
  const lost =
    wanted.find((address) => !found.includes(address)) ??
    source.prose.match(HOST)?.find((host) => !reply.text.toLowerCase().includes(host.toLowerCase()))
  if (lost) return { kind: 'changed-address', reason: `${lost} must stay exactly as it is` }

  const added = found.find((address) => !wanted.includes(address))
  return added ? { kind: 'changed-address', reason: `the translation adds ${added}` } : undefined
}

/** Whole URLs have been compared with the markup. */
function addressesIn(text: string): string[] {
  return [...(text.match(EMAIL_ADDRESS) ?? []), ...(text.match(LINK_TARGET) ?? []).map((target) => `]${target}`)]
}

function findChangedEntity({ source, reply }: Rendering): Doubt | undefined {
  if (!source.text.includes('&') && !reply.text.includes('&')) return undefined

  const [wanted = [], found = []] = [source, reply].map(({ text }) => findEntities(text).map((entity) => entity.text))
  const isUnescaped = (entity: string): boolean => entity === '&amp;' && reply.prose.includes('&')
  const lost = wanted.find((own) => !found.includes(own) && (!TYPOGRAPHIC_ENTITY.test(own) || isUnescaped(own)))
  if (lost) return { kind: 'changed-entity', reason: `${lost} must stay exactly as it is` }

  // Only a source with entities or tags shows that the text is read as HTML.
  const isHtml = wanted.length > 0 || /<\/(?!mx*\d)/.test(source.text)
  const isAllowed = (entity: string): boolean =>
    wanted.includes(entity) || (isHtml && (wanted.length > 0 ? TYPOGRAPHIC_ENTITY : NO_BREAK_SPACE).test(entity))
  const added = found.find((entity) => !isAllowed(entity)) ?? reply.text.match(/&amp;#?\w+;/)?.[0]

  return added && !source.text.includes(added)
    ? { kind: 'changed-entity', reason: `the translation adds ${added}` }
    : undefined
}
