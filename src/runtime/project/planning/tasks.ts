// Works out what one locale's files need from memory and from the model.
import type { Assignment, Message } from '../../translator/work.js'
import type { Displaced } from '../locks/archive.js'
import { isPersons, type Standing } from '../locks/lockfile.js'
import { sourceTextsOf } from '../locks/source-text.js'
import type { Target } from '../targets/target.js'
import { type Text, textOf } from './decide.js'
import { displacedTexts, droppedOrphans, identityOfText, isReplaced } from './displaced.js'
import type { InspectedUnit, Inspection } from './inspect.js'
import type { Identity } from './lineage.js'
import { noteWithLength } from './max-length.js'
import type { Donor, Memory } from './memory.js'
import { recall } from './recall.js'
import type { References } from './references.js'
import { contextsOf, titleOf, type UnitContext } from './unit-context.js'

/** A translation in hand. It applies only while its unit still has this identity. */
export interface Result extends Text {
  identity: Identity
  /** It replaces a model's translation even though that is up to date. */
  repairs?: boolean
  /** A person chose it, having seen this text in its place. */
  over?: readonly string[]
}

/** By unit key. */
export type Results = ReadonlyMap<string, Result>

/** A unit to ask the model about. */
export interface UnitMessage extends Message {
  key: string
  identity: Identity
  line: number
  /** What the answer will count as, where that is not simply the model's. */
  standing: Partial<Standing>
}

/** A target that has something to write, with the messages that it must ask for first. */
export interface Task extends Assignment {
  readonly target: Target
  readonly outputExists: boolean
  readonly messages: readonly UnitMessage[]
  /** What needs no request. */
  readonly reused: Results
  /** The people's texts that it will replace or drop. */
  readonly displaces: readonly Displaced[]
  /** The lockfiles of the targets that take over a model's text from this one. No archive holds that meanwhile. */
  readonly waitsFor: readonly string[]
}

export function tasksOf(
  inspections: readonly Inspection[],
  memory: Memory,
  references: References,
  refresh: boolean,
): Task[] {
  const donors = recall(memory, inspections, refresh)
  const moving = new Set(
    Array.from(donors, ([{ identity }, { forms }]) =>
      identityOfText({ input: identity.input, translation: [...forms] }),
    ),
  )
  const receivers = receiversOf(inspections, donors)
  const contexts = contextsOf(inspections, memory.examples, references, (inspected) =>
    isAsked(inspected, donors.get(inspected)),
  )

  return inspections.map((inspection) => {
    const { target, output, units } = inspection
    const displaced = displacedTexts(inspection, units.filter(isReplaced), droppedOrphans(inspection))
    const work = divide(inspection, contexts, donors)

    return {
      target,
      document: target.lock,
      brief: target.policy.brief,
      outputExists: Boolean(output),
      ...fileContextOf(inspection, memory, work.messages.length > 0),
      settlesTerms: true,
      ...work,
      displaces: displaced.filter((text) => !moving.has(identityOfText(text))),
      waitsFor: [...(receivers.get(target.lock) ?? [])],
    }
  })
}

/** What holds for all of a file's messages. */
export function fileContextOf(
  inspection: Inspection,
  { habits, examples }: Memory,
  asksAny: boolean,
): Pick<Assignment, 'habits' | 'title' | 'address'> {
  return { habits, title: titleOf(inspection), address: asksAny ? examples.addressFor(inspection.target) : undefined }
}

function isAsked({ decision }: InspectedUnit, donor: Donor | undefined): boolean {
  return decision.action === 'translate' && !donor?.forms.every(Boolean)
}

function divide(
  inspection: Inspection,
  contexts: ReadonlyMap<InspectedUnit, UnitContext>,
  donors: ReadonlyMap<InspectedUnit, Donor>,
): Pick<Task, 'messages' | 'reused'> {
  const messages: UnitMessage[] = []
  const reused = new Map<string, Result>()

  for (const inspected of inspection.units) {
    const { unit, identity, decision } = inspected
    if (decision.action === 'keep') continue

    const donor = donors.get(inspected)

    if (donor?.forms.every(Boolean)) {
      const isNoteNew = isPersons(donor) && donor.note !== undefined && donor.note !== identity.note
      // A model's text that takes the place of a person's is flagged, wherever it comes from.
      const flag = donor.flag ?? (isNoteNew ? 'note-changed' : isPersons(donor) ? undefined : decision.flag)
      reused.set(unit.key, { ...textOf(donor.forms, donor), flag, identity })
    } else if (decision.action === 'translate') {
      const { previous, partial = donor && { ...donor, flag: donor.flag ?? 'forms-added' } } = decision
      const completing = partial ? { ...inspected, decision: { ...decision, partial } } : inspected

      messages.push(messageFor(inspection, completing, { previous, ...contexts.get(inspected) }))
    }
  }
  return { messages, reused }
}

/** For each lockfile, those that its model's texts move to. One that itself receives waits for none, so no two deadlock. */
function receiversOf(
  inspections: readonly Inspection[],
  donors: ReadonlyMap<InspectedUnit, Donor>,
): Map<string, Set<string>> {
  const receivers = new Map<string, Set<string>>()

  for (const { target, units } of donors.size > 0 ? inspections : []) {
    for (const donor of units.flatMap((inspected) => donors.get(inspected) ?? [])) {
      if (!donor.isLeaving || isPersons(donor) || donor.lock === target.lock) continue
      receivers.set(donor.lock, (receivers.get(donor.lock) ?? new Set()).add(target.lock))
    }
  }

  for (const lock of [...receivers.values()].flatMap((own) => [...own])) receivers.delete(lock)
  return receivers
}

export function messageFor(
  { target, format }: Inspection,
  { unit, identity, decision }: InspectedUnit,
  hints: Pick<Message, 'previous'> & UnitContext,
): UnitMessage {
  const { key, line, forms, context } = unit
  const { partial, flag, rejected, origin } = decision
  const hasNewSource = decision.previous && hints.previous === decision.previous && origin?.input !== identity.input

  return {
    key,
    identity,
    line,
    forms,
    context,
    note: noteWithLength(unit),
    syntax: target.syntax.of(unit, target.locale),
    given: partial?.forms,
    previousSource: hasNewSource ? sourceTextsOf(origin?.source) : undefined,
    standing: partial
      ? { author: partial.approved ? { kind: 'person' } : partial.author, flag: partial.flag }
      : { flag },
    rejected: rejected?.map(({ translation, former }) => `${translation} ${former}`).join() || undefined,
    check: format.checkTranslation && ((text, form) => format.checkTranslation?.(text, form, unit)),
    ...hints,
  }
}
