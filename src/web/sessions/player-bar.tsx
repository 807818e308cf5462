import type { VNode } from 'preact'
import { useState } from 'preact/hooks'
import { clockTime } from '../../runtime/speech/transcripts/timestamps.js'
import { useSignal } from '../service/signal.js'
import type { Reader } from './reader.js'

const STEP_MS = 1000

export function PlayerBar({ reader, durationMs }: { reader: Reader; durationMs: number }): VNode {
  const { atMs, isPlaying } = useSignal(reader.player.playback)
  // While the slider is held, the sound must not pull it back.
  const [draggedMs, setDraggedMs] = useState<number>()
  const shownMs = draggedMs ?? atMs ?? 0

  function seek(toMs: number): void {
    setDraggedMs(undefined)
    reader.player.seek(toMs)
    void reader.goToTime(toMs, { keepsFocus: true })
  }

  return (
    <section class="player" aria-label="Player">
      <button type="button" onClick={() => reader.playOrPause()}>
        {isPlaying ? 'Pause' : 'Play'}
      </button>
      <button type="button" aria-disabled={atMs === undefined} onClick={() => reader.player.stop()}>
        Stop
      </button>
      <input
        type="range"
        aria-label="Position"
        aria-valuetext={clockTime(shownMs)}
        max={durationMs}
        step={STEP_MS}
        value={shownMs}
        onInput={({ currentTarget }) => setDraggedMs(currentTarget.valueAsNumber)}
        onChange={({ currentTarget }) => seek(currentTarget.valueAsNumber)}
      />
      <span class="muted">
        {clockTime(shownMs)} / {clockTime(durationMs)}
      </span>
    </section>
  )
}
