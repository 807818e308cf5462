// The short version of `npm run histories`.
import { afterAll, expect, it } from 'vitest'
import { historyOf, PUBLISHED_EVERY } from './history.js'
import { Player } from './player.js'

const FIRST = (Number(process.env.SEED ?? 1) - 1) * 1000 + 1
const player = new Player()
afterAll(() => player.close())

it.each([0, 1].map((batch) => FIRST + batch * PUBLISHED_EVERY))(
  "no person's words are lost and no stale text passes in the histories from %i on",
  async (first) => {
    for (let seed = first; seed < first + PUBLISHED_EVERY; seed++) {
      const history = historyOf(seed)
      const fault = await player.faultOf(history)

      expect(fault && (await player.replay(await player.shrink(history, fault)))).toBeUndefined()
    }
  },
  600_000,
)
