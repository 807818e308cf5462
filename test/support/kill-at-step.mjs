// Preloaded with --import: kills the process just before its KILL_AT_STEP-th rename or removal of a file.
import fs from 'node:fs'
import { syncBuiltinESMExports } from 'node:module'

let steps = 0

for (const name of ['renameSync', 'rmSync']) {
  const original = fs[name]
  fs[name] = (path, ...rest) => {
    if (fs.existsSync(path) && ++steps === Number(process.env.KILL_AT_STEP)) process.kill(process.pid, 'SIGKILL')
    return original(path, ...rest)
  }
}
syncBuiltinESMExports()
