import type { Problem } from '../../runtime/contracts/index.js'
import { problemOf, request } from '../service/api.js'
import { Signal } from '../service/signal.js'
import type { SessionDetails } from './types.js'

export interface Playback {
  /** On the session's timeline. Undefined when it is stopped. */
  atMs?: number
  isPlaying: boolean
  problem?: Problem
}

/** Plays a session's recordings chunk by chunk, so that their length does not matter. */
export class Player {
  readonly playback = new Signal<Playback>({ isPlaying: false })

  readonly #audio = new Audio()
  #playing = new AbortController()

  constructor(private readonly recordings: () => SessionDetails['recordings']) {}

  async play(fromMs: number): Promise<void> {
    const recording = this.recordings().find(({ offsetMs, durationMs }) => fromMs < offsetMs + durationMs)
    if (!recording) return this.stop()

    const { id, offsetMs, durationMs } = recording
    const signal = this.#silence()
    this.playback.value = { atMs: fromMs, isPlaying: true }

    try {
      const query = new URLSearchParams({ recording: id, atMs: String(fromMs - offsetMs) })
      const response = await request(`audio?${query}`, { signal })
      const clip = await response.blob()
      signal.throwIfAborted()

      const timeIn = (header: string): number => offsetMs + Number(response.headers.get(header))
      await this.#playClip(clip, { startMs: timeIn('x-start-ms'), endMs: timeIn('x-end-ms') }, fromMs, signal)
    } catch (error) {
      if (signal.aborted) return

      const problem = problemOf(error)
      // Rounding may leave a millisecond after the last chunk.
      if (problem.code === 'AUDIO_NOT_FOUND') await this.play(offsetMs + durationMs)
      else this.playback.value = { isPlaying: false, problem }
    }
  }

  pause(atMs = this.playback.value.atMs): void {
    this.#silence()
    this.playback.value = { atMs, isPlaying: false }
  }

  stop(): void {
    this.#silence()
    this.playback.value = { isPlaying: false }
  }

  seek(toMs: number): void {
    if (this.playback.value.isPlaying) void this.play(toMs)
    else this.pause(toMs)
  }

  #playClip(clip: Blob, span: { startMs: number; endMs: number }, fromMs: number, signal: AbortSignal): Promise<void> {
    const audio = this.#audio
    const tellPosition = (): void => {
      const atMs = Math.round(span.startMs + audio.currentTime * 1000)
      this.playback.value = { atMs: Math.max(fromMs, atMs), isPlaying: true }
    }

    audio.src = URL.createObjectURL(clip)
    audio.currentTime = (fromMs - span.startMs) / 1000
    audio.addEventListener('timeupdate', tellPosition, { signal })
    audio.addEventListener('ended', () => this.play(span.endMs), { signal })
    return audio.play()
  }

  /** Returns the signal for whatever plays next. */
  #silence(): AbortSignal {
    this.#playing.abort()
    this.#playing = new AbortController()
    this.#audio.pause()
    URL.revokeObjectURL(this.#audio.src)
    return this.#playing.signal
  }
}
