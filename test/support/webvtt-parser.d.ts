declare module 'webvtt-parser' {
  interface ParsedCue {
    startTime: number
    endTime: number
    text: string
    tree: { children: { name?: string }[] }
  }

  const webvtt: {
    WebVTTParser: new (entities?: object) => { parse(text: string): { cues: ParsedCue[]; errors: unknown[] } }
  }
  export default webvtt
}
