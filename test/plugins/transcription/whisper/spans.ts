/** Spans of frames, from the start and end of each in turn. */
export function spans(...edges: number[]) {
  return Array.from({ length: edges.length >> 1 }, (_, index) => ({
    start: edges[2 * index]!,
    end: edges[2 * index + 1]!,
  }))
}
