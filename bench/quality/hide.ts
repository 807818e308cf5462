// Takes the sample's translations out of a working copy, for a tool that has no `eval`.
import { readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Unit } from '../../src/runtime/contracts/index.js'
import type { Inspection } from '../../src/runtime/project/planning/inspect.js'
import { wordingOf } from '../../src/runtime/runs/evaluation/sample.js'
import type { Mode } from './cases.js'
import { inspectProject } from './project.js'

type Tree = { [key: string]: Tree | string }

const MARK = 'marked for removal'

/** Afterwards the sample is all that a run has to translate. Units that it would also ask for leave the source. */
export function hideInJson(folder: string, inspection: Inspection, sample: readonly Unit[], mode: Mode): void {
  const { target, units } = inspection
  const wordings = new Set(sample.map(wordingOf))
  const unwanted = units
    .filter(({ unit, decision }) => mode === 'new' || decision.action !== 'keep' || wordings.has(wordingOf(unit)))
    .map(({ unit }) => unit)
    .filter((unit) => !unit.verbatim && !sample.includes(unit))

  remove(join(folder, target.source), marked(inspection, unwanted))
  if (mode === 'new') rmSync(join(folder, target.output))
  else remove(join(folder, target.output), marked(inspection, [...unwanted, ...sample]))
}

/**
 * A paragraph that is deleted would stay out. So the pages are pseudo-localised, which a real model redoes, and then
 * get back all of people's text but the sample's.
 */
export async function hideInPages(
  folder: string,
  inspections: readonly Inspection[],
  sample: readonly Unit[],
  pseudoLocalise: () => Promise<unknown>,
): Promise<void> {
  const wordings = new Set(sample.map(wordingOf))
  const shown = new Map(
    inspections.map(({ target, reading }) => [
      target.output,
      reading.units.filter((unit) => unit.translation && !wordings.has(wordingOf(unit))),
    ]),
  )

  for (const output of shown.keys()) rmSync(join(folder, output))
  await pseudoLocalise()

  for (const { target, format, pair } of await inspectProject(folder)) {
    const changes = new Map(shown.get(target.output)!.map((unit) => [unit.key, { forms: unit.translation!.forms }]))
    writeFileSync(join(folder, target.output), format.write(pair, changes)!)
  }
}

/** The output with a mark for each of the units. The format knows where a key is, so nothing here has to. */
function marked({ format, pair }: Inspection, units: readonly Unit[]): Tree {
  const changes = new Map(units.map(({ key, forms }) => [key, { forms: forms.map(() => MARK) }]))
  return JSON.parse(format.write(pair, changes) ?? '{}')
}

function remove(file: string, marks: Tree): void {
  writeFileSync(file, `${JSON.stringify(without(JSON.parse(readFileSync(file, 'utf8')), marks), null, 2)}\n`)
}

function without(tree: Tree, marks: Tree): Tree {
  // An ARB file describes a message under its key with `@` in front.
  const kept = Object.entries(tree).filter(([key]) => marks[key.replace(/^@/, '')] !== MARK)
  const pruned = kept.map(([key, value]) => {
    const below = marks[key]
    return [key, typeof value === 'object' && typeof below === 'object' ? without(value, below) : value] as const
  })

  return Array.isArray(tree) ? (pruned.map(([, value]) => value) as unknown as Tree) : Object.fromEntries(pruned)
}
