import { syntaxes } from '../../src/plugins/syntaxes/index.js'
import type { Form, Unit } from '../../src/runtime/contracts/index.js'
import { checkReply } from '../../src/runtime/translator/check-reply.js'
import { findFault } from '../../src/runtime/translator/checks/stored-text.js'
import type { UnitSyntax } from '../../src/runtime/translator/messages/unit-syntax.js'
import { gatherTopics, openSentences, usesOf } from '../../src/runtime/translator/questions.js'

const loaded = new Map(await Promise.all(syntaxes.map(async ({ name, load }) => [name, await load()] as const)))

export interface MessageOptions extends Pick<Unit, 'variables' | 'needsEveryVariable'> {
  syntax?: string
  locale?: string
  patterns?: RegExp[]
}

const formOf = (source: string | Form) => (typeof source === 'string' ? { text: source } : source)

export function syntaxNamed({ syntax: name = 'general', variables, patterns = [] }: MessageOptions): UnitSyntax {
  return { name, syntax: loaded.get(name)!, general: loaded.get('general')!, variables, patterns }
}

function ask(source: string | Form, options: MessageOptions) {
  const brief = { sourceLocale: 'en', locale: options.locale ?? 'de', guidance: '' }
  const messages = [{ forms: [formOf(source)], syntax: syntaxNamed(options) }]
  const [topic] = gatherTopics(usesOf({ document: '', brief, messages }, ''), new Map())

  return { brief, open: openSentences(topic!.questions) }
}

/** What a model is shown of a message. */
export function sentencesOf(source: string | Form, options: MessageOptions = {}) {
  return ask(source, options).open.map(({ sentence }) => sentence)
}

/** The text for the file, or the first rejection. `reply` has one string for each sentence. */
export function answer(source: string | Form, reply: string | string[], options: MessageOptions = {}) {
  const { brief, open } = ask(source, options)
  const results = checkReply({ strings: [reply].flat() }, open, brief, [])

  return results.find((result) => typeof result === 'object') ?? results.at(-1)
}

/** What `check` says of a person's text. */
export function faultIn(source: string | Form, translation: string | string[], options: MessageOptions = {}) {
  const unit = { forms: [formOf(source)], needsEveryVariable: options.needsEveryVariable }
  return findFault(unit, { forms: [translation].flat() }, syntaxNamed(options), options.locale ?? 'de')
}
