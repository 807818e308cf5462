// Consumers that compile a file first. A compiler refuses a whole file, so each fault is traced to its entry by line.
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { execa } from 'execa'
import { type Consumer, categoryOf, type Lookup, type Shown } from './lookup.js'
import { compiledGettext, type Formatting, java } from './programs.js'
import { gettextEntries, readText } from './read.js'

interface Compiled {
  /** By key. One that belongs to no entry is under `WHOLE_FILE`. */
  errors: Map<string, string>
  /** What is left to show for an entry that compiled. */
  next(lookup: Lookup): Lookup & { pattern?: string }
}

const WHOLE_FILE = ''

function compiling(compile: (file: string, folder: string) => Promise<Compiled>, show: Consumer): Consumer {
  return async (lookups) => {
    const scratch = mkdtempSync(join(tmpdir(), 'dragoman-judge-'))

    try {
      const files = new Map<string, Compiled>()
      for (const { file } of lookups)
        if (!files.has(file)) files.set(file, await compile(file, mkdtempSync(join(scratch, 'file-'))))

      const errorOf = ({ file, key }: Lookup) =>
        files.get(file)!.errors.get(key) ?? files.get(file)!.errors.get(WHOLE_FILE)
      const accepted = lookups.filter((lookup) => !errorOf(lookup))
      const shown = (await show(accepted.map((lookup) => files.get(lookup.file)!.next(lookup)))).values()

      return lookups.map((lookup): Shown => (errorOf(lookup) ? { error: errorOf(lookup) } : shown.next().value!))
    } finally {
      rmSync(scratch, { recursive: true })
    }
  }
}

/** Each complaint of a compiler that names a line, with the offset at which that line ends. */
function complaints(stderr: string, text: string) {
  const lineEnds = [...text.matchAll(/$/gm)].map(({ index }) => index)

  return [...stderr.matchAll(/^\S+?:(\d+):(?:\d+:)? (?!warning)(.*)/gm)].map(([, line, message]) => ({
    offset: lineEnds[Number(line) - 1] ?? text.length,
    message: message!,
  }))
}

async function msgfmt(checks: string[], file: string, folder: string): Promise<Compiled> {
  const compiled = join(folder, 'messages.mo')
  const run = (...flags: string[]) => execa('msgfmt', [...flags, '-o', compiled, file], { reject: false })
  const checked = await run(...checks)
  if (checked.exitCode === undefined) throw checked

  const text = readText(file).replaceAll('\r', '')
  const errors = new Map<string, string>()

  if (checked.failed) {
    for (const { offset, message } of complaints(checked.stderr, text)) {
      const block = text.slice(0, offset).split('\n\n').at(-1)! + text.slice(offset).split('\n\n', 1)[0]
      errors.set(gettextEntries(block)[0]?.key ?? WHOLE_FILE, message)
    }
    if ((await run()).failed || errors.size === 0) errors.set(WHOLE_FILE, checked.stderr)
  }
  return { errors, next: (lookup) => ({ ...lookup, file: compiled }) }
}

export const gettext = (formatting: Formatting, checks = ['--check']) =>
  compiling((file, folder) => msgfmt(checks, file, folder), compiledGettext(formatting))

const RESOURCE = /<(string|plurals|string-array)\s[^>]*?name="([^"]+)"(?:[^>]*\/>|.*?<\/\1>)/gs
/** A quantity if there is one, the text, its styles and its place. The dump escapes no quote, so the line's end tells. */
const DUMPED_VALUE = /^ +(?:\(\) (?:\(styled string\) )?|(\w+)=)"(.*?)"(?: \S+:\d+,\d+)*(?: src=\S+)?$/gms

async function aapt2(file: string, folder: string): Promise<Compiled> {
  const errors = new Map<string, string>()
  const text = readText(file).replaceAll('\r', '')

  function compile(xml: string) {
    mkdirSync(join(folder, 'values'), { recursive: true })
    writeFileSync(join(folder, 'values/strings.xml'), xml)
    return execa('aapt2', ['compile', 'values/strings.xml', '-o', '.'], { cwd: folder, reject: false })
  }

  const first = await compile(text)
  if (first.exitCode === undefined) throw first

  const resources = [...text.matchAll(RESOURCE)]
  for (const { offset, message } of complaints(first.stderr, text))
    errors.set(resources.findLast(({ index }) => index < offset)?.[2] ?? WHOLE_FILE, message)

  const rest = first.failed
    ? await compile(text.replace(RESOURCE, (xml, _, name) => (errors.has(name) ? '' : xml)))
    : first
  if (rest.failed) return { errors: errors.set(WHOLE_FILE, rest.stderr), next: (lookup) => lookup }

  const strings = readDump((await execa('aapt2', ['dump', 'apc', 'values_strings.arsc.flat'], { cwd: folder })).stdout)
  return {
    errors,
    next(lookup) {
      const forms = strings.get(lookup.key)
      return { ...lookup, pattern: forms?.[categoryOf(lookup) ?? 'other'] ?? forms?.other ?? '' }
    },
  }
}

/** Each resource's texts by quantity. A plain string counts as `other`. */
function readDump(dump: string) {
  const [, ...parts] = dump.split(/^ +resource \w+ \w+\/(\S+)\n/m)
  const strings = new Map<string, Record<string, string>>()

  for (let at = 0; at < parts.length; at += 2) {
    const values = [...parts[at + 1]!.matchAll(DUMPED_VALUE)]
    const texts = values.map(([, quantity = 'other', text]) => [quantity, text!.replace(/\n {8,10}/g, '\n')])
    strings.set(parts[at]!, Object.fromEntries(texts))
  }
  return strings
}

/** Android fills in a compiled string with Java's formatter. */
export const android = compiling(aapt2, (lookups) => java('Formatter', lookups))
