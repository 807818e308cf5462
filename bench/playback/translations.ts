// Reads a project's own translations, and writes each as a model would have had to: sentence by sentence, and masked.
import { builtin } from '../../src/plugins/builtin.js'
import type { Form } from '../../src/runtime/contracts/index.js'
import { groupBy } from '../../src/runtime/core/collections.js'
import { selectionSchema } from '../../src/runtime/core/run/run.js'
import { Workspace } from '../../src/runtime/core/workspace.js'
import type { InspectedUnit, Inspection } from '../../src/runtime/project/planning/inspect.js'
import { inspectAll } from '../../src/runtime/project/planning/plan.js'
import { messageFor } from '../../src/runtime/project/planning/tasks.js'
import { prepareWorkingTree } from '../../src/runtime/project/prepare.js'
import { faultIn, loadSyntax } from '../../src/runtime/project/syntax/faults.js'
import { Habits } from '../../src/runtime/translator/checks/habits.js'
import { findTags, withoutLinkAttributes } from '../../src/runtime/translator/checks/markup.js'
import { exampleFinder } from '../../src/runtime/translator/example-finder.js'
import { prepareForm } from '../../src/runtime/translator/messages/prepared-form.js'
import type { Sentence } from '../../src/runtime/translator/messages/sentence.js'
import type { Assignment, Example, Message } from '../../src/runtime/translator/work.js'

/** Stretches of so many units take turns at being played back and at giving examples and habits. */
const STRETCH = 48

const MARKDOWN = /\*\*|`|\]\(/g

export interface PlayedMessage extends Message {
  translation: readonly string[]
  replies: [Sentence, string][]
}

export interface Playlist extends Assignment {
  messages: PlayedMessage[]
  /** Translations that `check` finds fault with, that lack a form, or that have other variables or markup than their source. */
  leftOut: number
}

/** One for each locale. With `learns` off, every locale is as new, and has no habits. */
export async function readPlaylists(root: string, options: { most: number; learns: boolean }): Promise<Playlist[]> {
  const workspace = new Workspace({ cwd: root, env: { PATH: process.env.PATH }, plugins: [builtin] })
  const { signal } = workspace
  const { targets, inspector } = await prepareWorkingTree(workspace, selectionSchema.parse({}), {
    readOnly: true,
    signal,
  })
  const playlists: Playlist[] = []

  for (const own of groupBy(targets, ({ locale }) => locale).values()) {
    const habits = new Habits()
    const playlist: Playlist = { document: root, brief: own[0]!.policy.brief, habits, messages: [], leftOut: 0 }
    const samples: Example[] = []
    let seen = 0

    for (const inspection of await inspectAll({ inspector, signal }, own, [])) {
      await loadSyntax(inspection)

      for (const inspected of inspection.reading.doubt ? [] : inspection.units.filter(isPersonsText)) {
        const { forms, translation } = inspected.unit
        const isPlayed = Math.floor(seen++ / STRETCH) % 2 === 0 && playlist.messages.length < options.most
        const message = isPlayed && playedMessage(inspection, inspected)

        if (message) playlist.messages.push(message)
        else if (isPlayed) playlist.leftOut++
        else if (options.learns) samples.push({ source: forms[0]!.text, translation: translation!.forms[0]! })
      }
    }

    const sources = playlist.messages.map(({ forms }) => forms[0]!.text)
    const find = exampleFinder(samples, sources)
    for (const [at, message] of playlist.messages.entries()) message.examples = find(sources[at]!)
    for (const { source, translation } of samples) habits.add(source, translation)

    if (playlist.messages.length > 0) playlists.push(playlist)
  }

  await workspace.close()
  return playlists
}

function isPersonsText({ unit, decision }: InspectedUnit) {
  const isKept = decision.action === 'keep' && decision.origin?.author.kind === 'person'
  return isKept && !unit.verbatim && !unit.translation?.draft && !unit.translation?.omitted
}

function playedMessage(inspection: Inspection, inspected: InspectedUnit): PlayedMessage | undefined {
  const { target } = inspection
  const translation = inspected.unit.translation!
  const isWhole = inspected.unit.forms.every((_, index) => translation.forms[index]?.trim())
  if (!isWhole || faultIn(target, inspected.unit, translation)) return undefined

  const message = messageFor(inspection, inspected, {})
  const replies: PlayedMessage['replies'] = []

  for (const [index, form] of message.forms.entries()) {
    const translated = withText(form, translation.forms[index] ?? '')
    const asked = prepareForm(message.forms, index, message.syntax!, target.locale).sentences
    const given = translated && prepareForm([translated], 0, message.syntax!, target.locale).sentences
    if (given?.length !== asked.length || asked.some((own, at) => changesMarkup(own, given[at]!))) return undefined

    replies.push(...asked.map((sentence, at): [Sentence, string] => [sentence, asShownIn(sentence, given[at]!)]))
  }
  return { ...message, translation: translation.forms, replies }
}

/** A person may add bold type or leave a variable out. A model may not, however often it is asked. */
function changesMarkup(source: Sentence, translation: Sentence) {
  const [wanted, found] = [source, translation].map(({ text, shown }) => {
    const variables = shown.filter(({ placeholder }) => !(placeholder.counts && source.singleNumber))
    const spellings = new Set(variables.map(({ placeholder }) => placeholder.spelling.replace(/^%\d+\$/, '%')))

    const tags = findTags(withoutLinkAttributes(text)).flatMap((tag) => (/^<\/?m\d/.test(tag.text) ? [] : tag.text))

    return [...spellings, ...tags, ...(text.match(MARKDOWN) ?? [])].sort().join()
  })
  return wanted !== found
}

/** The form with another text, in which the same things are masked. */
function withText(form: Form, text: string): Form | undefined {
  const masks: NonNullable<Form['masks']>[number][] = []

  for (const mask of form.masks ?? []) {
    const spelling = form.text.slice(mask.start, mask.end)
    const isTaken = (at: number) => masks.some(({ start, end }) => at < end && at + spelling.length > start)

    let start = text.indexOf(spelling)
    while (start >= 0 && isTaken(start)) start = text.indexOf(spelling, start + 1)
    if (start < 0) return undefined

    masks.push({ ...mask, start, end: start + spelling.length })
  }
  return { ...form, text, masks: masks.sort((a, b) => a.start - b.start) }
}

function asShownIn(source: Sentence, translation: Sentence) {
  const unused = [...source.shown]

  const pieces = translation.parts.map((part) => {
    if (typeof part === 'string') return part

    const at = unused.findIndex(({ placeholder }) => placeholder.spelling === part.spelling)
    return at < 0 ? part.spelling : unused.splice(at, 1)[0]!.text
  })
  return pieces.join('').trim()
}
