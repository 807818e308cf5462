// Translates a copy of the example project with the embedded model.
import { spawnSync } from 'node:child_process'
import { cpSync, mkdtempSync, readFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { npm, ROOT } from './packages.js'

npm('run --silent build')

const copy = mkdtempSync(join(tmpdir(), 'dragoman-demo-'))
cpSync(join(ROOT, 'examples/shop'), copy, { recursive: true })

const { status } = spawnSync(process.execPath, [join(ROOT, 'bin/run.js'), 'translate'], { cwd: copy, stdio: 'inherit' })
if (status !== 0) process.exit(status ?? 1)

const [_header, ...entries] = readFileSync(join(copy, 'locale/de/LC_MESSAGES/shop.po'), 'utf8').split('\n\n')
console.log(`\n${entries.join('\n\n')}\nThe translated project is in ${copy}`)
