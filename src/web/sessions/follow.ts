// The two ways in which the screen moves by itself: with the newest turn, and with the sound.
import type { Reader } from './reader.js'
import { spanOf } from './timeline.js'

/** Less than this is a nudge, or the browser's own correction for a turn that has left at the top. */
const NEAR_END_PX = 120

export function scrollToEnd(): void {
  scrollTo(0, document.documentElement.scrollHeight)
}

/** Whoever scrolls back wants to read there. Returns the function that stops it. */
export function stopFollowingOnScroll(reader: Reader): () => void {
  let lastY = scrollY

  function onScroll(): void {
    const isAway = document.documentElement.scrollHeight - innerHeight - scrollY > NEAR_END_PX
    if (reader.isFollowing && reader.isSettled && isAway && scrollY < lastY) reader.toggleFollowing()
    lastY = scrollY
  }

  addEventListener('scroll', onScroll)
  return () => removeEventListener('scroll', onScroll)
}

/** The current turn moves with the sound, until the person goes elsewhere or types. Returns the function that stops it. */
export function moveWithPlayer(reader: Reader): () => void {
  let lastHeardId: number | undefined

  return reader.player.playback.subscribe(() => {
    const { session, current, heard } = reader
    const { atMs = 0, isPlaying } = reader.player.playback.value
    const wasHeard = current !== undefined && current.id === lastHeardId
    lastHeardId = heard?.id

    if (!session || !wasHeard || !isPlaying) return

    const hasSoundMovedOn = heard !== current && atMs >= (spanOf(session, current)?.startMs ?? 0)
    const isTyping = document.activeElement instanceof HTMLTextAreaElement
    if (!hasSoundMovedOn || isTyping || reader.isFiltered || !reader.isSettled) return

    const keepsFocus = !document.activeElement?.matches('.turn')
    reader.goToTurn(heard?.position ?? current.position + 1, { keepsFocus })
  })
}
