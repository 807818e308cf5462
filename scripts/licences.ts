import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'

const PACKAGE_FOLDER = /^.*node_modules\/((?:@[^/]+\/)?[^/]+)/

/** The licence of every package that has a file in the bundle. */
export function licenceNotices(bundledFiles: readonly string[]): string {
  const folders = new Map<string, string>()
  for (const file of bundledFiles) {
    const [folder, name] = PACKAGE_FOLDER.exec(file) ?? []
    if (folder && name) folders.set(name, folder)
  }

  return [...folders]
    .sort()
    .map(([name, folder]) => `${name}\n\n${licenceOf(folder).trim()}\n`)
    .join(`\n${'-'.repeat(80)}\n\n`)
}

function licenceOf(folder: string): string {
  const file = readdirSync(folder).find((name) => /^licen[cs]e/i.test(name))
  if (file) return readFileSync(join(folder, file), 'utf8')

  const { license } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8')) as { license: string }
  return `Licence: ${license}`
}
