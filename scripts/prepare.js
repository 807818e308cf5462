// npm runs this before it packs a clone, or installs one from git.
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { installPackages, npm, ROOT } from './packages.js'

const { npm_config_global: global, npm_config_install_links: installLinks } = process.env

// Here npm would install a link to its own temporary clone, and then delete that clone.
if (global === 'true' && installLinks !== 'true' && /_cacache.tmp.git-clone/.test(ROOT)) {
  console.error('To install Dragoman globally from git, add --install-links to the command.')
  process.exit(1)
}

// After `npm install` in a clone, the packages are there already.
if (!existsSync(join(ROOT, 'node_modules/tsx'))) installPackages()
npm('run --silent build')
