// Loaded into every measured process: it notes the peak memory, and refuses any connection but to the simulator's host.
const { appendFileSync } = require('node:fs')
const { Socket } = require('node:net')

const { connect } = Socket.prototype

Socket.prototype.connect = function connectToLoopbackOnly(...args) {
  // Node passes its own calls on as one array of normalised arguments.
  const [target, host] = args.flat()
  if ((target?.host ?? host) === '127.0.0.1') return connect.apply(this, args)

  process.nextTick(() => this.destroy(new Error('The benchmark allows no connection but to 127.0.0.1')))
  return this
}

process.on('exit', () => appendFileSync(process.env.BENCH_MEMORY_FILE, `${process.resourceUsage().maxRSS}\n`))
