#!/usr/bin/env node
// Builds the current source, then runs it.
import { npm } from '../scripts/packages.js'

npm('run --silent build')
await import('./run.js')
