// The keys of front matter whose values readers see, in the common site generators and their themes.

const under = (parent: string, keys: string[]): string[] => keys.map((key) => `${parent}.${key}`)

const SHOWN = new Set([
  ...['title', 'subtitle', 'description', 'summary', 'excerpt'],
  // Docusaurus
  ...['sidebar_label', 'pagination_label'],
  // Hugo
  ...['linkTitle', 'linktitle', 'image.alt', ...under('cover', ['alt', 'caption'])],
  // Starlight and VitePress. A hero's `name` is the product's.
  ...under('hero', ['title', 'text', 'tagline', 'image.alt', 'actions[].text']),
  ...under('sidebar', ['label', 'badge', 'badge.text']),
  ...[
    'banner.content',
    'head[title].content',
    ...under('prev', ['label', 'text']),
    ...under('next', ['label', 'text']),
  ],
])
const SHOWN_AT_HOME = new Set(under('features[]', ['title', 'details', 'linkText']))
/** These hold a link's text in some sites, and a page's path in others. */
const NEIGHBOURS = new Set(['prev', 'next'])
const PAGE_PATH = /^[a-z\d_.-]*$|^[\w.:#-]*\/\S*$/

/** `layout` is the value of the page's own key of that name. */
export function isShownKey(path: string, value: string, layout: unknown): boolean {
  return (
    SHOWN.has(path) ||
    (layout === 'home' && SHOWN_AT_HOME.has(path)) ||
    (NEIGHBOURS.has(path) && !PAGE_PATH.test(value))
  )
}
