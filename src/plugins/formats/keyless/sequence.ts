/** How far an alignment may stray from the straight path between the lists' starts and ends. */
const DRIFT = 24

/** The number of comparisons that `bestPairs` makes, at most. */
export function pairingCost(left: number, right: number): number {
  const [fewer, more] = left < right ? [left, right] : [right, left]
  return fewer * Math.min(more, more - fewer + 2 * DRIFT + 1)
}

/** The pairs with the highest total score that keep both lists' order. A score of 0 forbids a pair. */
export function bestPairs<A, B>(left: readonly A[], right: readonly B[], score: (a: A, b: B) => number): [A, B][] {
  if (left.length > right.length) return bestPairs(right, left, (b, a) => score(a, b)).map(([b, a]) => [a, b])

  const firstColumn = (row: number): number => Math.max(0, row - DRIFT)
  const lastColumn = (row: number): number => Math.min(right.length - 1, row + right.length - left.length + DRIFT)
  const rows: Float64Array[] = []
  const total = (row: number, column: number): number =>
    rows[row]?.[Math.max(column, firstColumn(row)) - firstColumn(row)] ?? 0

  // Each cell holds the best total for the two lists from there on.
  for (let row = left.length - 1; row >= 0; row--) {
    const cells = new Float64Array(lastColumn(row) - firstColumn(row) + 1)
    rows[row] = cells

    for (let column = lastColumn(row); column >= firstColumn(row); column--) {
      const paired = score(left[row] as A, right[column] as B) + total(row + 1, column + 1)
      cells[column - firstColumn(row)] = Math.max(paired, total(row + 1, column), total(row, column + 1))
    }
  }

  const pairs: [A, B][] = []
  for (let row = 0, column = 0; row < left.length && column < right.length; ) {
    column = Math.max(column, firstColumn(row))
    const [a, b] = [left[row] as A, right[column] as B]
    const gain = score(a, b)

    if (gain > 0 && total(row, column) === gain + total(row + 1, column + 1)) {
      pairs.push([a, b])
      row++
      column++
    } else if (total(row, column) === total(row + 1, column)) row++
    else column++
  }
  return pairs
}
