// One version of a project's files.
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { getOrCreate } from '../../src/runtime/core/collections.js'
import { type Entry, LIST, type TeamFormat } from './formats.js'

export type Files = ReadonlyMap<string, string>

/** An entry with what tells it from the others of its file. */
export interface PlacedEntry extends Entry {
  place: string
}

const recentlyParsed = new Map<string, Entry[]>()

/** The judge reads each file many times. */
function parsed(format: TeamFormat, text: string, isOutput: boolean) {
  if (recentlyParsed.size > 100) recentlyParsed.clear()
  return getOrCreate(recentlyParsed, `${format.name} ${isOutput} ${text}`, () => format.read(text, isOutput))
}

export class Tree {
  readonly files: Map<string, string>

  constructor(
    readonly format: TeamFormat,
    files: Files = new Map(),
  ) {
    this.files = new Map(files)
  }

  with(files: Files = this.files) {
    return new Tree(this.format, files)
  }

  sourcePath = (name: string) => `en/${name}.${this.format.sourceExtension}`
  outputPath = (name: string) => `de/${name}.${this.format.outputExtension}`
  lockPath = (name: string) => `.dragoman/locks/${this.sourcePath(name)}/de.lock`

  /** The documents that have a source. */
  get names() {
    return [...this.files.keys()].flatMap((path) => /^en\/(\w+)\./.exec(path)?.[1] ?? []).sort()
  }

  source(name: string) {
    return this.#read(this.sourcePath(name), false)
  }

  output(name: string) {
    return this.#read(this.outputPath(name), true)
  }

  writeSource(name: string, entries: Entry[]) {
    this.files.set(this.sourcePath(name), this.format.write(entries, { isOutput: false }))
  }

  writeOutput(name: string, entries: Entry[], isRespelt = false) {
    this.files.set(this.outputPath(name), this.format.write(entries, { isOutput: true, isRespelt }))
  }

  /** Leaves the file absent where there is no text. */
  put(path: string, text: string | undefined) {
    if (text === undefined) this.files.delete(path)
    else this.files.set(path, text)
  }

  /** Everything in the outputs and the archives, with or without a source. */
  get keptText() {
    const isKeeper = (path: string) => path.startsWith('de/') || path.startsWith('.dragoman/archive/')
    return Array.from(this.files, ([path, text]) => (isKeeper(path) ? text : '')).join('\n')
  }

  #read(path: string, isOutput: boolean): PlacedEntry[] {
    const text = this.files.get(path)
    let items = 0

    return (text ? parsed(this.format, text, isOutput) : []).map((entry, index) => {
      if (this.format.name === 'markdown') return { ...entry, place: String(index) }
      if (!this.format.isKeyed) return { ...entry, place: `${entry.key} ${(entry.stated ?? entry.forms)[0]}` }

      return { ...entry, place: entry.key === LIST ? `${LIST}.${items++}` : entry.key }
    })
  }
}

/** A new output that a killed run has yet to move to its place. */
export const isStaged = (path: string) => path.endsWith('.new.dragoman-tmp')

/** Without git's files, the state folder and the half-written files of a killed run. */
export function readFolder(root: string, prefix = ''): Map<string, string> {
  const files = readdirSync(join(root, prefix), { withFileTypes: true }).flatMap((entry): [string, string][] => {
    const path = prefix + entry.name
    if (/^\.git|^state$|\.dragoman-tmp$/.test(entry.name) && !isStaged(path)) return []

    return entry.isDirectory() ? [...readFolder(root, `${path}/`)] : [[path, readFileSync(join(root, path), 'utf8')]]
  })
  return new Map(files)
}

/** `present` is what the folder holds. */
export function writeFolder(root: string, files: Files, present: Files) {
  for (const path of differences(files, present)) {
    const text = files.get(path)
    if (text === undefined) {
      rmSync(join(root, path))
      continue
    }

    mkdirSync(dirname(join(root, path)), { recursive: true })
    writeFileSync(join(root, path), text)
  }
}

/** The lines that only one of two versions has. */
export function changedLines(before = '', after = '') {
  const [old, now] = [before, after].map((text) => text.split('\n').filter(Boolean))

  return [
    ...old.filter((line) => !now.includes(line)).map((line) => `    - ${line}`),
    ...now.filter((line) => !old.includes(line)).map((line) => `    + ${line}`),
  ]
}

export function differences(one: Files, other: Files) {
  return [...new Set([...one.keys(), ...other.keys()])].filter((path) => one.get(path) !== other.get(path)).sort()
}
