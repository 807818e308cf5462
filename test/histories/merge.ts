// A merge of two branches by git and a hurried person, without Dragoman.
import { spawnSync } from 'node:child_process'
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Dice } from './dice.js'
import { LIST } from './formats.js'
import type { Tree } from './tree.js'

function mergeLines(folder: string, favour: string, versions: string[]) {
  const paths = versions.map((_, index) => join(folder, `version-${index}`))
  for (const [index, path] of paths.entries()) writeFileSync(path, versions[index])

  return spawnSync('git', ['merge-file', '--stdout', favour, ...paths], { encoding: 'utf8' }).stdout
}

/** Nobody commits a file that cannot be read, has no entry, or has one twice. */
function isSound({ format }: Tree, path: string, text: string) {
  const isOutput = path.startsWith('de/')

  try {
    const entries = format.read(text, isOutput)
    const keys = format.isKeyed
      ? text.match(/\b(k|own)\d+\w*/g)
      : entries.map((own) => own.key + (own.stated ?? own.forms))
    const isWhole =
      text.trim() === format.write(entries, { isOutput }).trim() ||
      (isOutput && format.name !== 'xliff' && format.name !== 'gettext')

    return isWhole && entries.length > 0 && new Set(keys).size === (keys?.length ?? 0) && text.split(LIST).length <= 2
  } catch {
    return false
  }
}

/** Where both have changed a file, takes one side whole, or merges lines and takes one side of each conflict. */
export function mergeTrees(ancestor: Tree, ours: Tree, theirs: Tree, dice: Dice, folder: string) {
  const merged = ours.with()

  for (const path of [...new Set([...ours.files.keys(), ...theirs.files.keys()])].sort()) {
    const [old, our, their] = [ancestor, ours, theirs].map(({ files }) => files.get(path))
    if (their === old || their === our) continue

    const side = our === old || dice.oneIn(2) ? 'theirs' : 'ours'
    merged.put(path, side === 'theirs' ? their : our)
    if (our === old || !our || !their || dice.oneIn(2)) continue

    if (path.startsWith('.dragoman/')) {
      merged.put(path, withConflictMarkers(our, their))
      continue
    }

    const text = mergeLines(folder, `--${side}`, [our, old ?? '', their])
    if (isSound(merged, path, text)) merged.put(path, text)
  }
  return merged.names.length > 0 ? merged : ours
}

export function withConflictMarkers(ours: string, theirs: string) {
  return `<<<<<<< ours\n${ours}=======\n${theirs}>>>>>>> theirs\n`
}
