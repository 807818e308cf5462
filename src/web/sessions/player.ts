import { useEffect, useMemo, useRef, useState } from 'preact/hooks'
import type { Problem } from '../../runtime/contracts/index.js'
import { problemOf, request } from '../service/api.js'

export interface Player {
  /** Undefined while nothing plays. */
  at?: { recording: string; ms: number }
  problem?: Problem
  play(recording: string, fromMs: number): Promise<void>
  stop(): void
}

/** Plays a recording chunk by chunk, so that its length does not matter. */
export function usePlayer(): Player {
  const [state, setState] = useState<Pick<Player, 'at' | 'problem'>>({})
  const audio = useMemo(() => new Audio(), [])
  const latest = useRef(0)

  function stop(): void {
    latest.current++
    audio.ontimeupdate = null
    audio.pause()
    URL.revokeObjectURL(audio.src)
    setState({})
  }

  async function play(recording: string, fromMs: number): Promise<void> {
    stop()
    const own = latest.current

    try {
      const response = await request(`audio?${new URLSearchParams({ recording, atMs: String(fromMs) })}`)
      const clip = await response.blob()
      if (own !== latest.current) return

      const startMs = Number(response.headers.get('x-start-ms'))
      audio.src = URL.createObjectURL(clip)
      audio.currentTime = (fromMs - startMs) / 1000
      audio.ontimeupdate = () => setState({ at: { recording, ms: Math.round(startMs + audio.currentTime * 1000) } })
      audio.onended = () => play(recording, Number(response.headers.get('x-end-ms')))
      await audio.play()
    } catch (error) {
      const problem = problemOf(error)
      // Asking past the last chunk is how a recording ends.
      if (own === latest.current && problem.code !== 'AUDIO_NOT_FOUND') setState({ problem })
    }
  }

  useEffect(() => stop, [])
  return { ...state, play, stop }
}
