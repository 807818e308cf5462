// Damaged files, and what must hold for any file that a format accepts.
import assert from 'node:assert/strict'
import fc from 'fast-check'
import { type Change, DragomanError, type Format, type Reading, type Unit } from '../src/runtime/contracts/index.js'
import { complaintAbout, Host, type HostOptions, shout } from './host.js'
import { mutate, mutations, SYNTAX } from './mutations.js'

/** Any Unicode, rich in the characters that formats give a meaning to. The runtime handles white space at the ends. */
export const anyText = fc
  .array(fc.oneof({ arbitrary: fc.constantFrom(...SYNTAX), weight: 4 }, fc.string({ unit: 'binary', maxLength: 3 })), {
    minLength: 1,
    maxLength: 12,
  })
  .map((pieces) => pieces.join('').trim())
  .filter((text) => text !== '')

export interface DamageTrial {
  /** The source from which the lock was made. Without it there is no lock. */
  earlier?: string
  source: string
  target: string | undefined
  /** Added to one unit's translation, which is then written even if the unit has one. */
  reply?: { unit: number; text: string }
}

/** A damaged source with no translation yet, or a sound one's damaged translation, or a source edited since its own. */
export function trialsFrom(
  samples: { source: string; target: string }[],
  { holdsAllLocales }: HostOptions,
): fc.Arbitrary<DamageTrial> {
  const reply = fc.option(fc.record({ unit: fc.nat(100), text: anyText }), { nil: undefined, freq: 2 })
  const kind = fc.constantFrom('new', 'target edited', 'source edited')

  return fc
    .tuple(fc.constantFrom(...samples), kind, mutations, reply)
    .map(([sample, kind, mutations, reply]): DamageTrial => {
      const damaged = (text: string) => mutations.reduce(mutate, text)

      if (kind === 'new') return { source: damaged(sample.source), target: undefined, reply }
      if (holdsAllLocales) return { source: damaged(sample.target), target: undefined, reply }
      if (kind === 'source edited')
        return { earlier: sample.source, source: damaged(sample.source), target: sample.target, reply }
      return { earlier: sample.source, source: sample.source, target: damaged(sample.target), reply }
    })
}

function readOrRefuse(host: Host, { source, target }: DamageTrial): Reading | undefined {
  try {
    return host.read(source, target)
  } catch (error) {
    if (!(error instanceof DragomanError)) throw error

    assert.ok((error.line ?? 0) >= 1, `A refusal names no line: ${error.message}`)
    assert.doesNotMatch(error.message, /\[object |: undefined/)
    return undefined
  }
}

/** What a document's lock records besides its text. */
const MEMO = /^(order|markup|insertion):/

function isDone({ translation, formerId }: Unit): boolean {
  if (!translation || formerId) return false
  return translation.omitted || (translation.forms.every(Boolean) && !translation.draft)
}

export function assertSound({ units }: Reading): void {
  assert.equal(new Set(units.map(({ key }) => key)).size, units.length, 'Two units have one key')

  for (const { text, masks = [] } of units.flatMap(({ forms }) => forms)) {
    const offsets = [0, ...masks.flatMap(({ start, end }) => [start, end]), text.length]
    assert.deepEqual(
      offsets,
      offsets.toSorted((a, b) => a - b),
      'Masks are out of order',
    )
  }
}

function changesFor({ units }: Reading, format: Format, { reply }: DamageTrial): Map<string, Change> {
  const worded = units.filter(({ verbatim, translation }) => !verbatim && !translation?.omitted)
  const chosen = reply && worded[reply.unit % worded.length]
  const changes = new Map<string, Change>()

  for (const unit of units.filter((unit) => unit === chosen || !isDone(unit))) {
    const forms = shout(unit).map((text) => (unit === chosen ? `${text.trim()} ${reply?.text}`.trim() : text))
    const isRefused = !unit.verbatim && forms.some((text, at) => complaintAbout(format, text, unit, at))
    if (!isRefused) changes.set(unit.key, { forms })
  }
  return changes
}

/** `gaps` is `refused` for the formats that have no keys. */
type Options = HostOptions & { gaps?: string; normalise?(text: string): string }

export async function assertSurvives(options: Options, trial: DamageTrial): Promise<void> {
  const { format, normalise = (text: string) => text } = options
  const { earlier, source, target } = trial
  const host = new Host(options)
  const machines = earlier === undefined ? undefined : host.write(earlier, undefined)

  const before = readOrRefuse(host, trial)
  if (!before || before.doubt) return
  assertSound(before)

  const changes = changesFor(before, format, trial)
  const written = host.write(source, target, ({ key }) => changes.get(key))
  if (written === undefined) return

  // A damaged page can swallow what is added to it, as an open fence does. The runtime then keeps the file as it was.
  if (options.gaps === 'refused' && target !== undefined && target !== machines) {
    readOrRefuse(host, { source, target: written })
    return
  }

  const after = host.read(source, written)
  const found = new Map(after.units.map(({ key, translation }) => [key, translation?.forms.map(normalise)]))
  assert.equal(after.doubt, undefined, 'The output is in doubt')

  for (const unit of before.units.filter((unit) => !MEMO.test(unit.key))) {
    const change = changes.get(unit.key)
    const forms = change?.forms ?? (isDone(unit) ? unit.translation?.forms : undefined) ?? []
    const fault = change ? 'Written text does not read back' : 'Other text has changed'
    if (forms.some((text) => text.trim())) assert.deepEqual(found.get(unit.key), forms.map(normalise), fault)
  }
  await format.validate?.(host.pair(source, written), changes)

  // An anchor that only a dropped alias used goes on the next run.
  if (changes.size === 0 || after.orphans.some(({ retired }) => !retired)) return

  const again = host.write(source, written, (unit) => (isDone(unit) ? unit.translation?.forms : undefined))
  assert.equal(again, written, 'Its own text, spliced back in, changes the file')
}
