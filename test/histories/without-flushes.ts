// No history loses power, and each flush is a trip to another thread. Import this before the runtime.
import fs from 'node:fs'
import { syncBuiltinESMExports } from 'node:module'

Object.assign(fs, { fsync: (_descriptor: number, done: (error: null) => void) => done(null) })
syncBuiltinESMExports()
