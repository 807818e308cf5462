// npm runs this before it packs a clone, or installs one from git.
import { execSync } from 'node:child_process'
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { installPackages, npm, ROOT } from './packages.js'

const isGlobalFromGit = process.env.npm_config_global === 'true' && /_cacache.tmp.git-clone/.test(ROOT)

// Here npm would install a link to its own temporary clone, and then delete that clone.
if (isGlobalFromGit && execSync('npm config get install-links').toString().trim() !== 'true') {
  console.error('To install Dragoman globally from git, add --install-links to the command.')
  process.exit(1)
}

// After `npm install` in a clone, the packages are there already.
if (!existsSync(join(ROOT, 'node_modules/tsx'))) installPackages()
npm('run --silent build')
