// `npm run histories`. Given seeds, it plays only those. With `--cli PATH` it plays another build.
import './without-flushes.js'
import { parseArgs } from 'node:util'
import { commandLine, inProcess } from './drivers.js'
import { historyOf } from './history.js'
import { Player } from './player.js'

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    from: { type: 'string', default: '1' },
    count: { type: 'string', default: '10000' },
    /** 200 plays only published histories, if `from` is one. */
    every: { type: 'string', default: '1' },
    /** How many of the failing histories to shorten and print. */
    show: { type: 'string', default: '3' },
    cli: { type: 'string' },
  },
})
const { from, count, every, show, cli } = values
const player = new Player(cli ? (root) => commandLine(root, cli) : inProcess)
const range = Array.from({ length: Number(count) }, (_, index) => Number(from) + index * Number(every))
const seeds = positionals.length > 0 ? positionals.map(Number) : range
let steps = 0
let failed = 0

for (const [index, seed] of seeds.entries()) {
  const history = historyOf(seed)
  const fault = await player.faultOf(history)
  steps += history.steps.length

  if (fault) {
    console.log(`${history.seed} ${history.format.name} ${fault.message.split('\n')[0].slice(0, 200)}`)
    if (++failed <= Number(show)) console.log(`${await player.replay(await player.shrink(history, fault))}\n`)
  }
  if ((index + 1) % 500 === 0) console.log(`${index + 1} played, ${failed} failed`)
}

await player.close()
const { user, system } = process.cpuUsage()
console.log(
  `${seeds.length} histories of ${steps} steps, ${failed} failed, ${Math.round((user + system) / 1e6)} s of CPU`,
)
process.exitCode = failed > 0 ? 1 : 0
