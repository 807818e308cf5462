// Links to headings. A translated heading ends in an empty anchor with the source heading's id, which every site
// generator and GitHub keep, while `{#id}` is text to some and an error to MDX.
import GithubSlugger, { slug } from 'github-slugger'
import type { Nodes } from 'mdast'
import type { Change } from '../../../runtime/contracts/index.js'
import type { SlotMatch } from '../keyless/align.js'
import type { Aligned } from '../keyless/format.js'
import { pinningId } from './escaped-ids.js'
import type { MarkdownSlot } from './slot.js'

const PIN = /^<a id="([^"\s<>]+)"><\/a>$/
const FRAGMENT = /(?<=\]\(#|\]: #|href=["']#)[^\s"'()<>]+/g

/** Takes the anchors off the end of a heading's text. */
export function splitPins(text: string): { length: number; pins: string[] } {
  const pins: string[] = []
  let length = text.length

  for (let start = text.lastIndexOf('<a id="'); start > 0; start = text.lastIndexOf('<a id="', start - 1)) {
    const id = PIN.exec(text.slice(start, length))?.[1]
    if (id === undefined) break

    pins.unshift(id)
    length = start
  }
  return { length: text.slice(0, length).trimEnd().length, pins }
}

export function shownText(node: Nodes): string {
  if (node.type === 'text' || node.type === 'inlineCode') return node.value
  return 'children' in node ? node.children.map(shownText).join('') : ''
}

/** VitePress drops accents, and turns punctuation into hyphens where GitHub, Docusaurus and Starlight drop it. */
function vitePressSlug(text: string): string {
  const words = text
    .normalize('NFKD')
    .replace(/[\u0300-\u036f]/g, '')
    .toLowerCase()
    .split(/[\s!-/:-@[-`{-~“”‘’]+/)
  return words.filter(Boolean).join('-').replace(/^\d/, '_$&')
}

/** Gives each of a page's headings in turn its ids. */
export function slugMaker(): (text: string) => string[] {
  const github = new GithubSlugger()
  const counts = new Map<string, number>()

  return (text) => {
    const base = vitePressSlug(text)
    const count = counts.get(base) ?? 0
    counts.set(base, count + 1)

    // MkDocs numbers a repeated heading with an underscore.
    const slugs = new Set([github.slug(text), ...(count > 0 ? [`${base}-${count}`, `${base}_${count}`] : [base])])
    return [...slugs].filter((id) => id !== '' && !id.includes('\uE000'))
  }
}

const withoutCounter = (id: string): string => id.replace(/[-_]\d+$/, '')

/** Equal headings are numbered, so one that is added or removed changes the ids of the later ones. */
export function hasStalePins({ slot, place }: SlotMatch<MarkdownSlot>): boolean {
  const [id] = slot.heading?.slugs ?? []
  const pins = place?.heading?.pins ?? []
  if (place?.heading?.pinnedById && slot.heading?.attributes) return true

  return id !== undefined && !pins.includes(id) && pins.some((pin) => withoutCounter(pin) === withoutCounter(id))
}

function fragmentsIn(text = ''): Set<string> {
  return new Set(text.match(FRAGMENT)?.map((fragment) => decoded(fragment)))
}

function decoded(fragment: string): string {
  return new URLSearchParams(`id=${fragment.replaceAll('+', '%2B')}`).get('id') ?? fragment
}

export class Anchors {
  private readonly linkedInSource: Set<string>
  private readonly linkedInTarget: Set<string>
  /** A person's heading keeps its bytes, so links to it take the id that it has. */
  private readonly renamed = new Map<string, string>()

  constructor({ source, target, alignment }: Aligned<MarkdownSlot>, changes: ReadonlyMap<string, Change>) {
    this.linkedInSource = fragmentsIn(source.text)
    this.linkedInTarget = fragmentsIn(target?.text)

    for (const match of alignment.blocks.flatMap(({ slots }) => slots)) {
      const { key, slot, place } = match
      const isRewritten = (changes.get(key)?.forms[0] ?? place?.text) !== place?.text || hasStalePins(match)
      if (!slot.heading || !place?.heading || isRewritten) continue

      const { slugs, pins } = place.heading
      for (const [at, id] of slot.heading.slugs.entries()) {
        const own = slugs[at] ?? slugs[0]
        if (own !== undefined && !pins.includes(id) && !slugs.includes(id)) this.renamed.set(id, own)
      }
    }
  }

  relink(text: string): string {
    return this.renamed.size === 0 ? text : text.replace(FRAGMENT, (id) => this.renamed.get(decoded(id)) ?? id)
  }

  /** The anchors or the id that end a heading whose text is `text`. `host` is the slot that it is written into. */
  pinsFor(text: string, host: MarkdownSlot, { slot, place }: SlotMatch<MarkdownSlot>): string {
    if (slot.heading === undefined) return ''

    const { slugs, pins, isTitle, pinnedById } = slot.heading
    const keepsIds = slug(text) === slug(slot.localText ?? slot.text)
    const needed = keepsIds ? [] : slugs.filter((id) => !isTitle || this.linkedInSource.has(id))

    // Links that a person wrote to the earlier translation go on working.
    const former = place?.heading ? [...(place.text === text ? [] : place.heading.slugs), ...place.heading.pins] : []
    const kept = former.filter((id) => this.linkedInTarget.has(id) && !this.linkedInSource.has(id) && id !== slug(text))

    const takesId =
      pinnedById && !isTitle && (host.heading?.attributes === '' || (host !== slot && host.heading?.pinnedById))
    const ids = takesId ? [...pins, ...kept.filter((id) => id !== needed[0])] : [...pins, ...needed, ...kept]
    const anchors = [...new Set(ids)].map((id) => `<a id="${id}"></a>`).join('')
    const attributes = takesId ? slot.heading.attributes || pinningId(needed[0]) : ''

    // A backslash at the end of the text would escape the first anchor's "<".
    return (anchors && text.endsWith('\\') ? ` ${anchors}` : anchors) + attributes
  }
}
