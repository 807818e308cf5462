/** Frames from `start` up to, but not including, `end`. Lists of spans are in order and do not overlap. */
export interface FrameSpan {
  start: number
  end: number
}

export function lengthOf({ start, end }: FrameSpan): number {
  return end - start
}

export function totalLength(spans: FrameSpan[]): number {
  return spans.reduce((sum, span) => sum + lengthOf(span), 0)
}

/** The parts of the spans that lie within the bounds. */
export function within(spans: FrameSpan[], bounds: FrameSpan): FrameSpan[] {
  return spans
    .map(({ start, end }) => ({ start: Math.max(start, bounds.start), end: Math.min(end, bounds.end) }))
    .filter((span) => lengthOf(span) > 0)
}

/** The parts of the bounds that the spans leave free. */
export function gaps(spans: FrameSpan[], bounds: FrameSpan): FrameSpan[] {
  const starts = [bounds.start, ...spans.map(({ end }) => end)]
  return within(
    starts.map((start, index) => ({ start, end: spans[index]?.start ?? bounds.end })),
    bounds,
  )
}

/** From the start of the first span to the end of the last. */
export function extent(spans: FrameSpan[]): FrameSpan {
  return { start: spans[0]?.start ?? 0, end: spans.at(-1)?.end ?? 0 }
}

/** Joins each span to the one before, unless a gap of at least `pause` frames lies between them. */
export function joined(spans: FrameSpan[], pause: number): FrameSpan[] {
  const whole = extent(spans)
  return gaps(
    gaps(spans, whole).filter((gap) => lengthOf(gap) >= pause),
    whole,
  )
}
