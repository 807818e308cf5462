// A format says where the strings are. A syntax says what is inside one.
import type { VariableSyntax } from './format.js'

/** Text as users see it, with no escapes; a placeholder; or a choice between wordings. */
export type MessagePart = string | Placeholder | Choice

/** A part of a message that a translation repeats as it is. */
export interface Placeholder {
  /**
   * - `variable` is filled in by the program.
   * - `reference` names something else, such as another message or a piece of code.
   * - `markup` styles the text around it.
   * - `literal` is text that must not be translated.
   */
  kind: 'variable' | 'reference' | 'markup' | 'literal'
  spelling: string
  /** The same for two spellings of one thing, such as `%s` and `%1$s`. */
  id: string
  /** Set on the two ends of markup that wraps text. */
  side?: 'open' | 'close'
  /** The model sees a short tag in its place. */
  masked?: boolean
  /** What kind of value it takes. A translation that asks for another kind is broken. */
  type?: string
  /** It can show a value of any type. */
  acceptsAny?: boolean
  /** It looks like the number that picks a plural form. */
  counts?: boolean
  /** The library throws when a translation leaves it out. */
  required?: boolean
  /** Each language may drop it or use another, as with the directives of a date format. */
  optional?: boolean
  /** It is filled in by its place among its like, as `%s` is. */
  positional?: boolean
  /** A spelling of a positional variable that lets it move, such as `%2$s`. */
  numbered?: string
  /** For one that has a meaning only in its own choice, such as `#`: its spelling elsewhere, or null if it has none. */
  elsewhere?: string | null
}

export interface Choice {
  kind: 'choice'
  type: 'plural' | 'ordinal' | 'select'
  /** The id of the variable that picks a branch, if the message names one. */
  variable?: string
  /** What is taken off the number before a plural category is picked. */
  offset?: number
  branches: readonly Branch[]
}

export interface Branch {
  /** What picks it, as the syntax spells that: `few`, `=0`, `[2,*]`. Empty for a branch that goes by its place. */
  key: string
  parts: readonly MessagePart[]
  /** Numbers that take it, such as "2,3,22". */
  plural?: string
  /** It covers one number, which a translation may put into words. */
  singleNumber?: boolean
  /** Another wording, whose variables are right for this branch too. */
  alternative?: readonly MessagePart[]
}

/** Something wrong with a translation. */
export interface Fault {
  /** The id of the check that found it, such as `syntax`. */
  check: string
  /** `error`: the library would throw, refuse the file or show raw syntax. `warning`: it works, but may be wrong. */
  severity: 'error' | 'warning'
  /** A clause such as "it has a lone %". */
  reason: string
  /** For a fault that a format reports: the only syntax under which it counts. */
  under?: string
}

export interface ParsedMessage {
  parts: readonly MessagePart[]
  faults?: readonly Fault[]
}

export interface MessageContext {
  /** The message that the text translates, or the text itself. */
  source: string
  /** The language of the text. */
  locale: string
  /** The text is one form of a plural that the format keeps. */
  isPluralForm?: boolean
  /** What the format says of the unit's variables. */
  variables?: VariableSyntax
}

/**
 * A syntax is stateless and does no I/O. The runtime parses whatever it prints, and refuses what has changed.
 * A text of only letters, digits, spaces and sentence punctuation may be taken as it is, without asking the syntax.
 */
export interface Syntax {
  /** Never throws. A source with an error is read with the next syntax. */
  parse(text: string, context: MessageContext): ParsedMessage

  /** Escapes the text, and adds whatever must stand between it and a placeholder. No two strings are adjacent. */
  print(parts: readonly MessagePart[], context: MessageContext): string

  /** False for a source that the library would not be given, such as one with no arguments for printf. */
  accepts?(context: MessageContext): boolean

  /** The branches that the library expects in this locale, in its order, each with the wording to translate. */
  branchesFor?(choice: Choice, locale: string): Branch[]

  /** The escapes that a model may write although it was shown none, with the text that each stands for. */
  escapes?: Readonly<Record<string, string>>

  /** The library shows no raw syntax for a placeholder of these kinds that the source lacks. */
  tolerates?: readonly Placeholder['kind'][]
}

/** One way to recognise the files of a syntax. All that it states must hold. */
export interface SyntaxClue {
  /** The names of the formats that may hold it. */
  formats: readonly string[]
  /** Matches the source's path. With no `signs`, that settles it. */
  path?: RegExp
  /** What some message must hold, and no other syntax's would. */
  signs?: RegExp
}

export interface SyntaxEntry {
  name: string
  clues?: readonly SyntaxClue[]
  /** What its messages usually hold. Of several syntaxes with a clue, the one with the most matches is chosen. */
  usual?: RegExp
  /** Recognises a message of this syntax in a file of any other. */
  claims?(source: string, variables: VariableSyntax): boolean
  /** The syntax to try for a source that this one does not accept. */
  next?: string
  /** It applies when nothing is known, and accepts every source. */
  general?: boolean
  load(): Promise<Syntax>
}

/** Every placeholder of a message, in all its branches. */
export function placeholdersIn(parts: readonly MessagePart[], found: Placeholder[] = []): Placeholder[] {
  for (const part of parts) {
    if (isChoice(part)) for (const branch of part.branches) placeholdersIn(branch.parts, found)
    else if (typeof part !== 'string') found.push(part)
  }
  return found
}

export function isChoice(part: MessagePart): part is Choice {
  return typeof part !== 'string' && part.kind === 'choice'
}

/** Joins adjacent strings, and drops empty ones. */
export function joinText<Part extends MessagePart>(parts: Iterable<Part | string>): (Part | string)[] {
  const joined: (Part | string)[] = []

  for (const part of parts) {
    const last = joined.at(-1)
    if (typeof part === 'string' && typeof last === 'string') joined[joined.length - 1] = last + part
    else if (part !== '') joined.push(part)
  }
  return joined
}
