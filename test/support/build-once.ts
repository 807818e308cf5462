import { readdirSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { execa } from 'execa'

const changedAt = (path: string) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0

/** Tests run the built command, as users do. It is built again only when something it is made from has changed. */
export async function setup() {
  const inputs = ['src', 'scripts', 'testing'].flatMap((folder) => [
    folder,
    ...readdirSync(folder, { recursive: true, encoding: 'utf8' }).map((path) => join(folder, path)),
  ])
  const builtAt = changedAt('oclif.manifest.json')

  if ([...inputs, 'package.json', 'package-lock.json'].some((path) => changedAt(path) >= builtAt))
    await execa('npm', ['run', 'build'])
}
