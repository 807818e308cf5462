#!/usr/bin/env node
// Builds the current source, then runs it.
import { execFileSync } from 'node:child_process'

execFileSync('npm', ['run', '--silent', 'build'], { cwd: new URL('..', import.meta.url), stdio: ['ignore', 2, 2] })
await import('./run.js')
