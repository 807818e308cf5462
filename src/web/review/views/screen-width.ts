import { Signal } from '../../service/signal.js'

const wideScreen = matchMedia('(width >= 64rem)')

/** Whether the details fit beside the list. */
export const isWide = new Signal(wideScreen.matches)
wideScreen.addEventListener('change', ({ matches }) => {
  isWide.value = matches
})
