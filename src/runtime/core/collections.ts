/** A `Map` or a `WeakMap`. */
interface Store<Key, Value> {
  has(key: Key): boolean
  get(key: Key): Value | undefined
  set(key: Key, value: Value): unknown
}

/** The value under a key, made and stored on first use. */
export function getOrCreate<Key, Value>(map: Store<Key, Value>, key: Key, create: () => Value): Value {
  if (!map.has(key)) map.set(key, create())
  return map.get(key) as Value
}

export function groupBy<Item, Key>(items: Iterable<Item>, keyOf: (item: Item) => Key): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>()
  for (const item of items) addTo(groups, keyOf(item), item)
  return groups
}

export function sum<Item>(items: Iterable<Item>, amountOf: (item: Item) => number): number {
  let total = 0
  for (const item of items) total += amountOf(item)
  return total
}

export function chunked<Item>(items: readonly Item[], size: number): Item[][] {
  return Array.from({ length: Math.ceil(items.length / size) }, (_, page) =>
    items.slice(page * size, (page + 1) * size),
  )
}

/** For maps in which most keys have one value: `push` would reserve room for seventeen. */
export function addTo<Key, Value>(map: Map<Key, Value[]>, key: Key, value: Value): void {
  const values = map.get(key)
  if (values) values.push(value)
  else map.set(key, [value])
}

/** Grouping a list takes about as long as this many searches through it. */
const SEARCHES_BEFORE_GROUPING = 8

/** Finds the items with a key. A list that is asked only a few times is not worth grouping. */
export function finderBy<Item, Key>(items: readonly Item[], keyOf: (item: Item) => Key): (key: Key) => readonly Item[] {
  let groups: Map<Key, Item[]> | undefined
  let searches = 0

  return (key) => {
    if (++searches <= SEARCHES_BEFORE_GROUPING) return items.filter((item) => keyOf(item) === key)

    groups ??= groupBy(items, keyOf)
    return groups.get(key) ?? []
  }
}
